package task

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

var (
	word     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[A-Za-z_][A-Za-z0-9_']*|[0-9]+\.[0-9]+`)
	fraction = regexp.MustCompile(`[0-9][./][0-9]`)
)

const fractionAdvice = "the logic has only integers, so write a fraction as a term, such as (3,2)"

// A targetColumn reads the cells of a column that observes some predicates.
type targetColumn struct {
	table      *table
	column     int
	predicates []sdk.Predicate
	vocabulary *vocabulary
	define     *DefineSpec // or nil
}

// parse returns the atoms that a filled cell says hold.
func (c *targetColumn) parse(cell, position string) ([]logic.Atom, error) {
	if strings.EqualFold(strings.TrimSuffix(cell, "."), "none") {
		return nil, nil
	}
	atoms, err := c.wholeAtoms(cell)
	if err == nil || len(c.predicates) > 1 {
		return atoms, err
	}
	predicate := c.predicates[0]
	sole := logic.NewAtom(predicate.Name)
	if c.define != nil && c.define.Target.Predicate() == predicate {
		sole = c.define.Target
	} else if predicate.Arity > 0 {
		return c.bareValue(cell, position, err)
	}
	holds, ok := truthValue(c.table.plain(cell, position))
	switch {
	case !ok:
		return nil, fmt.Errorf("%w; true or false will do too", err)
	case holds:
		return []logic.Atom{sole}, nil
	}
	return nil, nil
}

func (c *targetColumn) wholeAtoms(cell string) ([]logic.Atom, error) {
	literals, err := logic.ParseLiterals(word.ReplaceAllStringFunc(straighten(cell), c.respell))
	if err != nil {
		if fraction.MatchString(cell) {
			return nil, fmt.Errorf("%s; %s", c.expectation(), fractionAdvice)
		}
		return nil, fmt.Errorf("%s (%s)", c.expectation(), reason(err))
	}
	var atoms []logic.Atom
	for _, literal := range literals {
		atom, _ := literal.Formula.(logic.Atom)
		atom = c.define.asTarget(atom)
		if literal.Sign != logic.Positive {
			return nil, c.checkDenial(literals, atom)
		}
		if err := c.checkAtom(atom); err != nil {
			return nil, err
		}
		atoms = append(atoms, atom)
	}
	return atoms, nil
}

// respell gives "not", the targets' names and the task's constants their own letter case, and turns 7.0 into 7.
func (c *targetColumn) respell(text string) string {
	if logic.IsIdentifier(text) {
		return text
	}
	if text[0] <= '9' && text[0] >= '0' {
		return strings.TrimSuffix(text, ".0")
	}
	if text[0] == '"' {
		if term, _ := c.vocabulary.find(text[1 : len(text)-1]); term != nil && term.String()[0] == '"' {
			return term.String()
		}
		return text
	}
	for _, name := range append(c.names(), "not") {
		if name = strings.TrimPrefix(name, "-"); strings.EqualFold(name, text) {
			return name
		}
	}
	if term, known := c.vocabulary.find(text); known {
		return term.String()
	}
	return text
}

// checkDenial allows "not NAME" as another way to write none.
func (c *targetColumn) checkDenial(literals []logic.Literal, atom logic.Atom) error {
	named := len(atom.Args) == 0 && atom.Predicate().Name == c.predicates[0].Name
	switch {
	case len(c.predicates) > 1:
		return fmt.Errorf("with several targets, list the atoms that hold, or write none; a column target.%s observes that one alone", atom.Name)
	case len(literals) > 1 || literals[0].Sign != logic.Not || len(atom.Args) > 0:
		return errors.New("list the atoms that hold, or write none: all others are false")
	case !named:
		return c.checkAtom(atom)
	}
	return nil
}

func (c *targetColumn) checkAtom(atom logic.Atom) error {
	if predicate := atom.Predicate(); !slices.Contains(c.predicates, predicate) {
		if slices.Contains(c.names(), predicate.Name) {
			return fmt.Errorf("%s, and this has %d arguments", c.expectation(), predicate.Arity)
		}
		return fmt.Errorf("%s%s", c.expectation(), suggestion{predicate.Name, append(c.names(), "none")})
	}
	if len(atom.Pooled) > 0 {
		return fmt.Errorf("write each atom of %s on its own", atom)
	}
	return checkValues(atom.Args...)
}

func checkValues(terms ...logic.Term) error {
	for _, term := range terms {
		switch {
		case logic.IsValue(term):
		case fraction.MatchString(term.String()):
			return fmt.Errorf("%s is not a value; %s", term, fractionAdvice)
		default:
			return fmt.Errorf("%s is not a value; write an integer, a lower-case constant, a quoted string or a term of those", term)
		}
	}
	return nil
}

// bareValue reads a cell as the argument of the one predicate, or as a tuple of its arguments.
// It returns asAtoms for a cell that looks more like an atom gone wrong.
func (c *targetColumn) bareValue(cell, position string, asAtoms error) ([]logic.Atom, error) {
	predicate := c.predicates[0]
	value, known := c.vocabulary.find(cell)
	switch plain := c.table.plain(cell, position); {
	case known && strings.EqualFold(cell, predicate.Name):
		return nil, asAtoms
	case known:
	case isFormatted(cell) && !isSlot(plain):
		return nil, errors.New("write a whole number with no thousands separator or unit, as a spreadsheet's format General does")
	case isNumber(cell) && !isSlot(plain):
		return nil, fmt.Errorf("it is not an integer of 32 bits; %s", fractionAdvice)
	case strings.HasPrefix(cell, "(") && isSlot(strings.Trim(cell, "()")):
		return nil, errors.New("brackets around one value could mean a negative number; write it without them")
	case isMissing(cell):
		return nil, errors.New("leave the cell empty where the target is unknown")
	default:
		var err error
		if value, err = logic.ParseTerm(plain); err != nil || c.looksLikeAtom(value) {
			return nil, asAtoms
		}
	}
	args := []logic.Term{value}
	if tuple, ok := value.(logic.Function); ok && tuple.Name == "" && predicate.Arity > 1 {
		args = tuple.Args
	}
	if len(args) != predicate.Arity {
		return nil, asAtoms
	}
	return []logic.Atom{logic.NewAtom(predicate.Name, args...)}, checkValues(args...)
}

// looksLikeAtom reports whether a term has the target's name, or one that no rule could give it.
func (c *targetColumn) looksLikeAtom(term logic.Term) bool {
	function, ok := term.(logic.Function)
	if !ok || function.Name == "" || len(function.Args) == 0 {
		return false
	}
	_, known := c.vocabulary.find(function.Name)
	return !known || function.Name == c.predicates[0].Name
}

func (c *targetColumn) names() []string {
	names := make([]string, len(c.predicates))
	for i, predicate := range c.predicates {
		names[i] = predicate.Name
	}
	return names
}

func (c *targetColumn) expectation() string {
	return "expected none, or atoms of " + strings.Trim(fmt.Sprint(c.predicates), "[]")
}
