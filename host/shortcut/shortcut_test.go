package shortcut_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/host/shortcut"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A sketch is a task with one kind of item, whose rows come from random labellings.
type sketch struct {
	rules, targets string
	concepts       []sdk.Concept
	slots          int
	labelled       [][]int32
	frequencies    [][]float64
	keep           func(targets []string) bool // which rows to keep; nil for all
	apart          bool                        // each row observes one target
}

func numbered(name string, count int) []sdk.Concept {
	concept := sdk.Concept{Name: name}
	for class := range count {
		concept.Classes = append(concept.Classes, strconv.Itoa(class))
	}
	return []sdk.Concept{concept}
}

func yesOrNo(names ...string) (concepts []sdk.Concept) {
	for _, name := range names {
		concepts = append(concepts, sdk.Concept{Name: name})
	}
	return concepts
}

// sampler explains an example by trying random labellings, so that it copes with long ones.
type sampler struct {
	exhaustive.Abducer
	random *rand.Rand
	items  int // that it was shown
}

func (s *sampler) Deduce(ctx context.Context, req *sdk.DeduceRequest) (*sdk.DeduceResponse, error) {
	for _, c := range req.Cases {
		s.items += len(c.Shape.Slots)
	}
	return s.Abducer.Deduce(ctx, req)
}

// draw favours the first class by a random amount, so that rare outcomes occur.
func (s *sampler) draw(knowledge *sdk.Knowledge, shape *sdk.Shape, count int) []sdk.Case {
	cases := make([]sdk.Case, count)
	for i := range cases {
		cases[i].Shape = shape
		zero := []float64{0, 0, 0.5, 1}[i%4]
		for range shape.Slots {
			for _, concept := range knowledge.Concepts {
				class := s.random.IntN(concept.Width())
				if s.random.Float64() < zero && len(shape.Slots) > 5 {
					class = 0
				}
				cases[i].Labels = append(cases[i].Labels, int32(class))
			}
		}
	}
	return cases
}

func (s *sampler) Abduce(ctx context.Context, req *sdk.AbduceRequest) (*sdk.AbduceResponse, error) {
	response := &sdk.AbduceResponse{Results: make([]sdk.Abduced, len(req.Examples))}
	for i, example := range req.Examples {
		cases := s.draw(req.Knowledge, example.Shape, max(4, 1000/len(example.Shape.Slots)))
		deduced, err := s.Abducer.Deduce(ctx, &sdk.DeduceRequest{Knowledge: req.Knowledge, Cases: cases})
		if err != nil {
			return nil, err
		}
		explains := func(c sdk.Conclusion) bool { return !c.Violated && slices.Equal(c.Targets, example.Observed.True) }
		if found := slices.IndexFunc(deduced.Conclusions, explains); found >= 0 {
			response.Results[i].Best = []sdk.Explanation{{Labels: cases[found].Labels}}
		}
	}
	return response, nil
}

func (k sketch) problem(t *testing.T, reasoner *sampler) *task.Problem {
	t.Helper()
	p := &task.Problem{Frequencies: k.frequencies, Kinds: make([]task.Kind, 1)}
	p.Knowledge = sdk.Knowledge{Dialect: sdk.ASP, Sources: []sdk.Source{{Name: "rules.lp", Text: k.rules}}, Concepts: k.concepts}
	for text := range strings.FieldsSeq(k.targets) {
		target, _ := task.ParsePredicate(text)
		p.Knowledge.Targets = append(p.Knowledge.Targets, target)
	}
	kind, shape := &p.Kinds[0], &sdk.Shape{}
	for concept := range k.concepts {
		kind.Concepts = append(kind.Concepts, concept)
	}
	for slot := range k.slots {
		shape.Slots = append(shape.Slots, sdk.Slot{Name: strconv.Itoa(slot + 1), Concepts: kind.Concepts})
	}
	deduced, err := reasoner.Abducer.Deduce(t.Context(), &sdk.DeduceRequest{Knowledge: &p.Knowledge, Cases: reasoner.draw(&p.Knowledge, shape, 8+1000/k.slots)})
	if err != nil {
		t.Fatal(err)
	}
	shared := map[string]*sdk.Observation{}
	for row, conclusion := range deduced.Conclusions {
		if conclusion.Violated || k.keep != nil && !k.keep(conclusion.Targets) {
			continue
		}
		observed := k.observe(p.Knowledge.Targets, conclusion.Targets, row)
		if key := fmt.Sprint(observed); shared[key] == nil {
			shared[key] = observed
		}
		example := task.Example{Shape: shape, Observed: shared[fmt.Sprint(observed)], Weight: 1}
		for range k.slots {
			example.Items = append(example.Items, task.Item{Row: int32(len(kind.Origins))})
			kind.Origins = append(kind.Origins, task.Origin{File: fmt.Sprint(len(kind.Origins), observed.True)})
		}
		p.Train = append(p.Train, example)
	}
	for _, classes := range k.labelled {
		kind.Labelled = append(kind.Labelled, task.Labelled{Row: -1, Classes: classes})
	}
	return p
}

