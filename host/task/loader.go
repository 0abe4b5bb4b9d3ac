package task

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"os"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A loader reads the tables and items of one task, or of one request to predict.
type loader struct {
	Log
	warnings     Log
	knowledge    *sdk.Knowledge
	layout       *Layout
	define       *DefineSpec     // or nil
	definition   *Definition     // or nil
	interrupted  <-chan struct{} // ends the reading of a long table; may be nil
	needsTargets bool
	skipsTargets bool
	vocabulary   *vocabulary
	catalogue    *catalogue
	tables       []*os.File
	digest       hash.Hash // of the tables

	shapes       map[string]*sdk.Shape
	observations map[string]*sdk.Observation
	contexts     map[string]string // by the text of the cell
	facts        logic.Phrasebook[[]string]
	key          []byte // reused to build the keys of maps
}

func newLoader(layout *Layout) *loader {
	l := &loader{
		layout:       layout,
		digest:       sha256.New(),
		shapes:       map[string]*sdk.Shape{},
		observations: map[string]*sdk.Observation{},
		contexts:     map[string]string{},
	}
	l.catalogue = newCatalogue(&l.Log, layout.Ignore)
	return l
}

// openTable returns nil for a table that is absent or cannot be read.
func (l *loader) openTable(path located, find headerFinder) *table {
	if path.text == "" {
		return nil
	}
	file, err := os.Open(path.text)
	if err != nil {
		l.unreadable(path.position, path.text, err)
		return nil
	}
	l.tables = append(l.tables, file)
	content, _, err := unpack(file)
	if err != nil {
		l.unreadable(path.position, path.text, err)
		return nil
	}
	_, _ = fmt.Fprintf(l.digest, "\x00%d", len(l.tables))
	t := openTable(&l.Log, path.text, io.TeeReader(content, l.digest), find)
	if t == nil {
		return nil
	}
	if len(t.header.cells) > mostColumns {
		l.Addf(t.header.position, "the table has over %d columns; features go in a file of items", mostColumns)
		return nil
	}
	if t.joinable = true; !t.expectNames() {
		return nil
	}
	return t
}

func (l *loader) close() {
	l.catalogue.close()
	for _, file := range l.tables {
		_ = file.Close()
	}
}
