package abl_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

const module = "example.com/abl/"

// TestLayering reads the source itself, so that it sees tests and every platform's files too.
func TestLayering(t *testing.T) {
	for _, crossing := range crossings(t, os.DirFS(".")) {
		t.Errorf("%s, but only a main package may import another top-level folder than sdk", crossing)
	}
}

func TestLayeringFindsCrossings(t *testing.T) {
	file := func(name, imported string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("package " + name + "; import " + strconv.Quote(module+imported))}
	}
	got := crossings(t, fstest.MapFS{
		"host/a/a.go":         file("a", "sdk/b"),
		"host/a/own.go":       file("a", "host/b"),
		"host/a/a_test.go":    file("a_test", "plugins/b"),
		"host/cmd/main.go":    file("main", "plugins/b"),
		"sdk/a/a_windows.go":  file("a", "host/b"),
		"plugins/b/plugin.go": file("b", "adapters/c"),
	})
	want := []string{"host/a/a_test.go imports plugins/b", "plugins/b/plugin.go imports adapters/c", "sdk/a/a_windows.go imports host/b"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func crossings(t *testing.T, tree fs.FS) []string {
	var found []string
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "bin", "demo", "testdata"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) == ".go":
			found = append(found, crossingsIn(t, tree, name)...)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func crossingsIn(t *testing.T, tree fs.FS, name string) []string {
	source, err := fs.ReadFile(tree, name)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	if strings.TrimSuffix(file.Name.Name, "_test") == "main" {
		return nil
	}
	var found []string
	for _, spec := range file.Imports {
		imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, "\"`"), module)
		if ours && layer(imported) != "sdk" && layer(imported) != layer(name) {
			found = append(found, name+" imports "+imported)
		}
	}
	return found
}

func layer(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}