func (k sketch) observe(targets []sdk.Predicate, holding []string, row int) *sdk.Observation {
	if !k.apart {
		return &sdk.Observation{Predicates: targets, True: holding}
	}
	target := targets[row%len(targets)]
	others := func(text string) bool {
		atom, _ := logic.ParseAtom(text)
		return atom.Predicate() != target
	}
	return &sdk.Observation{Predicates: []sdk.Predicate{target}, True: slices.DeleteFunc(holding, others)}
}

func (k sketch) find(t *testing.T) *shortcut.Finding {
	t.Helper()
	reasoner := &sampler{random: rand.New(rand.NewPCG(5, 6))}
	finding, err := shortcut.Find(t.Context(), k.problem(t, reasoner), reasoner)
	if err != nil {
		t.Fatal(err)
	}
	if reasoner.items > 700_000 {
		t.Errorf("the reasoner was shown %d items", reasoner.items)
	}
	return finding
}

func (k sketch) with(change func(*sketch)) sketch {
	change(&k)
	return k
}

func (k sketch) knowing(labelled ...[]int32) sketch {
	return k.with(func(k *sketch) { k.labelled = labelled })
}

func (k sketch) asOften(shares ...[]float64) sketch {
	return k.with(func(k *sketch) { k.frequencies = shares })
}

func (k sketch) long(slots int) sketch { return k.with(func(k *sketch) { k.slots = slots }) }

func each(classes ...int32) (labelled [][]int32) {
	for _, class := range classes {
		labelled = append(labelled, []int32{class})
	}
	return labelled
}

const total = "total(S) :- S = #sum{D,I : d(I,D)}. "

func modulo(classes, n int) sketch {
	return sketch{rules: total + fmt.Sprintf(`rest(S\%d) :- total(S).`, n), targets: "rest/1", concepts: numbered("d", classes), slots: 2}
}

var (
	sum         = sketch{rules: total, targets: "total/1", concepts: numbered("d", 10), slots: 2}
	order       = sketch{rules: "less :- d(1,A), d(2,B), A < B.", targets: "less/0", concepts: numbered("d", 10), slots: 2}
	same        = sketch{rules: "same :- d(1,A), d(2,A).", targets: "same/0", concepts: numbered("d", 10), slots: 2}
	xor         = sketch{rules: "odd :- p(1), not p(2). odd :- p(2), not p(1).", targets: "odd/0", concepts: yesOrNo("p"), slots: 2}
	bag         = sketch{rules: "some :- p(_).", targets: "some/0", concepts: yesOrNo("p"), slots: 1000}
	conjunction = sketch{rules: "all :- p(X), q(X), not r(X).", targets: "all/0", concepts: yesOrNo("p", "q", "r"), slots: 1}
	pair        = sketch{rules: "all :- p(X), q(X).", targets: "all/0", concepts: yesOrNo("p", "q"), slots: 1}
	twoModuli   = sketch{rules: total + `two(S\2) :- total(S). three(S\3) :- total(S).`, targets: "two/1 three/1", concepts: numbered("d", 3), slots: 2}
)

