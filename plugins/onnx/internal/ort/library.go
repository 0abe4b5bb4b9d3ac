package ort

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"example.com/abl/sdk/mistake"
)

// Variable names the library, or its folder.
const Variable = "ABL_ONNXRUNTIME"

const (
	oldest = "1.24" // that has the interface which the binding asks for
	advice = "install it with `pip install --upgrade onnxruntime` or `conda install -c conda-forge onnxruntime-cpp`, or name it in " + Variable
)

var errMissing = errors.New("ONNX Runtime is not installed")

// A Library is a copy of ONNX Runtime.
type Library struct{ Path, Version string }

func (l Library) String() string { return fmt.Sprintf("ONNX Runtime %s (%s)", l.Version, l.Path) }

func (l Library) hasCUDA() bool {
	providers, _ := filepath.Glob(filepath.Join(filepath.Dir(l.Path), "*onnxruntime_providers_cuda*"))
	return len(providers) > 0
}

// loaded is the one library that a process can hold.
var loaded struct {
	sync.Mutex
	Library
}

// load loads the library that the setting names, or else the variable, or else the first usable one found.
func load(ctx context.Context, setting string) (Library, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.Path != "" {
		return loaded.Library, nil
	}
	// Some builds write an identifier and start an uploader as soon as they are initialised.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return Library{}, err
	}
	paths, err := candidates(ctx, setting)
	if err != nil {
		return Library{}, err
	}
	var faults []string
	for _, path := range paths {
		version, err := initialise(path)
		if err == nil {
			loaded.Library = Library{path, version}
			return loaded.Library, nil
		}
		faults = append(faults, fmt.Sprintf("the library %s cannot be used: %v", path, err))
	}
	return Library{}, mistake.Errorf("%s; abl needs ONNX Runtime %s or later: %s", strings.Join(faults, "; "), oldest, advice)
}

// candidates returns at least one path. A place that the user named is the only one searched.
func candidates(ctx context.Context, setting string) ([]string, error) {
	source, named := "the option library", setting
	if named == "" {
		source, named = Variable, os.Getenv(Variable)
	}
	if named == "" {
		if found := librariesIn(usualFolders(ctx)...); len(found) > 0 {
			return found, nil
		}
		return nil, mistake.Errorf("%w; %s", errMissing, advice)
	}
	named, err := filepath.Abs(named)
	if info, missing := os.Stat(named); missing == nil && info.Mode().IsRegular() {
		return []string{named}, err
	}
	if found := librariesIn(named, filepath.Join(named, "lib")); len(found) > 0 {
		return found, nil
	}
	return nil, mistake.Errorf("%w at %s, which %s names; %s", errMissing, named, source, advice)
}

// librariesIn takes one from each folder. It skips relative ones, as the working folder may be a stranger's task.
func librariesIn(folders ...string) (paths []string) {
	pattern := map[string]string{"darwin": "libonnxruntime.*dylib", "windows": "onnxruntime.dll"}[runtime.GOOS]
	if pattern == "" {
		pattern = "libonnxruntime.so*"
	}
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // most of the usual ones are not there
		for _, entry := range entries {
			if matches, _ := filepath.Match(pattern, entry.Name()); matches && filepath.IsAbs(folder) {
				paths = append(paths, filepath.Join(folder, entry.Name()))
				break
			}
		}
	}
	return paths
}

func usualFolders(ctx context.Context) (folders []string) {
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		folders = append(folders, filepath.Join(conda, "lib"), filepath.Join(conda, "Library", "bin"))
	}
	folders = append(folders, wheelFolder(ctx))
	if runtime.GOOS == "windows" {
		return append(folders, filepath.SplitList(os.Getenv("PATH"))...)
	}
	folders = append(folders, filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))...)
	byProcessor, _ := filepath.Glob("/usr/lib/*-linux-gnu")
	return append(append(folders, "/usr/local/lib", "/opt/homebrew/lib", "/usr/lib64", "/usr/lib"), byProcessor...)
}

// wheelFolder asks the user's Python where its onnxruntime is, without importing it.
func wheelFolder(ctx context.Context) string {
	// The first entry of sys.path is the working folder, from which nothing may be imported.
	const ask = `import sys; sys.path = [p for p in sys.path if p]; import importlib.util as u; print(u.find_spec("onnxruntime").origin)`
	for _, python := range []string{"python3", "python"} {
		if origin, err := exec.CommandContext(ctx, python, "-c", ask).Output(); err == nil {
			return filepath.Join(filepath.Dir(strings.TrimSpace(string(origin))), "capi")
		}
	}
	return ""
}
