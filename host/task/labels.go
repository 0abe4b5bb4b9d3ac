package task

import (
	"slices"
	"strings"
)

// The columns of a table of labels, beside those of the concepts.
const (
	itemColumn = "item"
	kindColumn = "kind"
)

const mostUnlisted = 1000 // classes of a concept, in a table of truth

// A labeller gathers the classes that tables give to items.
type labeller struct {
	*loader
	// unlisted has, for each concept, the classes met that the task does not list. It is nil if they are mistakes.
	unlisted [][]string
	classes  []*lexicon   // for each concept, the names of the listed classes and then of the unlisted
	labelled [][]Labelled // for each kind
	index    map[Item]int // into labelled
}

// newLabeller takes, for each concept, how many of its last classes the tables cannot know.
func (l *loader) newLabeller(unknown []int) *labeller {
	labels := &labeller{loader: l, labelled: make([][]Labelled, len(l.layout.Kinds)), index: map[Item]int{}}
	for i, concept := range l.knowledge.Concepts {
		names := newLexicon()
		names.fold = foldJoints
		for _, class := range concept.Classes[:len(concept.Classes)-unknown[i]] {
			names.add(ClassName(class))
		}
		labels.classes = append(labels.classes, names)
	}
	return labels
}

type labelColumns struct {
	*table
	item, kind int
	concepts   []int // for each concept, its column or -1
}

// read takes the labels of a part from a table, or from the subfolders of its items.
func (l *labeller) read(part partSpec, path located) {
	sources := l.catalogue.open(part.items)
	isItems := func(s *source) bool { return s != nil && s.folder != nil && sameFile(s.path.text, path.text) }
	if path.text != "" && !slices.ContainsFunc(sources, isItems) {
		if part.concept.text != "" {
			l.Addf(part.concept.position, "concept is for a folder of classes; in a table, the column's name says it")
		}
		l.readTable(path, sources)
		return
	}
	for kind, s := range sources {
		if s != nil && slices.Index(sources, s) == kind && (path.text == "" || isItems(s)) {
			l.readFolder(s, sources, part.items[kind].path.position, part.concept)
		}
	}
}

func (l *labeller) readTable(path located, sources []*source) {
	t := l.openRenamed(path, headerWith(func(name string) bool { return fold(name) == itemColumn }), true)
	if t == nil {
		return
	}
	columns, ok := l.findColumns(t)
	if !ok {
		return
	}
	for row := range t.rows() {
		for concept, column := range columns.concepts {
			if row.cell(column) != "" {
				l.readCell(columns, row, concept, sources)
			}
		}
	}
}

func (l *labeller) findColumns(t *table) (labelColumns, bool) {
	names := newLexicon(conceptNames(l.knowledge.Concepts)...)
	columns := labelColumns{table: t, item: -1, kind: -1, concepts: slices.Repeat([]int{-1}, len(names.words))}
	for column, name := range t.columns(l.layout.Ignore) {
		concept, isConcept := names.find(l.definition.subconceptFor(name))
		switch {
		case isConcept:
			t.claim(&columns.concepts[concept], column)
		case fold(name) == itemColumn:
			t.claim(&columns.item, column)
		case fold(name) == kindColumn:
			t.claim(&columns.kind, column)
		case fold(name) != idColumn:
			l.Addf(t.header.position, "the column %q is neither item nor a concept, nor listed in ignore or columns%s%s",
				name, l.definition.advice(), suggestion{name, append([]string{itemColumn}, names.words...)})
		}
	}
	ok := columns.item >= 0 && slices.Max(columns.concepts) >= 0
	if !ok {
		l.Addf(t.header.position, "a table of labels needs a header with the column item, and a column for a concept (%s)",
			strings.Join(names.words, ", "))
	}
	return columns, ok
}

func (l *labeller) readCell(columns labelColumns, r row, concept int, sources []*source) {
	if r.cell(columns.item) == "" {
		l.Addf(r.position, "the row gives a class, but no item")
		return
	}
	class, isClass := l.class(&columns.numerals, r.position, concept, r.cell(columns.concepts[concept]))
	for _, kind := range l.kindsOf(r, r.cell(columns.kind), concept, sources) {
		if id, isItem := l.catalogue.id(sources[kind], columns.table, r, columns.item); isItem && isClass {
			l.label(Item{kind, id}, concept, class, r.position)
		}
	}
}