func TestSilentWhereIdentified(t *testing.T) {
	const unknown = task.Unlabelled
	for name, k := range map[string]sketch{
		"sum": sum, "long sum": sum.long(200), "order": order, "bag": bag, "odd modulus": modulo(7, 7),
		"three in order":      {rules: "up :- d(1,A), d(2,B), d(3,C), A < B, B < C.", targets: "up/0", concepts: numbered("d", 10), slots: 3},
		"product":             {rules: "is(A*B) :- d(1,A), d(2,B).", targets: "is/1", concepts: numbered("d", 10), slots: 2},
		"greatest":            {rules: "is(M) :- M = #max{D : d(_,D)}.", targets: "is/1", concepts: numbered("d", 4), slots: 2},
		"xor of three":        modulo(2, 2).long(3),
		"xor with a label":    xor.knowing([]int32{1}),
		"xor of a rare class": xor.asOften([]float64{0.7, 0.3}),
		"modulo with a label": modulo(10, 10).knowing([]int32{3}),
		"parity, labelled":    modulo(4, 2).knowing(each(0, 1, 2, 3)...),
		"parity, skewed":      modulo(4, 2).asOften([]float64{0.1, 0.2, 0.3, 0.4}),
		"two targets":         twoModuli,
		"two targets apart":   twoModuli.with(func(k *sketch) { k.apart = true }),
		"targets of one name": {rules: total + `is(S\2) :- total(S). is(S\3,0) :- total(S).`, targets: "is/1 is/2", concepts: numbered("d", 3), slots: 2, apart: true},
		"near misses":         conjunction.knowing([]int32{1, 1, 0}, []int32{0, 1, 0}, []int32{1, 0, 0}, []int32{1, 1, 1}),
		"concepts one by one": pair.knowing([]int32{0, unknown}, []int32{1, unknown}, []int32{unknown, 0}, []int32{unknown, 1}),
		"unequal frequencies": pair.asOften([]float64{0.3, 0.7}, []float64{0.6, 0.4}),
		"a constraint":        pair.with(func(k *sketch) { k.rules += " :- p(X), not q(X). :- q(X), not p(X)." }),
	} {
		if finding := k.find(t); finding != nil {
			t.Errorf("%s: %s", name, finding.Message)
		}
	}
}

func TestFindsShortcuts(t *testing.T) {
	const unknown, digits = task.Unlabelled, "{d [0 1 2 3 4 5 6 7 8 9]}"
	half := []float64{0.5, 0.5}
	for name, c := range map[string]struct {
		sketch
		count        float64
		accuracy     shortcut.Accuracy
		unidentified string
	}{
		"xor":                {xor, 2, shortcut.Exact, "{p []}"},
		"balanced xor":       {xor.asOften(half), 2, shortcut.Exact, "{p []}"},
		"modulo":             {modulo(10, 10), 2, shortcut.Exact, digits},
		"modulo of four":     {modulo(6, 6).long(4), 2, shortcut.Exact, "{d [0 1 2 3 4 5]}"},
		"long modulo":        {modulo(5, 5).long(200), 5, shortcut.Estimate, "{d [0 1 2 3 4]}"},
		"parity":             {modulo(10, 2), 2 * math.Pow(5, 10), shortcut.Exact, digits},
		"uniform parity":     {modulo(10, 2).asOften(slices.Repeat([]float64{0.1}, 10)), 2 * 120 * 120, shortcut.Exact, digits},
		"parity, part known": {modulo(10, 2).knowing(each(0, 1, 2, 3, 4, 5, 6)...), 125, shortcut.Exact, "{d [7 8 9]}"},
		"equality":           {same, 3628800, shortcut.Exact, digits},
		"conjunction":        {conjunction, math.Pow(7, 7), shortcut.Exact, "{p []} {q []} {r []}"},
		"only the extremes":  {pair.knowing([]int32{1, 1}, []int32{0, 0}), 9, shortcut.Exact, "{p []} {q []}"},
		"one concept known":  {pair.knowing([]int32{1, unknown}, []int32{0, unknown}), 4, shortcut.Exact, "{q []}"},
		"equal frequencies":  {pair.asOften([]float64{0.3, 0.7}, []float64{0.3, 0.7}), 2, shortcut.Exact, "{p []} {q []}"},
		"an unread concept":  {pair.with(func(k *sketch) { k.rules = "all :- p(_)." }), 16, shortcut.Exact, "{q []}"},
		"only positive bags": {bag.long(3).with(func(k *sketch) { k.keep = func(t []string) bool { return len(t) > 0 } }), 2, shortcut.Exact, "{p []}"},
		"a bag of classes":   {sketch{rules: "some :- d(_,3).", targets: "some/0", concepts: numbered("d", 4), slots: 1000}, 27, shortcut.Estimate, "{d [0 1 2]}"},
	} {
		f := c.find(t)
		if f == nil {
			t.Errorf("%s: silent", name)
		} else if f.Relabellings != c.count || f.Count != c.accuracy || fmt.Sprint(f.Unidentified) != "["+c.unidentified+"]" || f.CutShort != (c.accuracy != shortcut.Exact) {
			t.Errorf("%s: got %+v", name, f)
		}
	}
}

