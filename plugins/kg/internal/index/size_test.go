package index

import (
	"os"
	"path/filepath"
	"testing"
)

func TestADumpBecomesAFarSmallerIndex(t *testing.T) {
	path, cache := filepath.Join(t.TempDir(), "dump.csv.gz"), emptyCache(t)
	generateDump(t, path, 10_000)
	g := open(t, path)
	files, err := filepath.Glob(filepath.Join(cache, "*.index"))
	if err != nil || len(files) != 1 || g.Edges() < 500 {
		t.Fatalf("%d edges in %v, %v", g.Edges(), files, err)
	}
	index, err := os.Stat(files[0])
	check(t, err)
	dump, err := os.Stat(path)
	check(t, err)
	if index.Size() > dump.Size()/4 {
		t.Errorf("the index has %d bytes, and the compressed dump %d", index.Size(), dump.Size())
	}
}
