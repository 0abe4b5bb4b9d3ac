package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/abl/sdk/mistake"
)

// A Tool is a program, or a library of one, that the user installs.
type Tool struct {
	Name     string
	Option   string   // the setting that names it, which must be one that RunsCode
	Variable string   // the environment variable that does
	Files    []string // its usual names, on PATH or in a folder that the user names
	Library  bool     // it is read by another program, so need not be executable
	Advice   string   // how to get it
}

// Find returns the tool's absolute path: the setting's value, or else the variable's, or else the
// first of its names on PATH. A value that names nothing is a mistake, not a reason to look further.
func (t *Tool) Find(setting string) (string, error) {
	source, value := "the option "+t.Option, setting
	if value == "" {
		source, value = t.Variable, os.Getenv(t.Variable)
	}
	if value == "" {
		if path, found := t.first(t.Files); found {
			return filepath.Abs(path)
		}
		return "", mistake.Errorf("%s is not installed: PATH has no %s, and neither the option %s nor %s is set; %s",
			t.Name, strings.Join(t.Files, " or "), t.Option, t.Variable, t.Advice)
	}
	candidates := []string{value}
	for _, file := range t.Files {
		candidates = append(candidates, fmt.Sprintf("%s%c%s", value, filepath.Separator, file))
	}
	if path, found := t.first(candidates); found {
		return filepath.Abs(path)
	}
	return "", mistake.Errorf("%s is not installed at %q, which %s names; %s", t.Name, value, source, t.Advice)
}

// Installed returns the paths of those tools that are found without a setting.
func Installed(tools ...Tool) (paths []string) {
	for _, tool := range tools {
		if path, err := tool.Find(""); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func (t *Tool) first(names []string) (string, bool) {
	look := exec.LookPath
	if t.Library {
		look = lookLibrary
	}
	for _, name := range names {
		if path, err := look(name); err == nil {
			return path, true
		}
	}
	return "", false
}

// lookLibrary is exec.LookPath for any regular file. It too ignores PATH's relative folders, as
// the working folder may be a stranger's task.
func lookLibrary(name string) (string, error) {
	paths := []string{name}
	if filepath.Base(name) == name {
		paths = nil
		for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
			if filepath.IsAbs(folder) {
				paths = append(paths, filepath.Join(folder, name))
			}
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
}

// SWIProlog is here since several backends run it.
var SWIProlog = Tool{
	Name: "SWI-Prolog", Option: "swipl", Variable: "ABL_SWIPL", Files: []string{"swipl"},
	Advice: "install your system's or conda-forge's package swi-prolog",
}
