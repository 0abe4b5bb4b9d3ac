package ort

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// install makes a folder with the library's name on each system, and a file that only resembles it.
func install(t *testing.T) (prefix string) {
	prefix = t.TempDir()
	err := os.Mkdir(filepath.Join(prefix, "lib"), 0o755)
	for _, name := range []string{"libonnxruntime.so.1.24.2", "libonnxruntime.1.24.2.dylib", "onnxruntime.dll", "libonnxruntime_providers_shared.so"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(prefix, "lib", name), nil, 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	return prefix
}

func TestTheSettingComesBeforeTheVariableAndThatBeforeConda(t *testing.T) {
	setting, variable, conda := install(t), install(t), install(t)
	t.Setenv("PATH", "")
	t.Setenv("CONDA_PREFIX", conda)
	for _, c := range [][3]string{{setting, variable, setting}, {"", variable, variable}, {"", "", conda}} {
		t.Setenv(Variable, c[1])
		got, err := candidates(t.Context(), c[0])
		if err != nil || filepath.Dir(got[0]) != filepath.Join(c[2], "lib") {
			t.Errorf("got %q and %v, want a library in %s", got, err, c[2])
		}
	}
	if _, err := candidates(t.Context(), t.TempDir()); !errors.Is(err, errMissing) {
		t.Errorf("a setting that names no library gave %v", err)
	}
}

func TestTheWorkingFolderIsNotSearched(t *testing.T) {
	folder := filepath.Join(install(t), "lib")
	t.Chdir(folder)
	if got := librariesIn("", ".", folder); len(got) != 1 || !slices.Equal(got, librariesIn(folder)) {
		t.Errorf("got %q", got)
	}
}
