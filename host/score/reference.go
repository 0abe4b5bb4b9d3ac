package score

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/abl/host/witness"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// An Agreement says whether the learned program and the reference give the same targets, and
// break a constraint alike, for every labelling of every shape in the data.
type Agreement struct {
	Agrees         *bool           `json:"agrees,omitempty"` // nil when that could not be decided
	Counterexample *Counterexample `json:"counterexample,omitempty"`
	Reason         string          `json:"reason,omitempty"` // where there is no counterexample to show
}

// A Counterexample is an input on which the programs differ. It calls classes as the reference does.
type Counterexample struct {
	Labels    []string `json:"labels"`
	Context   string   `json:"context,omitempty"`
	Learned   Verdict  `json:"learned"`
	Reference Verdict  `json:"reference"`
}

// A Verdict is what one program makes of an input.
type Verdict struct {
	Targets  []string `json:"targets"`
	Violated bool     `json:"violated,omitempty"` // the input breaks a constraint
}

// agreement gives a refusal as the reason, since a run is of use without this comparison.
// A reasoner that has failed is an error, so that a resumed run can ask again.
func (s *scorer) agreement(ctx context.Context, shapes []*sdk.Shape) (*Agreement, error) {
	if s.model.Knowledge.Opaque() {
		return &Agreement{Reason: "only programs that the default reasoner can read are compared"}, nil
	}
	agreement, err := s.compare(ctx, shapes)
	if mistake.Is(err) || errors.Is(err, witness.ErrUndecided) {
		return &Agreement{Reason: err.Error()}, nil
	}
	return agreement, err
}

func (s *scorer) compare(ctx context.Context, shapes []*sdk.Shape) (*Agreement, error) {
	rival, mentioned, err := s.rival()
	if err != nil {
		return nil, mistake.Mark(err)
	}
	if mismatch := s.classMismatch(mentioned); mismatch != nil {
		return mismatch, nil
	}
	found, err := witness.Differ(ctx, s.model.Abduction, s.model.Knowledge, rival, shapes)
	agreement := &Agreement{Agrees: new(found == nil)}
	if found != nil {
		agreement.Counterexample, err = s.counterexample(ctx, rival, found)
	}
	return agreement, err
}

// rival is the reference, which knows a found class by its true name unless it mentions its symbol.
func (s *scorer) rival() (rival witness.Rival, mentioned map[string]bool, err error) {
	program, err := logic.ParseSources(*s.key.Reference)
	if err != nil {
		return rival, nil, err
	}
	mentioned = map[string]bool{}
	for _, rule := range program.Rules {
		for term := range logic.Subterms(rule.Terms()...) {
			mentioned[term.String()] = true
		}
	}
	rival = witness.Rival{Sources: []sdk.Source{*s.key.Reference}, Classes: maps.Clone(s.trueTerms)}
	maps.DeleteFunc(rival.Classes, func(symbol, _ string) bool { return mentioned[symbol] })
	return rival, mentioned, nil
}

// classMismatch is the verdict where the two programs do not even have the same classes, or else nil.
func (s *scorer) classMismatch(mentioned map[string]bool) *Agreement {
	for i, concept := range s.model.Knowledge.Concepts {
		c := s.confusions[i]
		if missed := slices.Index(c.partner, unmatched); missed >= 0 {
			return &Agreement{Agrees: new(false), Reason: fmt.Sprintf("the true %s %s was not found", concept.Name, c.truths[missed])}
		}
		for _, symbol := range concept.Classes[len(concept.Classes)-concept.Found:] {
			switch {
			case s.trueTerms[symbol] != "" || mentioned[symbol]:
			case c.isEmpty():
				return &Agreement{Reason: fmt.Sprintf("without data.test.truth, nothing tells what the reference calls %s", symbol)}
			default:
				return &Agreement{Agrees: new(false), Reason: fmt.Sprintf("%s matches no true %s", symbol, concept.Name)}
			}
		}
	}
	return nil
}

func (c *confusion) isEmpty() bool {
	return !slices.ContainsFunc(c.counts, func(row []int) bool { return slices.Max(row) > 0 })
}

// counterexample asks each program alone about a case.
func (s *scorer) counterexample(ctx context.Context, rival witness.Rival, found *sdk.Case) (*Counterexample, error) {
	reference := asRival(*s.model.Knowledge, rival)
	example := &Counterexample{Labels: found.Atoms(reference.Concepts), Context: found.Shape.Context}
	var err error
	if example.Learned, err = s.verdict(ctx, s.model.Knowledge, found, rival.Classes); err != nil {
		return nil, err
	}
	if example.Reference, err = s.verdict(ctx, reference, found, nil); err != nil {
		return nil, err
	}
	if example.Learned.Violated == example.Reference.Violated && slices.Equal(example.Learned.Targets, example.Reference.Targets) {
		return nil, mistake.Errorf("the programs cannot be compared, since a target holds a found class inside another term")
	}
	return example, nil
}

func asRival(knowledge sdk.Knowledge, rival witness.Rival) *sdk.Knowledge {
	knowledge.Sources, knowledge.Concepts = rival.Sources, slices.Clone(knowledge.Concepts)
	for i := range knowledge.Concepts {
		classes := slices.Clone(knowledge.Concepts[i].Classes)
		for n, class := range classes {
			if other, renamed := rival.Classes[class]; renamed {
				classes[n] = other
			}
		}
		knowledge.Concepts[i].Classes = classes
	}
	return &knowledge
}

func (s *scorer) verdict(ctx context.Context, knowledge *sdk.Knowledge, found *sdk.Case, terms map[string]string) (Verdict, error) {
	response, err := s.model.Abduction.Deduce(ctx, &sdk.DeduceRequest{Knowledge: knowledge, Cases: []sdk.Case{*found}})
	if err != nil {
		return Verdict{}, err
	}
	conclusion := response.Conclusions[0]
	return Verdict{Targets: restate(conclusion.Targets, knowledge.Targets, terms), Violated: conclusion.Violated}, nil
}
