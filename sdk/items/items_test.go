package items_test

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/abl/sdk/items"
)

// A file with no blocks is in no cache, so Ahead has all of it to fetch.
func TestReadingAheadStaysWithinTheFile(t *testing.T) {
	set := items.Set{Path: filepath.Join(t.TempDir(), "items"), Count: 3001, Shape: items.Shape{Channels: 1, Height: 7, Width: 111}, Type: items.Uint8}
	size := set.Count * set.Shape.Size()
	sparse, err := os.Create(set.Path)
	if err == nil {
		_, err = sparse.WriteAt([]byte{9}, int64(size-1))
	}
	if err != nil || sparse.Close() != nil {
		t.Fatal(err)
	}
	file, err := items.Open(set)
	if err != nil {
		t.Fatal(err)
	}
	rows, sum := make([]int32, set.Count), 0
	for i := range rows {
		rows[i] = int32(i * 1009 % set.Count)
	}
	for i, row := range rows {
		file.Ahead(rows, i)
		sum += int(file.Bytes(int(row))[set.Shape.Size()-1])
	}
	if err := file.Close(); err != nil || sum != 9 {
		t.Errorf("the last values add up to %d, and closing gave %v", sum, err)
	}
}
