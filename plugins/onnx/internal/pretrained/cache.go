package pretrained

import (
	"encoding/binary"
	"io"
	"iter"
	"os"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

// A cache has a row for each of a set's items, of which some are filled in.
type cache struct {
	items.Set
	source os.FileInfo
	filled []bool
}

func (c *cache) rowBytes() int64 { return int64(c.Shape.Size() * c.Type.Bytes()) }

func (c *cache) write(file *os.File, rows []int32, outputs sdk.Matrix) error {
	for first, end := range runs(rows) {
		at := io.NewOffsetWriter(file, int64(rows[first])*c.rowBytes())
		if err := binary.Write(at, binary.LittleEndian, outputs.Values[first*outputs.Columns:end*outputs.Columns]); err != nil {
			return err
		}
	}
	for _, row := range rows {
		c.filled[row] = true
	}
	return nil
}

// runs yields where each run of consecutive rows starts and ends.
func runs(rows []int32) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		first := 0
		for i := range rows {
			if i+1 == len(rows) || rows[i+1] != rows[i]+1 {
				if !yield(first, i+1) {
					return
				}
				first = i + 1
			}
		}
	}
}
