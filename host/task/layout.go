package task

import (
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

const layoutFormat = 1

// A Layout is what a run must remember of its task to read new examples. It can be stored as JSON.
type Layout struct {
	Format int          `json:"format"`
	Kinds  []KindLayout `json:"kinds"`
	Slots  []string     `json:"slots"`           // of the training table
	Facts  []string     `json:"facts,omitempty"` // the predicates that its columns give
	// OpenFacts are those of Facts whose column had a word that the rules lack.
	OpenFacts []string `json:"open_facts,omitempty"`
	Truths    []Truths `json:"truths,omitempty"`
	Ignore    []string `json:"ignore,omitempty"`
	Columns   Renaming `json:"columns,omitempty"`
}

// Truths says how training wrote no and yes, in a column of facts that had nothing else.
type Truths struct {
	Predicate string    `json:"predicate"`
	Words     [2]string `json:"words"`
}

// A KindLayout says which slots hold a kind of item, and in what form its network takes them.
type KindLayout struct {
	Name     string      `json:"name"`
	Slots    []string    `json:"slots,omitempty"` // if none, those that no other kind lists
	Concepts []int       `json:"concepts"`
	Shape    items.Shape `json:"shape"`
	Type     items.Type  `json:"type"`
	Levels   Levels      `json:"levels,omitzero"`
	Depth    int         `json:"depth,omitempty"` // the bits that 16-bit training images use, if there are any
	// Header is the task's setting for a CSV file of features, and Features the names in that header.
	Header   *bool    `json:"header,omitempty"`
	Features []string `json:"features,omitempty"`
	// ByRow is set if that file numbered its rows in its own way, and the tables did not go by that.
	ByRow bool `json:"by_row,omitempty"`
	// Bags is set if the training items were a file of bags.
	Bags *BagColumns `json:"bags,omitempty"`

	inherited bool // the form is that of an earlier run
}

// standard names the items whose form all others of the kind must have.
func (k KindLayout) standard() string {
	if k.inherited {
		return "the earlier run's items"
	}
	return "the training items"
}

func (k KindLayout) takesTheRest() bool { return len(k.Slots) == 0 }

// kindListing returns the kind that lists a slot, or -1.
func kindListing(kinds []KindLayout, slot string) int {
	return slices.IndexFunc(kinds, func(kind KindLayout) bool { return slices.Contains(kind.Slots, slot) })
}

// kindOf returns the kind of a slot's items, or -1.
func kindOf(kinds []KindLayout, slot string) int {
	if kind := kindListing(kinds, slot); kind >= 0 {
		return kind
	}
	return slices.IndexFunc(kinds, KindLayout.takesTheRest)
}

// Shape is that of a row of the training table with every slot filled, and no context.
func (layout *Layout) Shape() *sdk.Shape {
	shape := &sdk.Shape{}
	for _, slot := range layout.Slots {
		if kind := kindOf(layout.Kinds, slot); kind >= 0 {
			shape.Slots = append(shape.Slots, sdk.Slot{Name: slot, Concepts: layout.Kinds[kind].Concepts})
		}
	}
	return shape
}

func kindNames(kinds []KindLayout) []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.Name
	}
	return names
}