// kindsOf returns the kinds of item that a label is for. They are several only if they share their items.
func (l *labeller) kindsOf(r row, named string, concept int, sources []*source) (kinds []int) {
	for i, kind := range l.layout.Kinds {
		if sources[i] != nil && slices.Contains(kind.Concepts, concept) && (named == "" || fold(named) == fold(kind.Name)) {
			kinds = append(kinds, i)
		}
	}
	name := l.knowledge.Concepts[concept].Name
	switch {
	case len(kinds) == 0 && named != "":
		l.Addf(r.position, "%q is not a kind that has the concept %s and items for this table", named, name)
	case len(kinds) == 0:
		l.Addf(r.position, "no kind with the concept %s has items for this table; add them to its items", name)
	case slices.ContainsFunc(kinds, func(kind int) bool { return sources[kind].order != sources[kinds[0]].order }):
		l.Addf(r.position, "several kinds have the concept %s; say which this item is of, in a column named kind", name)
		return nil
	}
	return kinds
}

// class reads a filled cell, or the name of a folder.
func (l *labeller) class(n *numerals, position string, index int, cell string) (int32, bool) {
	concept, names := l.knowledge.Concepts[index], l.classes[index]
	class, listed := l.listedClass(index, cell, func(text string) (float64, bool) { return n.float(text, position) })
	switch {
	case listed:
		return int32(class), true
	case len(concept.Classes) == 0:
		l.Addf(position, "%s is a yes/no concept, so %q must be true or false, yes or no, 1 or 0, or empty", concept.Name, cell)
	case isMissing(cell):
		l.Addf(position, "%q is not a class of %s; leave the cell empty where the class is unknown", cell, concept.Name)
	case l.unlisted == nil:
		l.Addf(position, "%q is not among the classes that the task lists for %s%s", cell, concept.Name, suggestion{cell, names.words})
	case len(l.unlisted[index]) == mostUnlisted:
		l.Addf(position, "over %d classes of %s here are not listed in the task; is this the right column?", mostUnlisted, concept.Name)
	default:
		name := n.plain(cell, position)
		names.add(name)
		l.unlisted[index] = append(l.unlisted[index], classTerm(name))
		return int32(len(names.words) - 1), true
	}
	return 0, false
}

// listedClass finds a class by its name, or by its number spelt another way.
func (l *labeller) listedClass(concept int, name string, number func(string) (float64, bool)) (int, bool) {
	names := l.classes[concept]
	if class, ok := names.find(name); ok {
		return class, true
	}
	value, isNumber := number(name)
	if len(l.knowledge.Concepts[concept].Classes) == 0 {
		holds, ok := truthValue(name)
		if holds || isNumber && value == 1 {
			return 1, true
		}
		return 0, ok || isNumber && value == 0
	}
	equal := func(name string) bool {
		other, ok := parseNumber(name)
		return ok && other == value
	}
	if !isNumber {
		return 0, false
	}
	class := slices.IndexFunc(names.words, equal)
	return class, class >= 0 && !slices.ContainsFunc(names.words[class+1:], equal)
}

func (l *labeller) label(item Item, concept int, class int32, position string) {
	concepts := l.layout.Kinds[item.Kind].Concepts
	i, known := l.index[item]
	if !known {
		i = len(l.labelled[item.Kind])
		l.index[item] = i
		l.labelled[item.Kind] = append(l.labelled[item.Kind], Labelled{item.Row, slices.Repeat([]int32{Unlabelled}, len(concepts))})
	}
	given := &l.labelled[item.Kind][i].Classes[slices.Index(concepts, concept)]
	if *given != Unlabelled && *given != class {
		l.Addf(position, "an earlier row gives %s another %s; keep one of them",
			l.catalogue.entries[item.Row].origin(), l.knowledge.Concepts[concept].Name)
	}
	*given = class
}
