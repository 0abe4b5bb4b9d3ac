package supervisor

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/abl/sdk/mistake"
)

const prefix = "abl-plugin-"

// Kind says how a plugin was found.
type Kind string

// The kinds of plugin.
const (
	Bundled   Kind = "bundled"
	Installed Kind = "installed" // as abl-plugin-NAME, on ABL_PLUGIN_PATH, beside the Executable or on PATH
	ByPath    Kind = "path"
)

// A Location is where a name leads.
type Location struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	Path string `json:"path"`
}

// IsPath reports whether a plugin's name is a path. It can then be any program, so a task that
// gives one needs the user's trust.
func IsPath(name string) bool { return strings.ContainsAny(name, `/\:`) }

// Find resolves a name. A bundled backend comes before an installed one.
func (s *Supervisor) Find(name string) (Location, error) {
	if IsPath(name) {
		path, err := filepath.Abs(name)
		if err == nil {
			path, err = exec.LookPath(path)
		}
		if err != nil {
			return Location{}, mistake.Errorf("plugin %s cannot be run: %w", name, err)
		}
		return Location{Name: name, Kind: ByPath, Path: path}, nil
	}
	if slices.Contains(s.Bundled, name) {
		return Location{Name: name, Kind: Bundled, Path: s.Executable}, nil
	}
	var known []string
	for _, location := range s.locations() {
		if location.Name == name {
			return location, nil
		}
		known = append(known, location.Name)
	}
	return Location{}, mistake.Errorf("unknown plugin %q: it is not bundled, and %s%s is not on ABL_PLUGIN_PATH or PATH%s",
		name, prefix, name, mistake.Suggest(name, known))
}

// locations has the first plugin of each name.
func (s *Supervisor) locations() []Location {
	var all []Location
	for _, name := range s.Bundled {
		all = append(all, Location{Name: name, Kind: Bundled, Path: s.Executable})
	}
	for _, folder := range s.searchPath() {
		for _, found := range installedIn(folder) {
			if !slices.ContainsFunc(all, func(l Location) bool { return l.Name == found.Name }) {
				all = append(all, found)
			}
		}
	}
	return all
}

// searchPath leaves out empty entries, and the relative ones of PATH as os/exec does: they would
// run a program that came in a task's folder, without the user's trust.
func (s *Supervisor) searchPath() []string {
	var folders []string
	for _, entry := range filepath.SplitList(os.Getenv("ABL_PLUGIN_PATH")) {
		if folder, err := filepath.Abs(entry); err == nil && entry != "" {
			folders = append(folders, folder)
		}
	}
	for _, folder := range append([]string{filepath.Dir(s.Executable)}, filepath.SplitList(os.Getenv("PATH"))...) {
		if filepath.IsAbs(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func installedIn(folder string) []Location {
	var found []Location
	entries, _ := os.ReadDir(folder) // search paths often name folders that are not there
	for _, entry := range entries {
		name, ok := strings.CutPrefix(entry.Name(), prefix)
		if runtime.GOOS == "windows" {
			name = strings.TrimSuffix(name, filepath.Ext(name))
		}
		if !ok || name == "" || IsPath(name) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, entry.Name())); err == nil {
			found = append(found, Location{Name: name, Kind: Installed, Path: path})
		}
	}
	return found
}
