package nn

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
)

// A mapping is the file of items last used. It stays mapped between calls, because faulting its
// pages in again would cost a short call more than its arithmetic.
type mapping struct {
	*items.File
	info    os.FileInfo
	cleanup runtime.Cleanup
}

// open returns a set of items, having checked the rows that will be read. It is valid until the next call.
func (p *perceiver) open(set items.Set, rows []int32, shape items.Shape) (*items.File, error) {
	if set.Shape != shape {
		return nil, mistake.Errorf("the items have the shape %+v, but the model takes %+v", set.Shape, shape)
	}
	if set.Type != items.Uint8 && set.Type != items.Float32 {
		return nil, fmt.Errorf("cannot read items of type %q", set.Type)
	}
	if err := p.remap(set); err != nil {
		return nil, err
	}
	return p.mapped.File, checkRows(p.mapped.File, rows)
}

func (p *perceiver) remap(set items.Set) error {
	info, err := os.Stat(set.Path)
	if err != nil {
		return err
	}
	old := p.mapped
	if old != nil && old.Set == set && os.SameFile(old.info, info) && old.info.Size() == info.Size() {
		return nil
	}
	file, err := items.Open(set)
	if err != nil {
		return err
	}
	p.mapped = &mapping{file, info, runtime.AddCleanup(p, func(f *items.File) { _ = f.Close() }, file)}
	if old == nil {
		return nil
	}
	old.cleanup.Stop()
	return old.Close()
}

func checkRows(file *items.File, rows []int32) error {
	for _, row := range rows {
		if row < 0 || int(row) >= file.Count {
			return fmt.Errorf("there is no item %d in a set of %d", row, file.Count)
		}
		if file.Type == items.Float32 && slices.ContainsFunc(file.Floats(int(row)), notFinite) {
			return mistake.Errorf("item %d holds a value that is not finite; fill it in or remove the item", row)
		}
	}
	return nil
}

func notFinite(value float32) bool { return !(math.Abs(float64(value)) <= math.MaxFloat32) }
