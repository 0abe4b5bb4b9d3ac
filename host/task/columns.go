package task

import (
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// The columns of a table of examples that are not slots.
const (
	idColumn      = "id"
	contextColumn = "context"
	targetName    = "target"
	weightColumn  = "weight"
)

// exampleColumns says what each column of a table of examples holds. A missing one is -1.
type exampleColumns struct {
	*table
	id, context, weight int
	slots               []slotColumn
	targets             []*targetColumn
	facts               []factColumn
	knownSlots          *lexicon
	observations        map[string]*sdk.Observation // by the text of a row's target cells
}

type slotColumn struct {
	sdk.Slot
	column int
	kind   int
	source *source
}

func isTargetColumn(name string) bool {
	return fold(name) == targetName || strings.HasPrefix(fold(name), targetName+".")
}

// exampleHeader finds the header by a target column or, in a table that needs none, by a known slot.
func (l *loader) exampleHeader(rows [][]string) int {
	if header := headerWith(isTargetColumn)(rows); header >= 0 || l.needsTargets {
		return header
	}
	slots := newLexicon(l.layout.Slots...)
	header := headerWith(func(name string) bool {
		_, known := slots.find(name)
		return known
	})(rows)
	// Row numbers look like numbered slots, so only a narrower row can be a title above those.
	if header > 0 && slices.ContainsFunc(rows[header], isNumber) &&
		slices.ContainsFunc(rows[:header], func(above []string) bool { return filled(above) >= filled(rows[header]) }) {
		return -1
	}
	return header
}

// findExampleColumns reports whether the rows are worth reading.
func (l *loader) findExampleColumns(t *table, sources []*source) (*exampleColumns, bool) {
	if l.needsTargets && !slices.ContainsFunc(t.header.cells, isTargetColumn) {
		l.Addf(t.header.position, "the table needs a header with a column named target, but has %q; "+
			"to keep your own name for it, add columns: {target: NAME} to the task", t.header.cells)
		return nil, false
	}
	c := &exampleColumns{table: t, id: -1, context: -1, weight: -1, knownSlots: l.knownSlots(), observations: map[string]*sdk.Observation{}}
	roles := map[string]*int{idColumn: &c.id, contextColumn: &c.context, weightColumn: &c.weight}
	before := len(l.findings)
	for column, name := range t.columns(l.layout.Ignore) {
		switch role := roles[fold(name)]; {
		case role != nil:
			t.claim(role, column)
		case isFactColumn(name):
			l.addFactColumn(c, column)
		case !isTargetColumn(name):
			l.addSlot(c, column, sources)
		case !l.skipsTargets:
			l.addTarget(c, column)
		}
	}
	if len(c.slots) == 0 && len(l.findings) == before {
		l.Addf(t.header.position, "no column is a slot; add one for each item of an example, such as a and b")
	}
	l.refuseStraySlots(c)
	l.matchFactColumns(c)
	return c, len(c.slots) > 0
}

func (l *loader) addSlot(c *exampleColumns, column int, sources []*source) {
	header := c.header.cells[column]
	name := l.slotName(c.knownSlots, c.plain(header, c.header.position))
	kind := kindOf(l.layout.Kinds, name)
	switch {
	case !isSlot(name):
		l.Addf(c.header.position, "the column %q cannot be a slot, whose name is an integer or a lower-case identifier; "+
			"name it with columns: {SLOT: %[1]q}, or list it in ignore", header)
	case slices.ContainsFunc(c.slots, func(slot slotColumn) bool { return slot.Name == name }):
		l.Addf(c.header.position, "the column %q occurs twice", header)
	case kind < 0:
		l.Addf(c.header.position, "the column %q is a slot of no kind; list it in a kind's slots, or in ignore", header)
	case sources[kind] == nil:
		l.Addf(c.header.position, "the slot %s needs items of the kind %s, but none are given for this table", name, l.layout.Kinds[kind].Name)
	default:
		c.slots = append(c.slots, slotColumn{sdk.Slot{Name: name, Concepts: l.layout.Kinds[kind].Concepts}, column, kind, sources[kind]})
	}
}

func (l *loader) knownSlots() *lexicon {
	slots := newLexicon(l.layout.Slots...)
	for _, kind := range l.layout.Kinds {
		for _, slot := range kind.Slots {
			slots.add(slot)
		}
	}
	return slots
}

// slotName gives a header the letter case that the task has for it, or else one that the logic allows.
func (l *loader) slotName(slots *lexicon, header string) string {
	for _, names := range []*lexicon{slots, l.vocabulary.names} {
		if i, known := names.find(header); known && isSlot(names.words[i]) {
			return names.words[i]
		}
	}
	if logic.IsIdentifier(header) {
		return header
	}
	return strings.ToLower(header)
}

func (l *loader) addTarget(c *exampleColumns, column int) {
	header := c.header.cells[column]
	reader := &targetColumn{c.table, column, l.knowledge.Targets, l.vocabulary, l.define}
	if _, name, single := strings.Cut(header, "."); single {
		names := newLexicon(reader.names()...)
		if i, known := names.find(name); known {
			name = names.words[i]
		}
		reader.predicates = slices.DeleteFunc(slices.Clone(reader.predicates), func(p sdk.Predicate) bool { return p.Name != name })
		if len(reader.predicates) == 0 {
			l.Addf(c.header.position, "the column %q names no predicate of targets%s", header, suggestion{name, names.words})
			return
		}
	}
	if slices.ContainsFunc(c.targets, func(other *targetColumn) bool { return fold(c.header.cells[other.column]) == fold(header) }) {
		l.Addf(c.header.position, "the column %q occurs twice", header)
		return
	}
	c.targets = append(c.targets, reader)
}
