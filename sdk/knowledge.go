package sdk

import (
	"fmt"
	"strings"
)

// Dialect names the language of a program.
type Dialect string

// The dialects.
const (
	ASP       Dialect = "asp"      // clingo's language, as far as package logic reads it
	FullASP   Dialect = "full-asp" // more of clingo's language than that
	Prolog    Dialect = "prolog"   // SWI-Prolog's
	NoProgram Dialect = "none"     // the reasoner has its own knowledge
)

// A Source is a file's text, with the name by which messages refer to it.
type Source struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// NamesOf names the sources of one program, for a message.
func NamesOf(sources []Source) string {
	var names []string
	for _, source := range sources {
		names = append(names, source.Name)
	}
	return strings.Join(names, " with ")
}

// Knowledge is a program and its interface to perception. Terms and atoms travel as text,
// as package logic prints them.
//
// Beside its sources, the program holds class(Concept, Class) for every class. In an example
// it also holds the context, item(Slot) for each slot, and for each of a slot's concepts either
// Concept(Slot, Class) for exactly one class or, for a yes/no concept, Concept(Slot) or nothing.
type Knowledge struct {
	Dialect  Dialect     `json:"dialect"`
	Sources  []Source    `json:"sources"`
	Concepts []Concept   `json:"concepts"`
	Targets  []Predicate `json:"targets"`
}

// Opaque reports whether the reasoner alone knows the rules, so that the host cannot check or change them.
func (k *Knowledge) Opaque() bool {
	return k.Dialect == FullASP || k.Dialect == Prolog || k.Dialect == NoProgram
}

// A Concept is a choice that perception makes about an item.
type Concept struct {
	Name string `json:"name"`
	// Classes are terms: integers, constants or quoted strings. A yes/no concept has none.
	Classes []string `json:"classes,omitempty"`
	// Found counts the classes, at the end of Classes, that were discovered rather than given.
	Found int `json:"found,omitempty"`
}

// Width is the number of values that a label of the concept can take.
// Those of a yes/no concept are 0 for no and 1 for yes.
func (c Concept) Width() int {
	if len(c.Classes) == 0 {
		return 2
	}
	return len(c.Classes)
}

// A Predicate is a name and an arity. The name of a classically negated one starts with "-".
type Predicate struct {
	Name  string `json:"name"`
	Arity int    `json:"arity"`
}

func (p Predicate) String() string { return fmt.Sprintf("%s/%d", p.Name, p.Arity) }

// A Shape is what the logic knows of an example before perception. The example's labels are
// ordered by slot, then by the slot's concepts. Examples that are alike share a pointer, which
// survives the plugin boundary within a request.
type Shape struct {
	Slots   []Slot
	Context string // facts of this example alone
}

// A Slot is the place of one item in an example.
type Slot struct {
	Name     string // a term
	Concepts []int  // indices into Knowledge.Concepts
}

// An Observation says which atoms of some target predicates hold. Their other atoms are false.
// Equal observations share a pointer, as shapes do.
type Observation struct {
	Predicates []Predicate
	True       []string
}

// An Example joins what was perceived to what was observed.
type Example struct {
	Shape    *Shape
	Observed *Observation // nil observes nothing, which leaves only the constraints
	// Beliefs holds a distribution for each label, end to end. Nil stands for uniform ones.
	Beliefs []float32
}
