package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Each fixture's only effect is to make the file "marker" in the script's folder.
func TestTrust(t *testing.T) {
	runScripts(t, "testdata/trust", commands{"guarded": guarded, "substitute": substitute, "expand": expand})
}

// clingoHasLua is taken for granted under CI, where a clingo without it fails the scripts.
func clingoHasLua() bool {
	version, _ := exec.Command("clingo", "--version").Output()
	return strings.Contains(string(version), "with Lua") || os.Getenv("ABL_REQUIRE_CLINGO") == "1"
}

// guarded ARG... runs an abl command that must ask for --trust, and make the marker only with that.
func guarded(ts *testscript.TestScript, _ bool, args []string) {
	marked := func() bool { return os.Remove(ts.MkAbs("marker")) == nil }
	exits(ts, false, append([]string{"2", "abl"}, args...))
	if marked() || !strings.Contains(ts.ReadFile("stderr"), "--trust") {
		ts.Fatalf("without trust, it made the marker or did not ask")
	}
	_ = ts.Exec("abl", append(args, "--trust")...) // a fixture need not be a working plugin
	if !marked() {
		ts.Fatalf("with trust, it made no marker")
	}
}

// substitute FILE OLD NEW replaces a text wherever it occurs, which it must.
func substitute(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s has no %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
}

// expand FILE... puts the marker's path in the place of MARKER.
func expand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		substitute(ts, false, []string{file, "MARKER", ts.Getenv("WORK") + "/marker"})
	}
}
