package witness

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A Rival is another program for the same concepts and targets.
type Rival struct {
	Sources []sdk.Source
	// Classes gives the rival's term for each class that it calls otherwise. It applies to
	// labels, and to the arguments of targets, but not to terms inside those.
	Classes map[string]string
}

// Differ returns a case that breaks the constraints of just one of two programs, or that meets
// those of both and gets different targets from them. It returns nil if there is none.
func Differ(ctx context.Context, abducer sdk.Abducer, knowledge *sdk.Knowledge, rival Rival, shapes []*sdk.Shape) (*sdk.Case, error) {
	joined, err := join(knowledge, rival, shapes)
	if err != nil {
		return nil, err
	}
	return Find(ctx, abducer, joined, differ, shapes)
}

const differ = "_differ"

// A side is a name space, which keeps the predicates of one program apart from all others.
type side string

const (
	given  side = "" // the labels and the context
	ours   side = "_ours"
	theirs side = "_theirs"
	said   side = "_said" // our targets, with the rival's classes
)

// name makes a classically negated predicate a plain one, so that a clash is no constraint on the other side.
func (s side) name(predicate string) string {
	if s == given {
		return predicate
	}
	if positive, negated := strings.CutPrefix(predicate, "-"); negated {
		return string(s) + "Not_" + positive
	}
	return string(s) + "_" + predicate
}

// violated is the atom that the side's constraints derive.
func (s side) violated() string { return string(s) + "Violated" }

// atom applies the side's predicate to the variables X0, X1, and so on.
func (s side) atom(predicate sdk.Predicate) logic.Atom {
	args := make([]logic.Term, predicate.Arity)
	for i := range args {
		args[i] = logic.Variable(fmt.Sprint("X", i))
	}
	return logic.NewAtom(s.name(predicate.Name), args...)
}

// A joint is two programs side by side, as text.
type joint struct{ strings.Builder }

func (j *joint) addf(format string, args ...any) { fmt.Fprintf(j, format+"\n", args...) }

func join(knowledge *sdk.Knowledge, rival Rival, shapes []*sdk.Shape) (*sdk.Knowledge, error) {
	facts, err := contextPredicates(shapes)
	if err != nil {
		return nil, err
	}
	var j joint
	if err := j.addProgram(ours, knowledge.Sources, facts); err != nil {
		return nil, err
	}
	if err := j.addProgram(theirs, rival.Sources, facts); err != nil {
		return nil, err
	}
	for _, class := range slices.Sorted(maps.Keys(rival.Classes)) {
		j.addf("_called(%s,%s). _renamed(%[1]s).", class, rival.Classes[class])
	}
	j.addLabels(knowledge.Concepts)
	j.addComparison(knowledge.Targets)
	joined := *knowledge
	joined.Sources = []sdk.Source{{Name: "both programs", Text: j.String()}}
	joined.Targets = []sdk.Predicate{{Name: differ}}
	return &joined, nil
}

// contextPredicates lists the predicates of the facts that the shapes give.
func contextPredicates(shapes []*sdk.Shape) ([]sdk.Predicate, error) {
	predicates := []sdk.Predicate{task.ItemPredicate}
	for _, shape := range shapes {
		facts, err := logic.Parse("context", shape.Context)
		if err != nil {
			return nil, err
		}
		predicates = appendHeads(predicates, facts.Rules)
	}
	return predicates, nil
}

func appendHeads(predicates []sdk.Predicate, rules []logic.Rule) []sdk.Predicate {
	for _, rule := range rules {
		if rule.Head != nil && !slices.Contains(predicates, rule.Head.Predicate()) {
			predicates = append(predicates, rule.Head.Predicate())
		}
	}
	return predicates
}

func (j *joint) addProgram(s side, sources []sdk.Source, facts []sdk.Predicate) error {
	rules, err := logic.ParseRules(sources...)
	if err != nil {
		return err
	}
	for _, rule := range rules {
		rule = rule.MapAtoms(func(a logic.Atom) logic.Atom { return logic.NewAtom(s.name(a.Predicate().Name), a.Args...) })
		if rule.Head == nil {
			rule.Head = &logic.Atom{Name: s.violated()}
		}
		j.addf("%s", rule)
	}
	for _, predicate := range facts {
		j.addf("%s :- %s.", s.atom(predicate), given.atom(predicate))
	}
	for _, predicate := range appendHeads(slices.Clone(facts), rules) {
		if name, negated := strings.CutPrefix(predicate.Name, "-"); negated {
			j.addf("%s :- %s, %s.", s.violated(), s.atom(predicate), s.atom(sdk.Predicate{Name: name, Arity: predicate.Arity}))
		}
	}
	return nil
}

// addLabels hands the labels to each side in its own terms. Renaming the classes inside a
// program instead would change what its arithmetic and comparisons mean.
func (j *joint) addLabels(concepts []sdk.Concept) {
	labels := []sdk.Predicate{task.ClassPredicate}
	for _, concept := range concepts {
		labels = append(labels, task.ConceptPredicate(concept))
	}
	for _, label := range labels {
		j.addf("%s :- %s.", ours.atom(label), given.atom(label))
		j.addTranslation(label, 1, given, theirs)
	}
}

// addTranslation copies a predicate to another side, and gives the rival's terms to the
// arguments from first on, one argument at a time.
func (j *joint) addTranslation(predicate sdk.Predicate, first int, from, to side) {
	for i := first; i < predicate.Arity; i++ {
		step := side(fmt.Sprint(to, i))
		renamed := step.atom(predicate)
		renamed.Args[i] = logic.Variable("Y")
		j.addf("%s :- %s, _called(X%d,Y).", renamed, from.atom(predicate), i)
		j.addf("%s :- %s, not _renamed(X%d).", step.atom(predicate), from.atom(predicate), i)
		from = step
	}
	j.addf("%s :- %s.", to.atom(predicate), from.atom(predicate))
}

func (j *joint) addComparison(targets []sdk.Predicate) {
	j.addf("%s :- %s, not %s. %[1]s :- %[3]s, not %[2]s.", differ, ours.violated(), theirs.violated())
	for _, target := range targets {
		j.addTranslation(target, 0, ours, said)
		j.addf("%s :- %s, not %s, not %s.", differ, said.atom(target), theirs.atom(target), ours.violated())
		j.addf("%s :- %s, not %s, not %s.", differ, theirs.atom(target), said.atom(target), ours.violated())
	}
}
