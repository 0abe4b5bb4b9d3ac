package task

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

const manyItems = 100_000

// Load reads the rules and the data. It writes the items into scratch, an existing folder that
// must last as long as they are used. The seed draws the split, if the task has one.
func (s *Spec) Load(ctx context.Context, scratch string, seed uint64) (*Task, error) {
	frequencies, err := s.readFrequencies()
	if err != nil {
		return nil, err
	}
	t := &Task{
		Spec:    s,
		Problem: &Problem{New: s.new, Exclusive: s.exclusive, Frequencies: frequencies, Loop: s.Loop, Rules: s.Rules, Select: s.Select},
		Key:     &Key{},
		Layout:  &Layout{Format: layoutFormat, Kinds: slices.Clone(s.kinds), Ignore: s.data.ignore, Columns: s.data.columns},
	}
	l := newLoader(t.Layout)
	defer l.close()
	l.needsTargets, l.define, l.definition = true, s.Define, s.Definition
	l.interrupted = ctx.Done()
	l.readPrograms(t)
	if err := l.readData(ctx, t, scratch, seed); err != nil {
		return nil, err
	}
	if err := l.err(); err != nil {
		return nil, err
	}
	t.tables = l.digest.Sum(nil)
	if len(l.catalogue.entries) > manyItems {
		// Else the heap grows to twice what reading needed, before that is found to be garbage.
		l.catalogue.entries = nil
		runtime.GC()
	}
	return t, nil
}

func (l *loader) readPrograms(t *Task) {
	s := t.Spec
	l.knowledge = &t.Problem.Knowledge
	*l.knowledge = sdk.Knowledge{Concepts: slices.Clone(s.concepts), Targets: s.targets}
	l.knowledge.Sources, l.knowledge.Dialect = readKnowledge(&l.Log, s.knowledge, s.Abduction.Plugin)
	if s.Definition != nil {
		l.knowledge.Sources = slices.Insert(l.knowledge.Sources, 0, s.Definition.source())
	}
	if s.earlier != nil && !l.knowledge.Opaque() {
		l.inheritRules(s)
	}
	if s.bias.text != "" {
		t.Problem.Bias = &sdk.Source{Name: s.bias.text, Text: readRules(&l.Log, s.bias)}
	}
	l.vocabulary = newVocabulary(s.concepts, t.Problem.sources())
	if s.reference.text != "" {
		sources, _ := readKnowledge(&l.Log, []located{s.reference}, s.Abduction.Plugin)
		t.Key.Reference = &sources[0]
	}
}

// sources lists the rules and the bias.
func (p *Problem) sources() []sdk.Source {
	if p.Bias == nil {
		return p.Knowledge.Sources
	}
	return slices.Concat(p.Knowledge.Sources, []sdk.Source{*p.Bias})
}

func (l *loader) readData(ctx context.Context, t *Task, scratch string, seed uint64) error {
	data := &t.Spec.data
	l.readExampleTables(t, seed)
	given := l.newLabeller(make([]int, len(l.knowledge.Concepts)))
	for _, part := range data.labelled {
		given.read(part, part.table)
	}
	for _, concept := range l.knowledge.Concepts {
		t.Key.Unnamed = append(t.Key.Unnamed, len(t.Spec.Inherited().unnamed(concept.Name)))
	}
	truth := l.newLabeller(t.Key.Unnamed)
	truth.unlisted = make([][]string, len(l.knowledge.Concepts))
	for _, part := range []partSpec{data.train, data.test} {
		if part.truth.text != "" {
			truth.read(part, part.truth)
		}
	}
	given.index, truth.index = nil, nil // their memory is needed
	hasTruth := func() bool {
		return slices.ContainsFunc(truth.labelled, func(labels []Labelled) bool { return len(labels) > 0 })
	}
	learning, testing := newCollections(l.layout.Kinds), newCollections(l.layout.Kinds)
	learning.add(t.Problem.Train, given.labelled)
	testing.add(t.Key.Test, nil)
	for kind, c := range learning {
		c.size = data.sizes[kind]
		truth.labelled[kind] = withoutTraining(truth.labelled[kind], c, testing[kind], len(l.catalogue.entries))
		if len(c.uses) == 0 && len(l.findings) == 0 {
			l.Addf(t.Spec.Position("kinds", c.kind.Name), "no training row has an item of the kind %s", c.kind.Name)
		}
	}
	if path := cmp.Or(data.train.truth, data.test.truth); path.text != "" && !hasTruth() && len(l.findings) == 0 {
		l.Addf(path.position, "%s gives the class of no test item, and items that only training has are not scored; "+
			"add the classes of test items, or remove truth", path.text)
	}
	testing.add(nil, truth.labelled)
	if err := l.catalogue.store(ctx, scratch, slices.Concat(learning, testing)); err != nil {
		return err
	}
	t.Problem.Kinds, t.Key.Kinds, t.Key.Unlisted = learning.kinds(given.labelled), testing.kinds(truth.labelled), truth.unlisted
	return nil
}

