// Package task reads a task folder.
//
// ReadSpec reads the settings, and Spec.Load the rules and data. Layout.Read reads new examples for
// a trained model. Each reports all the mistakes that it finds at once, as Mistakes.
package task

import (
	"fmt"
	"path/filepath"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

// A Task is a task folder, loaded.
type Task struct {
	Spec    *Spec
	Problem *Problem
	Key     *Key
	Layout  *Layout
	// Tables describes the tables of examples: the training table, then the test table if there is one.
	Tables []Table

	tables []byte // their digest
}

// A Table describes a table of examples.
type Table struct {
	Origin string     // of the header, as file:line
	Slots  []sdk.Slot // in the order of the columns
	Empty  int        // target cells that observe nothing
	Bags   bool       // it is a file of bags, whose slots are all alike
}

// A Key is the part of a task that only scoring may see.
type Key struct {
	Test []Example // whose items are rows of the Kinds below, not of the problem's
	// Kinds has the test items of each of Problem.Kinds, in a file of their own, and their true
	// classes as Labelled, in order of row. A kind without test items has no file.
	Kinds []Kind
	// Unlisted has, for each concept, the true classes that the task does not list, as terms.
	// Their indices follow those of the listed classes.
	Unlisted [][]string
	// Unnamed counts, for each concept, the last of its classes, which an earlier run found and nobody
	// has named. The true labels cannot know them, so here they do not count as listed.
	Unnamed   []int
	Reference *sdk.Source // the true program, or nil
}

// A Problem is all that learning may see of a task. The test set, true labels and reference
// program are in Key, which learning is never given.
type Problem struct {
	Knowledge sdk.Knowledge
	New       []NewClasses // for each of Knowledge.Concepts
	Bias      *sdk.Source  // nil when no rule may be learned
	Exclusive bool
	// Frequencies has, for each of Knowledge.Concepts, the share of the training items that each class
	// is known to have, or nil. Shares are positive and add up to 1; those of a yes/no concept are no, then yes.
	Frequencies [][]float64
	Kinds       []Kind
	Train       []Example
	Loop        LoopSettings
	Rules       RuleSettings
	Select      Selection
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
	Concepts []int      // indices into Knowledge.Concepts, in the order of the network's heads
	Items    items.Set  // an item that is named twice has one row
	Labelled []Labelled // those that Recall adds may be repeated
	Origins  []Origin   // for each row of Items
}

// An Origin says where an item came from.
type Origin struct {
	Path string // of the folder or the array file
	File string // in the folder
	Row  int    // in the array file
}

func (o Origin) String() string {
	if o.File != "" {
		return filepath.Join(o.Path, o.File)
	}
	return fmt.Sprintf("row %d of %s", o.Row, o.Path)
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

// DistinctShapes lists the shapes of some tables' examples, in order of first use.
func DistinctShapes(tables ...[]Example) (shapes []*sdk.Shape) {
	listed := map[*sdk.Shape]bool{}
	for _, examples := range tables {
		for _, example := range examples {
			if !listed[example.Shape] {
				listed[example.Shape] = true
				shapes = append(shapes, example.Shape)
			}
		}
	}
	return shapes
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
	Memory int     // the most items of each class that the run keeps for the next
}

// RuleSettings is the part of the section "induction" that holds for every learner.
type RuleSettings struct {
	Timeout     time.Duration // for one search
	ChangeKnown bool          // learned rules may change answers for given classes alone
	Pinned      []string
	Forbidden   []string
}
