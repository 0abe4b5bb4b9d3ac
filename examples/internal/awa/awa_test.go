package awa

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/abl/sdk/mistake"
)

func FuzzRead(f *testing.F) {
	f.Add("1\tox\n2\tgiant+panda\n", "1 big\n", "1\n0\n")
	f.Add("\xff\xfe1\x00 \x00a\x00", "1 big\n2 Big\n", "1 -1\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, classes, attributes, matrix string) {
		for name, text := range map[string]string{"classes.txt": classes, "predicates.txt": attributes, "predicate-matrix-binary.txt": matrix} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		table, err := Read(dir)
		if err != nil {
			if !mistake.Is(err) {
				t.Fatalf("%v is not marked as the user's mistake", err)
			}
			return
		}
		for class := range table.Classes {
			if len(table.Has[class]) != len(table.Attributes) {
				t.Fatalf("row %d of %+v has the wrong length", class, table)
			}
		}
	})
}
