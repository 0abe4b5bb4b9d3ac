package scaffold

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// The names that have a meaning of their own in a table of examples, and in one of labels.
var (
	reserved     = []string{"id", "context", "target", "weight"}
	labelColumns = []string{"item", "kind"}
)

// IsRenamed reports whether the header differs from the name by more than letter case.
func (r Role) IsRenamed() bool { return r.Header != r.Name && strings.ToLower(r.Header) != r.Name }

// kept ignores the columns that the user asked to, and returns the others.
func (d *Draft) kept(sheet *task.Sheet) []*task.Column {
	return where(sheet.Columns, func(column *task.Column) bool {
		unwanted := indexAlike(d.Ignore, column.Header) >= 0
		if unwanted {
			d.ignore(column)
		}
		return !unwanted
	})
}

func noItems(sheet *task.Sheet, items string) error {
	what := "row numbers of"
	if isFolder(items) {
		what = "the names of images in"
	}
	firsts := each(sheet.Columns, func(column *task.Column) string {
		return fmt.Sprintf("%q has %q", column.Header, append(slices.Clip(column.Values), "")[0])
	})
	return mistake.Errorf("%s: no column has %s %s; %s", sheet.Path, what, items, list(firsts))
}

// assignColumns gives each column of the training table a role, or ignores it.
func (d *Draft) assignColumns(train *task.Sheet) error {
	columns := d.takeFacts(d.kept(train))
	if !slices.ContainsFunc(columns, func(column *task.Column) bool { return column.NamesItems }) {
		return noItems(train, d.Items)
	}
	observed, err := d.targetColumns(train, columns)
	if err != nil {
		return err
	}
	d.findTargets(observed)
	columns = without(columns, observed...)
	slots := d.slotColumns(train, columns)
	if len(slots) == 0 {
		return noItems(train, d.Items)
	}
	d.nameSlots(slots)
	d.assignRest(without(columns, slots...))
	return nil
}

// takeFacts makes facts of the columns that the rules read by name, and returns the others.
func (d *Draft) takeFacts(columns []*task.Column) (rest []*task.Column) {
	for _, column := range columns {
		if predicate, is := d.program.facts[column.Header]; is {
			d.facts = append(d.facts, d.rename("context."+predicate.Name, column))
			d.guessf("The column %q gives each row the fact %s(VALUE), which the rules use.", column.Header, predicate.Name)
			continue
		}
		if predicate, is := d.program.reads(column, 0); is {
			d.ToDo = append(d.ToDo, fmt.Sprintf("Nothing gives the rules %[1]s. For the column %[2]q to, write %[1]s(yes) there, "+
				"and move it from ignore to columns, as context.%[1]s: %[2]q.", predicate.Name, column.Header))
		}
		rest = append(rest, column)
	}
	return rest
}

func (d *Draft) assignRest(columns []*task.Column) {
	for _, column := range columns {
		switch {
		case strings.EqualFold(column.Header, "id") || isContext(column) || strings.HasPrefix(column.Header, "context."):
		case strings.EqualFold(column.Header, "weight"):
			d.guessf("The column %q says how much each row counts in learning. If it is a weight of another sort, list it in ignore.", column.Header)
		default:
			d.ignore(column)
			unobserved := each(without(d.program.derived, d.Goals...), func(p sdk.Predicate) string { return p.Name })
			if hasWordOf(column.Header, unobserved) {
				d.guessf("The column %q is ignored, though the rules may derive it. To learn from it, give --target for each column that they explain.", column.Header)
			}
		}
	}
}

// slotColumns has little to go by where items are numbered, as any count or code could be one.
func (d *Draft) slotColumns(train *task.Sheet, columns []*task.Column) []*task.Column {
	slots := where(columns, func(column *task.Column) bool { return column.NamesItems })
	if train.ByName {
		return slots
	}
	wanted := d.program.slots()
	named := where(slots, func(column *task.Column) bool { return indexAlike(wanted, column.Header) >= 0 })
	if len(named) > 0 && len(named) == len(wanted) && !d.program.readsAnySlot() {
		return named
	}
	slots = where(slots, func(column *task.Column) bool { return !alike(column.Header, "weight") })
	if meant := where(slots, func(column *task.Column) bool { return !isIncidental(column) || slices.Contains(named, column) }); len(meant) > 0 {
		slots = meant
	}
	d.guessf("The numbers in %s are those of items.", headers(slots))
	return slots
}

// nameSlots gives the columns the names that the rules have for them, or else their own.
func (d *Draft) nameSlots(columns []*task.Column) {
	names := d.slotsOfRules(columns)
	for i, column := range columns {
		if names[i] == "" {
			names[i] = unused(d.slotName(column.Header), names)
		}
		d.Slots = append(d.Slots, d.rename(names[i], column))
	}
}

// slotName keeps a header that can be a slot as it is. No other may take a name that has another meaning.
func (d *Draft) slotName(header string) string {
	if lower := strings.ToLower(header); isInteger(header) || logic.IsIdentifier(lower) && !slices.Contains(reserved, lower) {
		return lower
	}
	name := identifier(header, "slot")
	if slices.Contains(slices.Concat(reserved, labelColumns, d.conceptNames()), name) {
		return "slot"
	}
	return name
}

// slotsOfRules matches by name, then by a word of the header, then by order. It gives "" for no match.
func (d *Draft) slotsOfRules(columns []*task.Column) []string {
	names, wanted := make([]string, len(columns)), d.program.slots()
	byWord := func(header, slot string) bool { return hasWordOf(header, []string{slot}) }
	for _, fits := range []func(header, slot string) bool{alike, byWord} {
		for _, slot := range without(wanted, names...) {
			fitting := where(columns, func(c *task.Column) bool { return names[slices.Index(columns, c)] == "" && fits(c.Header, slot) })
			if len(fitting) == 1 {
				names[slices.Index(columns, fitting[0])] = slot
			}
		}
	}
	left := without(wanted, names...)
	if len(left) != len(where(names, func(name string) bool { return name == "" })) {
		return names
	}
	if !slices.ContainsFunc(left, func(slot string) bool { return len(slot) > 2 }) { // a, b or x1, x2, rather than first, second
		slices.SortFunc(left, inOrder)
	}
	for _, slot := range left {
		i := slices.Index(names, "")
		names[i] = slot
		if len(columns) > 1 {
			d.guessf("The column %q is the rules' slot %s, going by their order.", columns[i].Header, slot)
		}
	}
	return names
}

// matchColumns gives the test table's columns the roles of the training table's, and ignores any more.
func (d *Draft) matchColumns(test, train *task.Sheet) error {
	roles := slices.Concat(d.Slots, d.Observed, d.facts)
	known := each(roles, func(role Role) string { return role.Header })
	var rest []*task.Column
	for _, column := range d.kept(test) {
		switch i := indexAlike(known, column.Header); {
		case i >= 0:
			d.rename(roles[i].Name, column)
		case column.NamesItems && test.ByName:
			return mistake.Errorf("%s: the column %q has images, but %s has no such column; give both the same headers", test.Path, column.Header, train.Path)
		default:
			rest = append(rest, column)
		}
	}
	d.assignRest(rest)
	return nil
}
