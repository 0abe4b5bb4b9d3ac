package run

import (
	"errors"
	"slices"

	"example.com/abl/host/loop"
	"example.com/abl/host/task"
)

// A Record is what a finished run's folder says of it. Reading one needs neither the task nor a backend.
type Record struct {
	Result *Result
	State  *loop.State
	Layout *task.Layout

	folder folder
}

// ReadRecord reads a finished run.
func ReadRecord(path string) (*Record, error) {
	f := folder(path)
	m, last, err := f.readFinished()
	if err != nil {
		return nil, err
	}
	if !f.has(resultFile) {
		return nil, f.unfinished()
	}
	isUnknown := func(concept int) bool { return concept < 0 || concept >= len(last.State.Knowledge.Concepts) }
	if slices.ContainsFunc(m.Layout.Kinds, func(kind task.KindLayout) bool { return slices.ContainsFunc(kind.Concepts, isUnknown) }) {
		return nil, f.damaged(manifestFile, errors.New("its kinds of item and its concepts do not match"))
	}
	record := &Record{Result: &Result{}, State: last.State, Layout: m.Layout, folder: f}
	return record, f.readJSON(resultFile, record.Result)
}

// Memory returns the items that the run remembers, for each kind, or nil if it keeps none.
func (r *Record) Memory() ([][]task.Memento, error) {
	if !r.folder.has(memoryFile) {
		return nil, nil
	}
	var kept memory
	if err := r.folder.readJSON(memoryFile, &kept); err != nil {
		return nil, err
	}
	fits := func(kind task.KindLayout, all []task.Memento) bool {
		shape := kind.Shape
		return min(shape.Channels, shape.Height, shape.Width) > 0 && !slices.ContainsFunc(all, func(m task.Memento) bool {
			return len(m.Classes) != len(kind.Concepts) || len(m.Values) != shape.Size()*kind.Type.Bytes()
		})
	}
	if !slices.EqualFunc(r.Layout.Kinds, kept.Kinds, fits) {
		return nil, r.folder.damaged(memoryFile, errors.New("its items do not fit the run's"))
	}
	return kept.Kinds, nil
}
