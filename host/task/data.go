package task

import (
	"image"
	"slices"
)

// A dataSpec is the section "data".
type dataSpec struct {
	train    partSpec
	test     partSpec
	labelled []partSpec
	split    *split
	ignore   []string
	columns  Renaming
	sizes    []image.Point // for each kind, the size to scale images to; zero lets the data decide
}

// A partSpec is one of the sections labelled, train and test.
type partSpec struct {
	items   []itemsSpec // for each kind
	table   located
	truth   located
	concept located // whose classes the subfolders of the items are
}

// An itemsSpec names a folder of images or an array file. Its path is absent for a kind that a part lacks.
type itemsSpec struct {
	path   located
	member string      // the array in a .npz file
	header *bool       // whether a CSV file of features has one; nil lets the file decide
	bags   *BagColumns // nil unless the file has bags
}

// name tells apart the arrays of one file.
func (s itemsSpec) name() string {
	if s.member != "" {
		return s.path.text + ":" + s.member
	}
	return s.path.text
}

// A split sets aside a share of the training rows, or one fold of them, as the test set.
type split struct {
	position    string
	share       float64
	folds, fold int
	stratified  bool // each part gets its share of every target
}

func (r *specReader) readData(n *node) {
	data := &r.spec.data
	r.allow(n, dataKeys.names()...)
	train, test := r.require(n, "train", "{items: images/, table: train.csv}"), n.get("test")
	data.train = r.part(train, nil)
	data.test = r.part(test, &data.train)
	for _, labelled := range r.list(n.get("labelled")) {
		data.labelled = append(data.labelled, r.labelledPart(labelled))
	}
	if data.split = r.split(n.get("split")); data.split != nil {
		data.split.stratified = data.train.holdsBags()
	}
	switch {
	case data.split != nil && test != nil:
		r.Addf(data.split.position, "split takes the place of test, so keep one of them; with a split, truth goes under train")
	case data.split == nil && data.train.truth.text != "":
		r.Addf(data.train.truth.position, "truth under train scores a split; add data.split, or move it under test")
	}
	for _, kind := range r.spec.kinds {
		own := r.spec.root.get("kinds").get(kind.Name).get("size")
		data.sizes = append(data.sizes, r.size(firstPresent(own, n.get("size"))))
	}
}

func firstPresent(own, shared *node) *node {
	if own != nil {
		return own
	}
	return shared
}

// part takes any columns of bags that it leaves unsaid from the part that it is like, which may be nil.
func (r *specReader) part(n *node, like *partSpec) partSpec {
	r.allow(n, partKeys.names()...)
	part := partSpec{items: r.itemsByKind(r.require(n, "items", "images/")), truth: r.path(n.get("truth")), concept: r.folderConcept(n)}
	if like != nil && like.holdsBags() && n.get("table") == nil {
		part.inheritColumns(like.items[0])
	}
	r.tableOrBags(n, &part)
	return part
}

// labelledPart takes a lone path for a folder with a subfolder for each class.
func (r *specReader) labelledPart(n *node) partSpec {
	if n.form != mappingForm {
		if isNote(n.text) {
			r.Addf(n.position, "a table of labels needs its items too, as in {items: images/, table: %s}", n.text)
		}
		return partSpec{items: r.itemsByKind(n)}
	}
	r.allow(n, labelledKeys.names()...)
	return partSpec{items: r.itemsByKind(r.require(n, "items", "images/")), table: r.path(n.get("table")), concept: r.folderConcept(n)}
}

func (r *specReader) folderConcept(part *node) located {
	n := part.get("concept")
	if n == nil {
		return located{}
	}
	return located{r.text(n), n.position}
}

// notKinds returns those of the keys that are not also the name of a kind.
func (r *specReader) notKinds(keys ...string) []string {
	names := kindNames(r.spec.kinds)
	return slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(names, key) })
}

// itemsByKind reads a mapping from kinds to their items, or else the items that all kinds share.
func (r *specReader) itemsByKind(n *node) []itemsSpec {
	if n == nil {
		return nil
	}
	names := kindNames(r.spec.kinds)
	if n.form != mappingForm || (n.get("path") != nil && !slices.Contains(names, "path")) {
		return slices.Repeat([]itemsSpec{r.items(n)}, len(names))
	}
	r.allow(n, append(r.notKinds("path"), names...)...)
	byKind := make([]itemsSpec, len(names))
	for kind, name := range names {
		byKind[kind] = r.items(n.get(name))
	}
	return byKind
}

func (r *specReader) items(n *node) itemsSpec {
	if n == nil || n.form != mappingForm {
		spec := itemsSpec{path: r.path(n)}
		spec.path.text, spec.member = CutArray(spec.path.text)
		spec.bags = r.bagColumns(nil, spec.path)
		return spec
	}
	r.allow(n, itemsKeys.names()...)
	spec := itemsSpec{path: r.path(r.require(n, "path", "features.csv"))}
	spec.member, spec.bags = r.text(n.get("array")), r.bagColumns(n, spec.path)
	if header := n.get("header"); header != nil {
		spec.header = new(r.boolean(header))
	}
	return spec
}

func (r *specReader) split(n *node) *split {
	if n == nil {
		return nil
	}
	r.allow(n, splitKeys.names()...)
	test, folds, fold := n.get("test"), n.get("folds"), n.get("fold")
	s := &split{position: n.position}
	switch {
	case test != nil && folds == nil && fold == nil:
		s.share = r.number(test, 0, 1, 0)
	case test == nil && folds != nil:
		s.folds = r.integer(folds, 2, mostFolds, mostFolds)
		s.fold = r.integer(fold, 0, s.folds-1, 0)
	default:
		r.Addf(n.position, "split is either {test: 0.1} or {folds: 10, fold: 0}")
	}
	return s
}

const longestChosenSide = 2048

// size reads a side, or a height and a width.
func (r *specReader) size(n *node) image.Point {
	sides := r.list(n)
	if len(sides) == 0 {
		return image.Point{}
	}
	if len(sides) > 2 {
		r.Addf(n.position, "size is a side, such as 32, or a height and a width, such as [32, 48]")
	}
	return image.Point{
		Y: r.integer(sides[0], 2, longestChosenSide, 0),
		X: r.integer(sides[len(sides)-1], 2, longestChosenSide, 0),
	}
}

// readIgnored gathers the lists of ignored columns. Wherever one is written, it holds for every table.
func (r *specReader) readIgnored(root *node) {
	data := root.get("data")
	for _, n := range append([]*node{root, data, data.get("train"), data.get("test")}, r.list(data.get("labelled"))...) {
		for _, column := range r.scalars(n.get("ignore")) {
			if !slices.Contains(r.spec.data.ignore, column.text) {
				r.spec.data.ignore = append(r.spec.data.ignore, column.text)
			}
		}
	}
}