func (l *loader) readExampleTables(t *Task, seed uint64) {
	data := &t.Spec.data
	train := l.readPart(data.train)
	t.Problem.Train, t.Tables = train.examples, []Table{train.Table}
	for _, slot := range train.Slots {
		l.layout.Slots = append(l.layout.Slots, slot.Name)
	}
	for kind, items := range data.train.items {
		l.layout.Kinds[kind].Header, l.layout.Kinds[kind].Bags = items.header, items.bags
	}
	if data.test.items != nil {
		test := l.readPart(data.test)
		t.Key.Test, t.Tables = test.examples, append(t.Tables, test.Table)
	}
	if len(train.examples) == 0 {
		return
	}
	if data.split != nil {
		t.Problem.Train, t.Key.Test = data.split.draw(train.examples, seed)
		if len(t.Problem.Train) == 0 || len(t.Key.Test) == 0 {
			l.Addf(data.split.position, "the split leaves %d rows to train on and %d to test, but each needs at least one",
				len(t.Problem.Train), len(t.Key.Test))
		}
	}
	if !slices.ContainsFunc(train.examples, func(example Example) bool { return example.Weight != 0 }) {
		l.Addf(train.Origin, "no row has a weight above 0")
	}
}

// draw divides the examples at random, and keeps their order within each part.
func (s *split) draw(examples []Example, seed uint64) (train, test []Example) {
	const stream = 0x73706c6974 // keeps the draw apart from others that use the seed
	held := int(math.Round(s.share * float64(len(examples))))
	ranks := rand.New(rand.NewPCG(seed, stream)).Perm(len(examples))
	if s.stratified {
		ranks = stratify(ranks, examples, held)
	}
	for i, rank := range ranks {
		if rank < held || (s.folds > 0 && rank%s.folds == s.fold) {
			test = append(test, examples[i])
		} else {
			train = append(train, examples[i])
		}
	}
	return train, test
}

// withoutTraining drops the true labels of items that only training has, as those would flatter the score.
func withoutTraining(truth []Labelled, learning, testing *collection, count int) []Labelled {
	if len(truth) == 0 {
		return nil
	}
	trainedOnly := make([]bool, count)
	for _, id := range learning.uses {
		trainedOnly[*id] = true
	}
	for _, id := range testing.uses {
		trainedOnly[*id] = false
	}
	return slices.DeleteFunc(truth, func(label Labelled) bool { return trainedOnly[label.Row] })
}

// Digest identifies the content of the task: its settings, rules, bias, tables and the items that they name.
// It stays the same when the folder moves. Take it before Recall, whose items are not the task's.
func (t *Task) Digest() (string, error) {
	texts := []any{t.Spec.Settings(), t.tables}
	for _, source := range t.Problem.sources() {
		texts = append(texts, source.Text)
	}
	if t.Key.Reference != nil {
		texts = append(texts, t.Key.Reference.Text)
	}
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode(append(texts, t.Layout)); err != nil {
		return "", err
	}
	if err := t.Spec.Define.copyExamples(digest); err != nil {
		return "", mistake.Mark(err)
	}
	for _, kind := range slices.Concat(t.Problem.Kinds, t.Key.Kinds) {
		if kind.Items.Count > 0 {
			if err := copyFile(digest, kind.Items.Path); err != nil {
				return "", err
			}
		}
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = io.Copy(to, file)
	return err
}
