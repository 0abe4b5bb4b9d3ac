package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestStored opens what earlier releases wrote. Those folders are never written again.
func TestStored(t *testing.T) {
	runScripts(t, "testdata/stored", commands{"stored": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(filepath.Join("testdata", "stored", args[0]))))
	}})
}
