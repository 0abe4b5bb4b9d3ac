package reduce

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/vectors"
)

// expected marks, in a context, the atoms that may hold of a target which has arguments.
const expected = "abl_expected"

// unexpected is the atom that holds when any other atom of the nth target does.
func unexpected(n int) string { return fmt.Sprint("abl_unexpected_", n) }

// addEvidence takes each example's most probable labels for its context, and merges equal examples.
func (t *task) addEvidence(ctx context.Context) error {
	var shapes []*sdk.Shape
	for _, e := range t.Evidence {
		shapes = append(shapes, e.Shape)
	}
	knowledge := *t.Knowledge
	knowledge.Sources = t.sources
	given, err := ground.New(ctx, &knowledge, ground.Options{Shapes: slices.Compact(shapes)})
	if err != nil {
		return err
	}
	t.addSource("the classes and targets", interfaceRules(&knowledge))
	places := map[string]int{}
	for i := range t.Evidence {
		e, err := t.crisp(ctx, given, &t.Evidence[i])
		if err != nil {
			return err
		}
		key := fmt.Sprint(e.Context, e.Inclusions, e.Exclusions)
		if place, merged := places[key]; merged {
			t.examples[place].nats += e.nats
		} else if e.nats > 0 {
			places[key], t.examples = len(t.examples), append(t.examples, e)
		}
	}
	return nil
}

func interfaceRules(knowledge *sdk.Knowledge) (rules []string) {
	for _, concept := range knowledge.Concepts {
		for _, class := range concept.Classes {
			rules = append(rules, fmt.Sprintf("class(%s,%s).", concept.Name, class))
		}
	}
	for n, target := range knowledge.Targets {
		if atom := logic.NewAtom(target.Name, variables(target.Arity)...); target.Arity > 0 {
			rules = append(rules, fmt.Sprintf("%s :- %s, not %s(%[2]s).", unexpected(n), atom, expected))
		}
	}
	return rules
}

// crisp gives no weight to an example whose labels break a constraint, for it was misread.
func (t *task) crisp(ctx context.Context, given *ground.Program, e *sdk.Evidence) (example, error) {
	widths, err := given.Widths(e.Shape)
	if err != nil {
		return example{}, err
	}
	labels, confidence, err := mostProbable(widths, e.Beliefs)
	if err != nil {
		return example{}, err
	}
	settled, err := given.Settle(ctx, e.Shape, labels)
	if err != nil {
		return example{}, err
	}
	read, answer := sdk.Case{Shape: e.Shape, Labels: labels}, settled.Conclude()
	if answer.Violated {
		return example{}, nil
	}
	if t.Preserve && !hasFound(t.Knowledge.Concepts, read) {
		kept, err := t.observe(read, &sdk.Observation{Predicates: t.Knowledge.Targets, True: answer.Targets}, nil)
		return example{kept, hard}, err
	}
	crisp, err := t.observe(read, e.Observed, answer.Targets)
	// Labels that are misread give the observation its chance, as a wrong target does.
	doubt := 1 - (1-t.Noise)*confidence
	missed := math.Log(doubt) + e.LogChance
	if t.Abstains && len(answer.Targets) == 0 && len(crisp.Inclusions) > 0 {
		missed = e.LogChance
	}
	return example{crisp, e.Weight * (e.LogFit(0, doubt) - missed)}, err
}

// mostProbable returns the likeliest labels, and the probability that all of them are right.
func mostProbable(widths []int, beliefs []float32) (labels []int32, confidence float64, err error) {
	confidence = 1
	for _, width := range widths {
		row := slices.Repeat([]float64{1}, width)
		if beliefs != nil {
			if len(beliefs) < width {
				return nil, 0, fmt.Errorf("an example has too few beliefs for labels of %v values", widths)
			}
			for i := range row {
				row[i] = float64(beliefs[i])
			}
			beliefs = beliefs[width:]
		}
		labels, confidence = append(labels, int32(floats.MaxIdx(row))), confidence*floats.Max(row)/vectors.Sum(row)
	}
	return labels, confidence, nil
}

func hasFound(concepts []sdk.Concept, read sdk.Case) bool {
	labels := read.Labels
	for _, slot := range read.Shape.Slots {
		for i, index := range slot.Concepts {
			if c := concepts[index]; int(labels[i]) >= c.Width()-c.Found {
				return true
			}
		}
		labels = labels[len(slot.Concepts):]
	}
	return false
}

// observe says that just the observed atoms hold. In an exclusive task it speaks only of what can
// be learned, and lets the old targets hold beside a new one, which will suppress them.
func (t *task) observe(read sdk.Case, observed *sdk.Observation, old []string) (e sdk.CrispExample, err error) {
	if observed == nil {
		observed = &sdk.Observation{}
	}
	allowed := slices.Clip(observed.True)
	for _, text := range observed.True {
		atom, err := logic.ParseAtom(text)
		if err != nil {
			return e, err
		}
		if !t.Exclusive || t.dependent(atom.Predicate()) {
			e.Inclusions = append(e.Inclusions, text)
		}
		if t.Exclusive && slices.Contains(t.declared.Defines(), atom.Predicate()) {
			allowed = append(allowed, old...)
		}
	}
	facts := read.Atoms(t.Knowledge.Concepts)
	for n, target := range t.Knowledge.Targets {
		switch {
		case !slices.Contains(observed.Predicates, target) || t.Exclusive && !t.dependent(target):
		case target.Arity > 0:
			e.Exclusions = append(e.Exclusions, unexpected(n))
		case !slices.Contains(allowed, target.Name):
			e.Exclusions = append(e.Exclusions, target.Name)
		}
	}
	for _, text := range allowed {
		if strings.HasSuffix(text, ")") {
			facts = append(facts, expected+"("+text+")")
		}
	}
	e.Context = contextOf(read.Shape, facts)
	return e, nil
}

func contextOf(shape *sdk.Shape, atoms []string) string {
	var text strings.Builder
	for _, slot := range shape.Slots {
		fmt.Fprintf(&text, "item(%s). ", slot.Name)
	}
	for _, atom := range atoms {
		text.WriteString(atom + ". ")
	}
	return text.String() + shape.Context
}
