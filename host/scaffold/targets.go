package scaffold

import (
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// cutTarget returns NAME for the header target.NAME.
func cutTarget(header string) (name string, isTarget bool) {
	first, name, _ := strings.Cut(header, ".")
	return name, strings.EqualFold(first, "target")
}

// targetColumns takes the user's word, then the rules', and guesses only if one column alone fits.
func (d *Draft) targetColumns(train *task.Sheet, columns []*task.Column) ([]*task.Column, error) {
	if len(d.Targets) > 0 {
		return chosenColumns(train, d.Targets)
	}
	if named := where(columns, func(c *task.Column) bool { _, is := cutTarget(c.Header); return is }); len(named) > 0 {
		return named, nil
	}
	candidates := where(columns, func(c *task.Column) bool { return c.Filled > 0 && !isContext(c) && (!c.NamesItems || !train.ByName) })
	if named := where(candidates, func(c *task.Column) bool { return len(namedAfter(d.program.conclusions(), c.Header)) > 0 }); len(named) > 0 {
		return named, nil
	}
	for _, clue := range []struct {
		reason string
		fits   func(*task.Column) bool
	}{
		{"the rules derive it", func(c *task.Column) bool { return len(namedAfter(d.program.derived, c.Header)) > 0 }},
		{"of its name", func(c *task.Column) bool { return hasWordOf(c.Header, targetWords) }},
		{"it holds atoms", func(c *task.Column) bool { return len(d.atomsIn(c)) > 0 }},
		{"the rest look like items, ids, dates or notes", func(c *task.Column) bool { return !c.NamesItems && !isIncidental(c) }},
	} {
		if fitting := where(candidates, clue.fits); len(fitting) == 1 {
			d.guessf("The column %q is the target, because %s. --target names another.", fitting[0].Header, clue.reason)
			return fitting, nil
		}
	}
	if len(candidates) == 0 {
		return nil, mistake.Errorf("%s: no column is left to be the target; add one that says what is known of each row", train.Path)
	}
	return nil, mistake.Errorf("%s: it is unclear which column the rules are to explain; pass --target with one of %s", train.Path, headers(candidates))
}

func chosenColumns(train *task.Sheet, chosen []string) (columns []*task.Column, err error) {
	known := each(train.Columns, func(column *task.Column) string { return column.Header })
	for _, header := range chosen {
		i := indexAlike(known, header)
		if i < 0 {
			return nil, mistake.Errorf("--target %s: %s has only the columns %s", header, train.Path, headers(train.Columns))
		}
		columns = append(without(columns, train.Columns[i]), train.Columns[i])
	}
	return columns, nil
}

func namedAfter(predicates []sdk.Predicate, name string) []sdk.Predicate {
	return where(predicates, func(predicate sdk.Predicate) bool { return alike(predicate.Name, name) })
}

func (d *Draft) findTargets(columns []*task.Column) {
	for _, column := range columns {
		predicates := d.atomsIn(column)
		if len(predicates) == 0 {
			predicates = []sdk.Predicate{d.predicateOfValues(column)}
		}
		name := "target"
		if own, _ := cutTarget(column.Header); len(predicates) == 1 && (len(columns) > 1 || own != "") {
			name += "." + predicates[0].Name
		}
		d.Observed = append(d.Observed, d.rename(name, column))
		d.Goals = append(d.Goals, without(predicates, d.Goals...)...)
	}
}

// atomsIn returns the predicates of a column of whole atoms, and none for a column of bare values.
func (d *Draft) atomsIn(column *task.Column) (predicates []sdk.Predicate) {
	telling, hasNone := false, false
	for _, cell := range column.Values {
		if strings.EqualFold(strings.TrimSuffix(cell, "."), "none") {
			hasNone = true
			continue
		}
		literals, err := logic.ParseLiterals(strings.ToLower(cell))
		if err != nil {
			return nil
		}
		for _, literal := range literals {
			atom, _ := literal.Formula.(logic.Atom)
			predicate, isDerived := d.program.asDerived(atom.Predicate())
			telling = telling || isDerived || predicate.Arity > 0 && !strings.Contains(cell, " (") || literal.Sign != logic.Positive
			if predicates = append(predicates, without([]sdk.Predicate{predicate}, predicates...)...); len(predicates) > mostValues {
				return nil
			}
		}
	}
	if !telling && (!hasNone || len(d.program.derived) > 0) {
		return nil
	}
	return predicates
}

// asDerived spells a predicate as the rules do, if they derive it.
func (p *program) asDerived(predicate sdk.Predicate) (sdk.Predicate, bool) {
	for _, derived := range p.derived {
		if derived.Arity == predicate.Arity && strings.EqualFold(derived.Name, predicate.Name) {
			return derived, true
		}
	}
	return predicate, false
}

// predicateOfValues finds the predicate that a column of bare values observes.
func (d *Draft) predicateOfValues(column *task.Column) sdk.Predicate {
	name, isTarget := cutTarget(column.Header)
	if !isTarget {
		name = column.Header
	}
	arity := arityOfValues(column)
	fitting := func(predicates []sdk.Predicate) []sdk.Predicate {
		exact := where(predicates, func(p sdk.Predicate) bool { return p.Arity == arity })
		return append(exact, where(predicates, func(p sdk.Predicate) bool { return p.Arity == 1 && arity != 1 })...)
	}
	if named := fitting(namedAfter(d.program.derived, name)); len(named) > 0 {
		return named[0]
	}
	if named := namedAfter(d.program.conclusions(), name); len(named) == 1 && named[0].Arity == 0 {
		return named[0] // so that a stray cell is blamed, rather than all the others
	}
	if open := fitting(without(d.program.conclusions(), d.Goals...)); len(open) > 0 {
		if len(open) > 1 {
			d.guessf("The column %q observes %s rather than %s.", column.Header, open[0], list(open[1:]))
		}
		return open[0]
	}
	taken := slices.Concat(d.conceptNames(), reserved, []string{task.ItemPredicate.Name, task.ClassPredicate.Name}, each(d.Goals, func(p sdk.Predicate) string { return p.Name }))
	made := sdk.Predicate{Name: identifier(name, "answer"), Arity: arity}
	if slices.Contains(taken, made.Name) {
		made.Name = unused("answer", taken)
	}
	if len(d.Rules) > 0 {
		d.guessf("The column %q observes %s, which was not found among the conclusions of the rules.", column.Header, made)
	}
	return made
}

func arityOfValues(column *task.Column) int {
	if column.IsYesOrNo() {
		return 0
	}
	term, _ := logic.ParseTerm(column.Values[0])
	if tuple, is := term.(logic.Function); is && tuple.Name == "" {
		return len(tuple.Args)
	}
	return 1
}
