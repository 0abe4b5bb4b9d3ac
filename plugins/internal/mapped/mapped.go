// Package mapped keeps a file of items mapped between calls, because faulting its pages in again
// would cost a short call more than its arithmetic.
package mapped

import (
	"fmt"
	"os"
	"runtime"
	"slices"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/vectors"
)

// Items holds the file that was last opened. The zero value holds none.
type Items struct {
	file    *items.File
	info    os.FileInfo
	finite  []bool // for each row, whether it is known to be
	cleanup runtime.Cleanup
}

// Open returns a set of items, having checked their shape and the rows that will be read.
// The file is valid until the next call, and is the same one for as long as the set is.
func (m *Items) Open(set items.Set, rows []int32, shape items.Shape) (*items.File, error) {
	if set.Shape != shape {
		return nil, mistake.Errorf("the items have the shape %+v, but the model takes %+v", set.Shape, shape)
	}
	if set.Type != items.Uint8 && set.Type != items.Float32 {
		return nil, fmt.Errorf("cannot read items of type %q", set.Type)
	}
	if err := m.remap(set); err != nil {
		return nil, err
	}
	return m.file, m.check(rows)
}

func (m *Items) remap(set items.Set) error {
	info, err := os.Stat(set.Path)
	if err != nil {
		return err
	}
	old := *m
	if old.file != nil && old.file.Set == set && os.SameFile(old.info, info) && old.info.Size() == info.Size() {
		return nil
	}
	file, err := items.Open(set)
	if err != nil {
		return err
	}
	*m = Items{file, info, make([]bool, set.Count), runtime.AddCleanup(m, func(f *items.File) { _ = f.Close() }, file)}
	if old.file == nil {
		return nil
	}
	old.cleanup.Stop()
	return old.file.Close()
}

func (m *Items) check(rows []int32) error {
	var unseen []int32
	for _, row := range rows {
		if row < 0 || int(row) >= m.file.Count {
			return fmt.Errorf("there is no item %d in a set of %d", row, m.file.Count)
		}
		if m.file.Type == items.Float32 && !m.finite[row] {
			unseen = append(unseen, row)
		}
	}
	for i, row := range unseen {
		m.file.Ahead(unseen, i)
		if slices.ContainsFunc(m.file.Floats(int(row)), vectors.NotFinite) {
			return mistake.Errorf("item %d holds a value that is not finite; fill it in or remove the item", row)
		}
		m.finite[row] = true
	}
	return nil
}