// No pattern of two or three states makes five items all differ, so only the witnesses show that classes cannot merge.
func TestSamplingRefutesWhatTablesMiss(t *testing.T) {
	k := sketch{rules: "twice :- d(I,D), d(J,D), I < J. fine :- not twice.", targets: "fine/0", concepts: numbered("d", 7), slots: 5}
	f := k.find(t)
	if !f.Found() || f.Count != shortcut.AtLeast || f.Relabellings > 5040 || strings.Count(f.Example, " as ") < 2 || !strings.Contains(f.Message, "cut short") {
		t.Errorf("got %+v", f)
	}
}

func TestManyConcepts(t *testing.T) {
	k := sketch{rules: "all :- c0(X), c1(X), not c2(X).", targets: "all/0", slots: 1}
	for i := range 40 {
		k.concepts = append(k.concepts, sdk.Concept{Name: fmt.Sprint("c", i)})
	}
	if f := k.find(t); !f.Affects("c0") || !f.Affects("c39") || f.Count != shortcut.AtLeast || !f.CutShort {
		t.Errorf("got %+v", f)
	}
}

func TestManyEqualFrequencies(t *testing.T) {
	k := sketch{rules: "any :- c1(X), c4(X). any :- c0(X), not c2(X), c3(X), c1(X).", targets: "any/0", concepts: yesOrNo("c0", "c1", "c2", "c3", "c4"), slots: 1}
	f := k.asOften(slices.Repeat([][]float64{{0.7, 0.3}}, 5)...).find(t)
	if fmt.Sprint(f.Unidentified) != "[{c0 []} {c3 []}]" {
		t.Errorf("only two concepts can change places: %+v", f)
	}
}

func TestAdvice(t *testing.T) {
	f := conjunction.find(t)
	if !strings.Contains(f.Example, "every output could just follow the target") || len(f.Items) == 0 ||
		slices.ContainsFunc(f.Items, func(item string) bool { return strings.Contains(item, "all") }) {
		t.Errorf("a positive row tells its item's labels already: %+v", f)
	}
	if f := modulo(10, 2).knowing(each(0, 1, 2, 3, 4, 5, 6, 9)...).find(t); !strings.Contains(f.Message, "each of d 7 and d 8\n") {
		t.Error(f.Message)
	}
	if f := pair.knowing([]int32{1, 1}, []int32{0, 1}).find(t); !strings.Contains(f.Message, "so far lack not q\n") {
		t.Error(f.Message)
	}
	if f := modulo(10, 10).find(t); !strings.Contains(f.Message, "items that show d 0\n") {
		t.Error(f.Message)
	}
}

// TestAgreesWithBruteForce tries every relabelling on random relations.
func TestAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 60 {
		classes, slots := 2+random.IntN(3), 1+random.IntN(3)
		k := sketch{targets: "is/1", concepts: numbered("d", classes), slots: slots}
		shape := &sdk.Shape{Slots: slices.Repeat([]sdk.Slot{{Concepts: []int{0}}}, slots)}
		cases, values, density := exhaustive.Cases(k.concepts, shape), map[string]bool{}, random.Float64()
		for _, c := range cases {
			values[fmt.Sprint(c.Labels)] = random.Float64() < density*density
			k.rules += fmt.Sprintf("is(%v) :- #true", values[fmt.Sprint(c.Labels)])
			for slot, class := range c.Labels {
				k.rules += fmt.Sprintf(", d(%d,%d)", slot+1, class)
			}
			k.rules += ".\n"
		}
		want := 0.0
		for _, r := range exhaustive.Cases(k.concepts, &sdk.Shape{Slots: slices.Repeat(shape.Slots[:1], classes)}) {
			changes := func(c sdk.Case) bool {
				read := slices.Clone(c.Labels)
				for i, class := range read {
					read[i] = r.Labels[class]
				}
				return values[fmt.Sprint(read)] != values[fmt.Sprint(c.Labels)]
			}
			if !slices.ContainsFunc(cases, changes) {
				want++
			}
		}
		if f := k.find(t); f == nil && want != 1 || f != nil && (f.Relabellings != want || f.Count != shortcut.Exact) {
			t.Fatalf("want %v, got %+v for\n%s", want, f, k.rules)
		}
	}
}
