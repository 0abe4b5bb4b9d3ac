package task

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"example.com/abl/sdk"
)

// readPart reads the examples of a part, from its table or else from its file of bags.
func (l *loader) readPart(part partSpec) exampleTable {
	sources := l.catalogue.open(part.items)
	if !part.holdsBags() {
		return l.readExamples(part.table, sources)
	}
	if sources[0].array == nil || sources[0].array.bags == nil {
		if sources[0].folder != nil {
			l.Addf(sources[0].path.position, "%s is a folder, but bags come in one file", sources[0].path.text)
		}
		return exampleTable{}
	}
	return l.readBags(sources[0])
}

func (l *loader) readBags(s *source) (read exampleTable) {
	file := s.array.bags
	read.Origin, read.Bags = file.table.header.position, true
	if file.target < 0 && l.needsTargets {
		l.Addf(s.path.position, "items needs target, the column that holds each bag's label")
	}
	for _, b := range file.bags {
		for len(read.Slots) < len(b.rows) {
			read.Slots = append(read.Slots, sdk.Slot{Name: strconv.Itoa(len(read.Slots) + 1), Concepts: l.layout.Kinds[0].Concepts})
		}
	}
	labels := l.newBagLabels(file)
	for _, b := range file.bags {
		example := Example{Origin: b.origin, ID: b.id, Shape: l.bagShape(read.Slots[:len(b.rows):len(b.rows)]), Observed: labels.observe(b), Weight: 1}
		for _, row := range b.rows {
			example.Items = append(example.Items, Item{Row: l.catalogue.number(address{source: s, row: row}, b.origin)})
		}
		if example.Observed == nil {
			read.Empty++
		}
		read.examples = append(read.examples, example)
		_, _ = fmt.Fprintln(l.digest, b.id, b.rows, example.Observed)
	}
	return read
}

func (l *loader) bagShape(slots []sdk.Slot) *sdk.Shape {
	key := "\x00\x00" + strconv.Itoa(len(slots)) // unlike that of any row of a table
	if l.shapes[key] == nil {
		l.shapes[key] = &sdk.Shape{Slots: slots}
	}
	return l.shapes[key]
}

// bagLabels reads a file's target cells as those of a table of examples, and the signs that bags often have.
type bagLabels struct {
	*loader
	columns      *exampleColumns
	signed       bool   // the cells say yes or no
	zero, minus1 string // where each was last seen
}

func (l *loader) newBagLabels(file *bagFile) *bagLabels {
	cells := *file.table
	cells.header.cells = []string{file.describe(file.target)}
	columns := &exampleColumns{table: &cells, observations: map[string]*sdk.Observation{}}
	targets := l.knowledge.Targets
	if !l.skipsTargets {
		columns.targets = []*targetColumn{{&cells, 0, targets, l.vocabulary, l.define}}
	}
	return &bagLabels{loader: l, columns: columns, signed: !l.skipsTargets && len(targets) == 1 && targets[0].Arity == 0}
}

func (b *bagLabels) observe(of *bag) (observed *sdk.Observation) {
	var first located
	for _, label := range of.labels {
		switch said := b.observation(b.columns, row{label.position, []string{b.respell(label)}}); {
		case observed == nil:
			observed, first = said, label
		case said != nil && said != observed:
			b.Addf(label.position, "the bag %q has the target %s here, but %s at %s; give every row of a bag the bag's label",
				of.id, label.text, first.text, first.position)
			return observed
		}
	}
	return observed
}

func (b *bagLabels) respell(label located) string {
	if !b.signed {
		return label.text
	}
	switch fold(b.columns.plain(label.text, label.position)) {
	case b.knowledge.Targets[0].Name:
		return label.text
	case "positive", "pos":
		return "true"
	case "negative", "neg":
		return "false"
	case "0":
		b.zero = label.position
	case "-1":
		b.minus1 = label.position
	default:
		return label.text
	}
	if b.zero != "" && b.minus1 != "" {
		b.Addf(label.position, "the labels have both 0 (%s) and -1 (%s); write one of them for no, and leave the cell empty where it is unknown", b.zero, b.minus1)
	}
	return "false"
}

// stratify turns a shuffle into ranks that are fair to every target: examples with one target
// are ranked together, after the given number have been taken evenly from among them all.
func stratify(order []int, examples []Example, held int) []int {
	strata := map[*sdk.Observation]int{}
	for _, i := range order {
		if _, known := strata[examples[i].Observed]; !known {
			strata[examples[i].Observed] = len(strata)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return strata[examples[a].Observed] - strata[examples[b].Observed] })
	ranks, taken := make([]int, len(order)), 0
	for place, i := range order {
		if ranks[i] = held + place - taken; (place+1)*held/len(order) > taken {
			ranks[i] = taken
			taken++
		}
	}
	return ranks
}

// requestedPart is what a request names. After training on bags, the table may be left out; with
// one, the items are bare features or else have the columns that the bags had.
func (l *loader) requestedPart(req *InputRequest) partSpec {
	part := partSpec{items: l.itemsByKind(req.Items)}
	if req.Table != "" && (l.layout.Kinds[0].Bags == nil || !sameFile(req.Table, part.items[0].path.text)) {
		part.table = located{filepath.Clean(req.Table), "--table"}
	}
	for kind, layout := range l.layout.Kinds {
		if spec := &part.items[kind]; spec.path.text != "" && layout.Bags != nil && (part.table.text == "" || !l.isBare(*spec, layout)) {
			spec.bags = layout.Bags
		}
	}
	if part.table.text == "" && (!part.holdsBags() || len(part.items) > 1) {
		l.Addf("--table", "give the file of examples; only a file of bags, or a folder of images for abl predict, can do without")
		return partSpec{}
	}
	return part
}

// isBare reports whether a file holds a kind's features and nothing else.
func (l *loader) isBare(spec itemsSpec, kind KindLayout) bool {
	a := openArray(&Log{}, spec, l.layout.Ignore)
	if a == nil {
		return false
	}
	_ = a.file.Close()
	return a.shape == kind.Shape
}

func sameFile(path, other string) bool {
	a, err := os.Stat(path)
	b, otherErr := os.Stat(other)
	return err == nil && otherErr == nil && os.SameFile(a, b)
}
