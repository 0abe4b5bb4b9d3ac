package index

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const storedGraph = "testdata/stored.tsv"

// plant gives the stored graph an index in its cache, as if the source had not changed since.
func plant(t *testing.T, index []byte) (path string) {
	emptyCache(t)
	state, err := fingerprintOf(storedGraph, "en")
	check(t, err)
	path, err = cacheFile(storedGraph, "en")
	check(t, err)
	copy(index[len(magic):], state[:])
	body := index[:len(index)-crc32.Size]
	check(t, os.WriteFile(path, binary.NativeEndian.AppendUint32(body, crc32.Checksum(body, castagnoli)), 0o600))
	return path
}

// The stored index is the first release's. It is never written again: a change that breaks this test needs a new magic.
func TestIndexOfTheFirstRelease(t *testing.T) {
	index, err := os.ReadFile("testdata/stored.index")
	check(t, err)
	plant(t, index)
	stored := open(t, storedGraph)
	emptyCache(t)
	fresh := open(t, storedGraph)
	same(t, "built again", stored.Built, !bytes.HasPrefix(index, []byte(magic)))
	same(t, "edges", spell(stored), spell(fresh))
	same(t, "nodes called large", len(stored.Lookup("Large")), 1)
}

func TestNewerIndexIsNeitherReadNorReplaced(t *testing.T) {
	path := plant(t, append([]byte("abl graph v0099\n"), make([]byte, 100)...))
	unfinished := filepath.Join(filepath.Dir(path), ".tmp-"+filepath.Base(path)+"123")
	check(t, os.WriteFile(unfinished, nil, 0o600))
	g := open(t, storedGraph)
	kept, err := os.ReadFile(path)
	check(t, err)
	if !g.Built || !strings.Contains(fmt.Sprint(g.Unsaved), "v0099") || !bytes.Contains(kept, []byte("v0099")) {
		t.Errorf("built: %t; unsaved: %v; the file starts %.16q", g.Built, g.Unsaved, kept)
	}
	if _, err := os.Stat(unfinished); err == nil {
		t.Error("the unfinished index of a killed process is still there")
	}
}
