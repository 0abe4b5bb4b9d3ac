// Package task reads a task folder.
package task

import (
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

// A Problem is all that learning may see of a task. The test set, true labels and reference
// program are in Key, which learning is never given.
type Problem struct {
	Knowledge sdk.Knowledge
	New       []NewClasses // for each of Knowledge.Concepts
	Bias      *sdk.Source  // nil when no rule may be learned
	Exclusive bool
	Kinds     []Kind
	Train     []Example
	Loop      LoopSettings
	Rules     RuleSettings
}

// NewClasses says how many unlisted classes a concept may have.
type NewClasses struct {
	Auto  bool
	Count int // when not Auto
}

// Possible reports whether the concept may have any.
func (n NewClasses) Possible() bool { return n.Auto || n.Count > 0 }

// A Kind is a kind of item, perceived by a network of its own.
type Kind struct {
	Name     string
	Concepts []int     // indices into Knowledge.Concepts, in the order of the network's heads
	Items    items.Set // an item that is named twice has one row
	Labelled []Labelled
}

// Labelled is an item with known classes.
type Labelled struct {
	Row     int32
	Classes []int32 // for each of the kind's concepts; Unlabelled where the cell is empty
}

// Unlabelled stands for a class that is not given.
const Unlabelled = -1

// An Example is a row of a table.
type Example struct {
	Origin   string // file:line
	ID       string
	Shape    *sdk.Shape
	Items    []Item           // for each slot of Shape
	Observed *sdk.Observation // nil when the row observes nothing
	Weight   float64
}

// An Item is a row of a kind's items.
type Item struct {
	Kind int
	Row  int32
}

// Method is a way to run the loop: in full, or as one of the baselines of Huang et al. (2023).
type Method string

// The methods.
const (
	Full   Method = "full"
	CNN    Method = "cnn"     // the pretrained network and the old rules
	CNNNew Method = "cnn-new" // retrained on the detector's marks; rules for a new target added unresolved
	ABL    Method = "abl"     // that, then abduction with the old rules
)

// LoopSettings is the section "loop".
type LoopSettings struct {
	Effort sdk.Effort
	Method Method
	Epochs float64 // passes over the training items in the main cycle; 0 lets Effort decide
	MaxNew int     // the most classes that "new: auto" may find in a concept
}

// RuleSettings is the part of the section "induction" that holds for every learner.
type RuleSettings struct {
	Timeout     time.Duration // for one search
	ChangeKnown bool          // learned rules may change answers for given classes alone
	Pinned      []string
	Forbidden   []string
}
