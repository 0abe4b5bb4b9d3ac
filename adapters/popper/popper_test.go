package popper

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestChosenPrologComesFirstOnPath(t *testing.T) {
	folder := t.TempDir()
	program := filepath.Join(folder, "program.exe")
	if err := os.WriteFile(program, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	command, err := (&system{options{Path: program, Swipl: program}}).Locate()
	if err != nil {
		t.Fatal(err)
	}
	leads := func(variable string) bool {
		return strings.HasPrefix(variable, "PATH="+folder+string(os.PathListSeparator))
	}
	if !slices.ContainsFunc(command.Env, leads) {
		t.Errorf("the environment is %q", command.Env)
	}
}
