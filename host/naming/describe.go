package naming

import (
	"context"
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// mostClues bounds what is said of one thing by one predicate.
const mostClues = 16

// A describer says in triples what a program says of its concepts.
type describer struct {
	*Subject
	reasoner   sdk.Abducer
	rules      []logic.Rule
	predicates []sdk.Predicate
	entailed   map[sdk.Predicate][]logic.Atom // whatever the example
	names      map[string]string              // of the unknowns that are settled
}

func newDescriber(ctx context.Context, reasoner sdk.Abducer, subject *Subject) (d *describer, err error) {
	d = &describer{Subject: subject, reasoner: reasoner, entailed: map[sdk.Predicate][]logic.Atom{}, names: map[string]string{}}
	if subject.Knowledge.Opaque() {
		return d, nil // no rule says anything of what was found
	}
	if d.rules, err = logic.ParseRules(subject.Knowledge.Sources...); err != nil {
		return nil, err
	}
	for _, rule := range d.rules {
		if head := rule.Head; head != nil && len(head.Args) > 0 && !slices.Contains(d.predicates, head.Predicate()) {
			d.predicates = append(d.predicates, head.Predicate())
		}
	}
	d.predicates = slices.DeleteFunc(d.predicates, func(p sdk.Predicate) bool { return p == task.ClassPredicate })
	return d, d.entail(ctx)
}

// entail asks what holds in an example that has no items.
func (d *describer) entail(ctx context.Context) error {
	if len(d.predicates) == 0 || !slices.ContainsFunc(d.Unknowns, func(u Unknown) bool { return u.Concept != "" }) {
		return nil
	}
	knowledge := *d.Knowledge
	knowledge.Targets = d.predicates
	resp, err := d.reasoner.Deduce(ctx, &sdk.DeduceRequest{Knowledge: &knowledge, Cases: []sdk.Case{{Shape: &sdk.Shape{}}}})
	if err != nil {
		return err
	}
	for _, text := range resp.Conclusions[0].Targets {
		atom, err := logic.ParseAtom(text)
		if err != nil {
			return err
		}
		d.entailed[atom.Predicate()] = append(d.entailed[atom.Predicate()], atom)
	}
	return nil
}

// open lists the unknowns that have no name yet.
func (d *describer) open() (indices []int) {
	for i, u := range d.Unknowns {
		if d.names[u.Symbol] == "" {
			indices = append(indices, i)
		}
	}
	return indices
}

func (d *describer) describe(ctx context.Context, u Unknown) (q sdk.Query, err error) {
	learned := make([]logic.Rule, len(u.Rules))
	for i, text := range u.Rules {
		if learned[i], err = logic.ParseRule(text); err != nil {
			return q, err
		}
	}
	if u.Concept == "" {
		q, err = d.describeTarget(ctx, u.Symbol, learned)
	} else {
		q = d.describeClass(u, learned)
	}
	q.Clues = distinct(append(q.Clues, d.ownClues(u.Symbol)...))
	return q, err
}

func (d *describer) ownClues(symbol string) (clues []sdk.Clue) {
	for _, t := range d.Triples {
		for _, end := range []*string{&t.Subject, &t.Object} {
			if *end == task.ClassName(symbol) {
				*end = sdk.Wanted
			}
		}
		if t.Subject == sdk.Wanted || t.Object == sdk.Wanted {
			clues = append(clues, sdk.Clue{Wordings: []sdk.Triple{t}})
		}
	}
	return clues
}

// distinct drops the clues that are empty, or open as an earlier one does.
func distinct(clues []sdk.Clue) (kept []sdk.Clue) {
	for _, clue := range clues {
		if len(clue.Wordings) > 0 && !slices.ContainsFunc(kept, opensLike(clue)) {
			kept = append(kept, clue)
		}
	}
	return kept
}

func opensLike(clue sdk.Clue) func(sdk.Clue) bool {
	return func(other sdk.Clue) bool { return other.Wordings[0] == clue.Wordings[0] }
}

// clueOf says that the unknown has any of some relations to any of some phrases.
func clueOf(relations, phrases []string) (clue sdk.Clue) {
	for _, phrase := range phrases {
		for _, relation := range relations {
			clue.Wordings = append(clue.Wordings, sdk.Triple{Subject: sdk.Wanted, Relation: relation, Object: phrase})
		}
	}
	return clue
}

// qualities are the relations in which a thing may stand to a predicate of one argument.
var qualities = []string{"HasProperty", "IsA", "HasA"}

// wordings returns the glosses of a predicate, or else its name.
func (d *describer) wordings(p sdk.Predicate) []string {
	if glossed := d.glossed(p.String(), p.Name); len(glossed) > 0 {
		return glossed
	}
	return []string{strings.Replace(p.Name, "-", "not ", 1)}
}

func (d *describer) glossed(names ...string) (wordings []string) {
	for _, gloss := range d.Glosses {
		if slices.Contains(names, gloss.Name) {
			wordings = append(wordings, gloss.Wordings...)
		}
	}
	return wordings
}

// word says a value. It fails for an unknown that has no name yet.
func (d *describer) word(term logic.Term) (string, bool) {
	symbol, name := term.String(), logic.NameOfTerm(term)
	if task.IsFoundClass(symbol) || slices.ContainsFunc(d.Unknowns, func(u Unknown) bool { return u.Symbol == symbol }) {
		return d.names[symbol], d.names[symbol] != ""
	}
	return append(d.glossed(name), name)[0], true
}

// words says the values among some terms, but for the names of slots.
func (d *describer) words(terms []logic.Term) (phrase string, ok bool) {
	var words []string
	for _, term := range terms {
		word, ok := d.word(term)
		if !ok {
			return "", false
		}
		isSlot := func(slot sdk.Slot) bool { return slot.Name == term.String() }
		if _, isNumber := term.(logic.Number); logic.IsValue(term) && (isNumber || !slices.ContainsFunc(d.Shape.Slots, isSlot)) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " "), true
}

// isRecursive is true of closures, which only repeat at length what other predicates say.
func (d *describer) isRecursive(p sdk.Predicate) bool {
	var read []sdk.Predicate
	for _, rule := range d.rules {
		if rule.Head != nil && rule.Head.Predicate() == p {
			for _, atom := range rule.BodyAtoms() {
				read = append(read, atom.Predicate())
			}
		}
	}
	return analysis.NewGraph(d.rules).Reachable(read...)[p]
}
