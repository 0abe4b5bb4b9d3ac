package task

import (
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// An exampleTable is a table of examples, read. Their items hold numbers of the catalogue.
type exampleTable struct {
	Table
	examples []Example
}

func (l *loader) readExamples(path located, sources []*source) (read exampleTable) {
	t := l.openRenamed(path, l.exampleHeader, false)
	if t == nil {
		return read
	}
	columns, ok := l.findExampleColumns(t, sources)
	if !ok {
		return read
	}
	read.Origin = t.header.position
	for _, slot := range columns.slots {
		read.Slots = append(read.Slots, slot.Slot)
	}
	for row := range t.rows() {
		select {
		case <-l.interrupted:
			return read // and storing the items reports it
		default:
		}
		if l.clearNA(columns, row); !l.isExample(columns, row) {
			continue
		}
		read.examples = append(read.examples, l.readExample(columns, row))
		read.Empty += columns.emptyTargets(row)
	}
	if len(l.findings) == 0 {
		l.refuseSummedItems(read.examples)
	}
	if len(read.examples) == 0 && l.needsTargets && len(l.findings) == 0 {
		l.Addf(t.header.position, "the table has no rows below its header")
	}
	return read
}

// clearNA empties the slots and targets that R or pandas marked as empty, unless the mark is a name in this task.
func (l *loader) clearNA(c *exampleColumns, r row) {
	for _, slot := range c.slots {
		if cell := r.cell(slot.column); isNA(cell) && !slot.source.hasImage(cell) {
			r.cells[slot.column] = ""
		}
	}
	for _, target := range c.targets {
		if cell := r.cell(target.column); isNA(cell) {
			if _, isName := l.vocabulary.find(cell); !isName {
				r.cells[target.column] = ""
			}
		}
	}
}

func (c *exampleColumns) emptyTargets(r row) (count int) {
	for _, target := range c.targets {
		if r.cell(target.column) == "" {
			count++
		}
	}
	return count
}

func (l *loader) readExample(c *exampleColumns, r row) Example {
	example := Example{Origin: r.position, ID: r.cell(c.id), Observed: l.observation(c, r), Weight: l.weight(c, r)}
	example.Items = make([]Item, 0, len(c.slots))
	for _, slot := range c.slots {
		if r.cell(slot.column) != "" {
			if id, ok := l.catalogue.id(slot.source, c.table, r, slot.column); ok {
				example.Items = append(example.Items, Item{slot.kind, id})
			}
		}
	}
	example.Shape = l.shape(c, r)
	return example
}

func (l *loader) weight(c *exampleColumns, r row) float64 {
	cell := r.cell(c.weight)
	if cell == "" {
		return 1
	}
	weight, ok := c.float(cell, r.position)
	if !ok || weight < 0 {
		l.Addf(r.position, "the weight %q must be a number that is not negative", cell)
	}
	return weight
}

func (l *loader) shape(c *exampleColumns, r row) *sdk.Shape {
	context := l.context(l.contextText(c, r), r.position)
	l.key = append(l.key[:0], context...)
	for _, slot := range c.slots {
		if r.cell(slot.column) != "" {
			l.key = append(append(l.key, 0), slot.Name...)
		}
	}
	if shape := l.shapes[string(l.key)]; shape != nil {
		return shape
	}
	shape := &sdk.Shape{Context: context}
	for _, slot := range c.slots {
		if r.cell(slot.column) != "" {
			shape.Slots = append(shape.Slots, slot.Slot)
		}
	}
	l.shapes[string(l.key)] = shape
	return shape
}

func (l *loader) context(cell, position string) string {
	if context, ok := l.contexts[cell]; ok || cell == "" {
		return context
	}
	context, err := l.parseContext(cell)
	if err != nil {
		l.Addf(position, "in the context, %v", err)
		return ""
	}
	l.contexts[cell] = context
	return context
}

// observation joins what the row's target cells say.
func (l *loader) observation(c *exampleColumns, r row) *sdk.Observation {
	l.key = l.key[:0]
	for _, target := range c.targets {
		if target.column >= len(r.cells) {
			c.reportShort(r)
			return nil
		}
		l.key = append(append(l.key, r.cells[target.column]...), 0)
	}
	observed, ok := c.observations[string(l.key)]
	if !ok {
		if observed, ok = l.parseObservation(c, r); ok {
			c.observations[string(l.key)] = observed
		}
	}
	return observed
}

func (l *loader) parseObservation(c *exampleColumns, r row) (*sdk.Observation, bool) {
	holding := map[sdk.Predicate][]string{}
	for _, target := range c.targets {
		cell := r.cells[target.column]
		if cell == "" {
			continue
		}
		atoms, err := target.parse(cell, r.position)
		if err != nil {
			l.Addf(r.position, "cannot read %.80q in the column %s: %v", cell, c.header.cells[target.column], err)
			return nil, false
		}
		for _, predicate := range target.predicates {
			said := atomsOf(predicate, atoms)
			if earlier, twice := holding[predicate]; twice && !slices.Equal(earlier, said) {
				l.Addf(r.position, "two columns disagree on %s; the column target observes every predicate, and what it does not list is false", predicate)
				return nil, false
			}
			holding[predicate] = said
		}
	}
	return l.intern(holding), true
}

func atomsOf(predicate sdk.Predicate, atoms []logic.Atom) (texts []string) {
	for _, atom := range atoms {
		if atom.Predicate() == predicate {
			texts = append(texts, atom.String())
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (l *loader) intern(holding map[sdk.Predicate][]string) *sdk.Observation {
	if len(holding) == 0 {
		return nil
	}
	observation := &sdk.Observation{}
	var names []string
	for _, predicate := range l.knowledge.Targets {
		if atoms, observed := holding[predicate]; observed {
			observation.Predicates = append(observation.Predicates, predicate)
			observation.True = append(observation.True, atoms...)
			names = append(names, predicate.String())
		}
	}
	slices.Sort(observation.True)
	key := strings.Join(append(names, observation.True...), "\x00")
	if l.observations[key] == nil {
		l.observations[key] = observation
	}
	return l.observations[key]
}
