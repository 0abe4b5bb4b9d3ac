// Package examples writes the bundled examples as ordinary task folders.
package examples

import (
	"context"

	"example.com/abl/sdk/mistake"
)

// An Example is a task that Write can generate.
type Example struct {
	Name     string
	Summary  string
	Settings []Setting
}

// A Setting is a choice that an example offers.
type Setting struct {
	Name    string
	Default string
	Help    string
}

// A Request says which example to write, where, and from what.
type Request struct {
	Example  string
	Dir      string // must be empty or absent
	Data     string // a folder of IDX files; "mnist" to download them; "" to draw digits from fonts
	Seed     uint64
	Settings map[string]string // as typed on the command line
}

// List returns the examples, simplest first.
func List() []Example { return nil }

// Write generates an example, and returns notes for the user, a sentence or two each.
// The same request gives the same bytes. After an error, nothing has been written.
func Write(_ context.Context, req Request) (notes []string, err error) {
	return nil, mistake.Errorf("unknown example %q", req.Example)
}
