package logic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// A Position is a place in a source. Lines, and columns in bytes, count from 1.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string {
	if p.File == "" {
		return fmt.Sprintf("column %d", p.Column)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Errorf returns a mistake at this position.
func (p Position) Errorf(format string, args ...any) error {
	return mistake.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// A Span is the bytes of a statement in its source, the full stop included.
type Span struct {
	Start, End int
}

// A Formula is an Atom, Comparison, Boolean, Aggregate or Conditional.
type Formula interface {
	String() string
	isFormula()
}

// An Atom applies a predicate to terms.
type Atom struct {
	Negative bool // classical negation: -p
	Name     string
	Args     []Term
	Pooled   [][]Term // further lists of arguments, as in p(1,2;3,4); Rule.Unpool removes them
}

// Predicate returns the atom's name and arity.
func (a Atom) Predicate() sdk.Predicate {
	if a.Negative {
		return sdk.Predicate{Name: "-" + a.Name, Arity: len(a.Args)}
	}
	return sdk.Predicate{Name: a.Name, Arity: len(a.Args)}
}

// NewAtom applies a predicate, whose name starts with "-" if it is classically negated.
func NewAtom(predicate string, args ...Term) Atom {
	name, negative := strings.CutPrefix(predicate, "-")
	return Atom{Negative: negative, Name: name, Args: args}
}

// Term returns an atom without pooled arguments as a term.
func (a Atom) Term() Term {
	if a.Negative {
		return Unary{Minus, Function{a.Name, a.Args}}
	}
	return Function{a.Name, a.Args}
}

// AtomOf undoes Atom.Term, if the term has the form of an atom.
func AtomOf(term Term) (Atom, bool) {
	switch t := term.(type) {
	case Function:
		return Atom{Name: t.Name, Args: t.Args}, t.Name != ""
	case Unary:
		atom, ok := AtomOf(t.Operand)
		atom.Negative = !atom.Negative
		return atom, ok && t.Op == Minus
	case Pool:
		first, ok := AtomOf(t.Alternatives[0])
		for _, alternative := range t.Alternatives[1:] {
			next, isAtom := AtomOf(alternative)
			ok = ok && isAtom && next.Name == first.Name && next.Negative == first.Negative
			first.Pooled = append(append(first.Pooled, next.Args), next.Pooled...)
		}
		return first, ok
	}
	return Atom{}, false
}

// A Relation compares two terms in the order of Compare.
type Relation string

// The relations.
const (
	Equal          Relation = "="
	NotEqual       Relation = "!="
	Less           Relation = "<"
	LessOrEqual    Relation = "<="
	Greater        Relation = ">"
	GreaterOrEqual Relation = ">="
)

var relations = map[Relation]struct{ negated, flipped Relation }{
	Equal: {NotEqual, Equal}, NotEqual: {Equal, NotEqual},
	Less: {GreaterOrEqual, Greater}, LessOrEqual: {Greater, GreaterOrEqual},
	Greater: {LessOrEqual, Less}, GreaterOrEqual: {Less, LessOrEqual},
}

// Negate returns the relation that holds when r does not.
func (r Relation) Negate() Relation { return relations[r].negated }

// Flip returns the relation that says the same with the sides exchanged.
func (r Relation) Flip() Relation { return relations[r].flipped }

// Holds reports whether the relation holds between terms for which Compare gave order.
func (r Relation) Holds(order int) bool {
	switch r {
	case Equal:
		return order == 0
	case NotEqual:
		return order != 0
	case Less:
		return order < 0
	case LessOrEqual:
		return order <= 0
	case Greater:
		return order > 0
	default:
		return order >= 0
	}
}

// A Comparison relates two terms.
type Comparison struct {
	Left  Term
	Op    Relation
	Right Term
}

// A Boolean is #true or #false.
type Boolean bool

// An Aggregator says how an aggregate combines its tuples.
type Aggregator string

// The aggregators.
const (
	Count       Aggregator = "#count"
	Sum         Aggregator = "#sum"
	SumPositive Aggregator = "#sum+"
	Min         Aggregator = "#min"
	Max         Aggregator = "#max"
)

// An Aggregate holds when its value, over the set of tuples whose conditions hold, meets its guards.
type Aggregate struct {
	Op       Aggregator
	Elements []Element
	Guards   []Guard // at most two
}

// An Element offers a tuple to an aggregate.
type Element struct {
	Tuple     []Term
	Condition []Literal
}

// A Guard reads "aggregate Op Bound", on whichever side it was written.
type Guard struct {
	Op    Relation
	Bound Term
}

// A Conditional holds when Consequent does for every way to meet Condition: p(X) : q(X).
// The Literal that holds a Conditional is always Positive.
type Conditional struct {
	Consequent Literal
	Condition  []Literal
}

func (Atom) isFormula()        {}
func (Comparison) isFormula()  {}
func (Boolean) isFormula()     {}
func (Aggregate) isFormula()   {}
func (Conditional) isFormula() {}

// A Sign is the default negation in front of a formula.
type Sign int

// The signs.
const (
	Positive Sign = iota
	Not
	NotNot
)

// A Literal is a part of a rule's body.
type Literal struct {
	Pos     Position
	Sign    Sign
	Formula Formula
}

// A Rule is a fact when it has no body, and a constraint when it has no head.
type Rule struct {
	Pos  Position
	Span Span
	Head *Atom
	Body []Literal
}

// IsPlainFact reports whether the rule is one atom that leaves nothing to evaluate.
func (r Rule) IsPlainFact() bool {
	return len(r.Body) == 0 && r.Head != nil && len(r.Head.Pooled) == 0 && areValues(r.Head.Args)
}

// A Definition is #const Name = Value.
type Definition struct {
	Pos   Position
	Span  Span
	Name  string
	Value Term
}

// A Directive is a statement that does not change what holds: #show, #defined or #program base.
type Directive struct {
	Pos       Position
	Span      Span
	Name      string         // with its #
	Predicate *sdk.Predicate // for the forms that end in name/arity
	Text      string         // the whole statement, as written
}

// A Program is the statements of one or more sources, each kind in the order written.
type Program struct {
	Rules       []Rule
	Definitions []Definition
	Directives  []Directive
}

// An Edit replaces a part of a source.
type Edit struct {
	Span Span
	Text string
}

// ApplyEdits makes edits that do not overlap, and keeps every other byte.
func ApplyEdits(source string, edits []Edit) string {
	byStart := func(a, b Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) }
	var edited strings.Builder
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), byStart) {
		edited.WriteString(source[done:edit.Span.Start])
		edited.WriteString(edit.Text)
		done = edit.Span.End
	}
	return edited.String() + source[done:]
}
