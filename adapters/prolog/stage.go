package prolog

import (
	"context"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/swipl"
)

// A language says how a program is asked for its targets, and told its facts.
type language interface {
	queries(engine *swipl.Engine) ([]swipl.Query, error)
	// fact writes a ground atom, and returns the predicate that it has in Prolog.
	fact(atom logic.Atom) (string, sdk.Predicate)
	// takesList reports whether the program gets the classes as one list. It then gets no other
	// facts but the context's, since it may use their names for predicates of its own.
	takesList() bool
	// keepsTables reports whether facts of these predicates leave the shared tables true.
	keepsTables(given []sdk.Predicate) bool
	constants() logic.Constants
}

// A stage has the facts of a request's cases ready.
type stage struct {
	language
	concepts []sdk.Concept
	classes  [][]logic.Term  // of each concept
	shared   []string        // the facts of every case
	given    []sdk.Predicate // that the facts may have
	settings map[*sdk.Shape]*setting
}

// A setting has the facts of one shape.
type setting struct {
	facts  []string
	labels [][]choice // by label, then class
}

type choice struct {
	class logic.Term
	facts []string
}

func newStage(ctx context.Context, language language, concepts []sdk.Concept, cases []sdk.Case) (_ *stage, err error) {
	s := &stage{language: language, concepts: concepts, classes: make([][]logic.Term, len(concepts)), settings: map[*sdk.Shape]*setting{}}
	for i, concept := range concepts {
		for _, text := range concept.Classes {
			class, err := logic.ParseTerm(text)
			if err != nil {
				return nil, err
			}
			s.classes[i] = append(s.classes[i], class)
			s.shared = append(s.shared, s.perceived("class", logic.Constant(concept.Name), class)...)
		}
	}
	s.declareAll()
	for _, c := range cases {
		if s.settings[c.Shape] == nil {
			if s.settings[c.Shape], err = s.set(ctx, c.Shape); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// declareAll notes the predicates that a program may call even where no case has a fact of them.
func (s *stage) declareAll() {
	const anything = logic.Number(0)
	s.perceived("item", anything)
	s.perceived("class", anything, anything)
	for concept := range s.concepts {
		s.choices(concept, anything)
	}
}

func (s *stage) set(ctx context.Context, shape *sdk.Shape) (*setting, error) {
	set := &setting{facts: slices.Clone(s.shared)}
	for _, slot := range shape.Slots {
		name, err := logic.ParseTerm(slot.Name)
		if err != nil {
			return nil, err
		}
		set.facts = append(set.facts, s.perceived("item", name)...)
		for _, concept := range slot.Concepts {
			set.labels = append(set.labels, s.choices(concept, name))
		}
	}
	atoms, err := contextAtoms(ctx, shape.Context, s.constants())
	for _, atom := range atoms {
		set.facts = append(set.facts, s.state(atom))
	}
	return set, err
}

func (s *stage) choices(concept int, slot logic.Term) (choices []choice) {
	name := s.concepts[concept].Name
	if len(s.classes[concept]) == 0 {
		return []choice{{class: logic.Number(0)}, {logic.Number(1), s.perceived(name, slot)}}
	}
	for _, class := range s.classes[concept] {
		choices = append(choices, choice{class, s.perceived(name, slot, class)})
	}
	return choices
}

// perceived states a fact about the items or their classes, unless the program takes a list.
func (s *stage) perceived(name string, args ...logic.Term) []string {
	if s.takesList() {
		return nil
	}
	return []string{s.state(logic.NewAtom(name, args...))}
}

// state writes a fact, and notes its predicate.
func (s *stage) state(atom logic.Atom) string {
	text, predicate := s.fact(atom)
	if !slices.Contains(s.given, predicate) {
		s.given = append(s.given, predicate)
	}
	return text
}

// contextAtoms lists a context's facts, with any intervals and arithmetic worked out.
func contextAtoms(ctx context.Context, text string, constants logic.Constants) (atoms []logic.Atom, err error) {
	program, err := logic.Parse("the context", text)
	if err != nil {
		return nil, err
	}
	facts, err := constants.Expand(program.Rules)
	if err != nil {
		return nil, err
	}
	for _, fact := range facts {
		if fact.Head == nil || len(fact.Body) > 0 {
			return nil, fact.Pos.Errorf("%s is not a fact", fact)
		}
		if logic.IsValue(fact.Head.Term()) {
			atoms = append(atoms, *fact.Head)
			continue
		}
		worked, err := ground.New(ctx, &sdk.Knowledge{Sources: []sdk.Source{{Name: "the context", Text: fact.String()}}}, ground.Options{})
		if err != nil {
			return nil, err
		}
		for args := range worked.Static().Atoms(fact.Head.Predicate()) {
			atoms = append(atoms, worked.Static().Atom(fact.Head.Predicate(), args))
		}
	}
	return atoms, nil
}

// scenes puts neighbouring cases of one shape together.
func (s *stage) scenes(cases []sdk.Case) (scenes []swipl.Scene) {
	for i, c := range cases {
		set := s.settings[c.Shape]
		if i == 0 || c.Shape != cases[i-1].Shape {
			scenes = append(scenes, swipl.Scene{Facts: set.facts})
		}
		facts, classes := make([]string, 0, len(c.Labels)), make([]logic.Term, len(c.Labels))
		for n, label := range c.Labels {
			chosen := set.labels[n][label]
			classes[n], facts = chosen.class, append(facts, chosen.facts...)
		}
		if s.takesList() {
			facts = append(facts, listFact(classes))
		}
		last := &scenes[len(scenes)-1]
		last.Cases = append(last.Cases, facts)
	}
	return scenes
}

// call writes a goal or a term.
func call(name string, args ...string) string {
	if len(args) == 0 {
		return name
	}
	return name + "(" + strings.Join(args, ",") + ")"
}
