package naming

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// An oracle answers each query by a function, and keeps the requests.
type oracle struct {
	sdk.Backend
	answer   func(sdk.Query) []sdk.Match
	requests []sdk.NameRequest
}

func (o *oracle) Name(_ context.Context, req *sdk.NameRequest) (*sdk.NameResponse, error) {
	o.requests = append(o.requests, *req)
	if req.OffersVectors && len(req.Texts) == 0 {
		return &sdk.NameResponse{Texts: []string{"a", "bcd"}}, nil
	}
	resp := &sdk.NameResponse{Rankings: make([]sdk.Ranking, len(req.Queries))}
	for i, q := range req.Queries {
		if o.answer != nil {
			resp.Rankings[i].Matches = o.answer(q)
		}
	}
	return resp, nil
}

// EmbedText gives a text's length.
func (o *oracle) EmbedText(_ context.Context, texts []string) (sdk.Matrix, error) {
	vectors := sdk.Matrix{Columns: 1}
	for _, text := range texts {
		vectors.Values = append(vectors.Values, float32(len(text)))
	}
	return vectors, nil
}

// subject has a concept "pet" in the slots a and b, and the target goal.
func subject(program, classes string, unknowns ...Unknown) *Subject {
	for _, u := range unknowns {
		program += "\n" + strings.Join(u.Rules, "\n")
	}
	return &Subject{
		Knowledge: &sdk.Knowledge{
			Dialect: sdk.ASP, Sources: []sdk.Source{{Name: "rules.lp", Text: program}}, Targets: []sdk.Predicate{{Name: "goal"}},
			Concepts: []sdk.Concept{{Name: "pet", Classes: strings.Fields(classes)}},
		},
		Shape:    &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0}}, {Name: "b", Concepts: []int{0}}}},
		Unknowns: unknowns,
	}
}

func class(symbol string, rules ...string) Unknown { return Unknown{symbol, "pet", rules} }

func name(t *testing.T, o *oracle, s *Subject) []Answer {
	t.Helper()
	answers, err := (&Graph{Namer: o}).Name(t.Context(), &exhaustive.Abducer{}, s)
	if err != nil {
		t.Fatal(err)
	}
	return answers
}

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFactsAndWhatFollowsFromThem(t *testing.T) {
	s, o := subject(`chases(dog,cat). eats(cat,fish). eats(dog,meat).
		fears(Y,X) :- chases(X,Y).  fears(Z,X) :- fears(Y,X), chases(Y,Z).
		vegetarian(X) :- eats(X,"hard cheese").  fed(X) :- eats(X,_).
		goal :- pet(a,X), pet(b,Y), fears(X,Y).`,
		"cat dog new1", class("new1", "chases(cat,new1).", `eats(new1,"hard cheese").`)), &oracle{}
	s.Glosses = []task.Gloss{{Name: "chases/2", Wordings: []string{"hunts"}}}
	s.Triples = []sdk.Triple{{Subject: "new1", Relation: "HasA", Object: "tail"}, {Subject: "new2", Relation: "HasA", Object: "fin"}}
	same(t, name(t, o, s)[0].Description, "cat hunts ?", "? eats hard cheese", "? HasProperty vegetarian", "? HasA tail")
	cat := o.requests[0].Queries[0].Peers[0]
	same(t, append(spellOut(cat.Clues), cat.Name), "dog hunts ?", "? eats fish", "cat")
}

func TestRulesAreDescribedByWhatTheyEntail(t *testing.T) {
	const program = `plant(hay;kale;oats). grain(oats). leaf(kale). dry(hay;oats). meat(beef;pork). tinned(beef;kale).
		eats(cat,X) :- meat(X).  eats(hen,X) :- grain(X).  goal :- pet(a,P), eats(P,beef).`
	roundabout := class("new1", "eats(new1,X) :- leaf(X).", "eats(new1,X) :- dry(X).")
	same(t, name(t, &oracle{}, subject(program, "cat hen new1", roundabout))[0].Description, "? eats plant", "not: ? eats meat")
	narrow := class("new1", "eats(new1,X) :- meat(X), tinned(X).")
	same(t, name(t, &oracle{}, subject(program, "hen new1", narrow))[0].Description, "? eats meat and tinned", "not: ? eats grain")
}

func TestAClassInABody(t *testing.T) {
	s := subject("", "cat dog new1", class("new1", "goal :- pet(b,new1), pet(a,cat).", "goal :- pet(a,new1), pet(b,dog)."))
	s.Glosses = []task.Gloss{{Name: "goal", Wordings: []string{"beats"}}}
	same(t, name(t, &oracle{}, s)[0].Description, "cat beats ?", "? beats dog")
}

func TestATargetHasConditionsAndMembers(t *testing.T) {
	s := subject("furry(S) :- pet(S,(cat;dog)). legs(S,2) :- pet(S,hen). barks(S) :- pet(S,dog).", "cat dog hen",
		Unknown{Symbol: "goal", Rules: []string{"goal :- furry(a), furry(b), not legs(a,2)."}})
	same(t, name(t, &oracle{}, s)[0].Description,
		"? HasProperty furry", "not: ? HasProperty legs 2", "cat HasProperty ?", "dog HasProperty ?", "not: hen HasProperty ?")
}

func TestASettledNameDescribesTheNext(t *testing.T) {
	names := map[string]string{"cat chases ?": "mouse", "mouse chases ?": "flea"}
	o := &oracle{answer: func(q sdk.Query) []sdk.Match {
		if len(q.Clues) == 0 {
			return nil
		}
		return []sdk.Match{{Entity: names[spellOut(q.Clues)[0]], Score: 1, Basis: sdk.ByEvidence}}
	}}
	answers := name(t, o, subject("goal :- pet(a,X), pet(b,Y), chases(X,Y).", "cat new1 new2",
		class("new1", "chases(new2,new1)."), class("new2", "chases(cat,new2).", "chases(new2,new1).")))
	same(t, []string{answers[0].Matches[0].Entity, answers[1].Matches[0].Entity}, "flea", "mouse")
	if last := o.requests[len(o.requests)-1].Queries[0]; !slices.ContainsFunc(last.Peers, func(p sdk.Peer) bool { return p.Name == "mouse" }) {
		t.Errorf("the name mouse is still free: %+v", last.Peers)
	}
}

func TestEliminationCannotChooseBetweenTwoClasses(t *testing.T) {
	o := &oracle{answer: func(sdk.Query) []sdk.Match { return []sdk.Match{{Entity: "fish", Basis: sdk.ByElimination}} }}
	for _, answer := range name(t, o, subject("goal :- pet(a,cat).", "cat new1 new2", class("new1"), class("new2"))) {
		if len(answer.Matches) > 0 || answer.Note == "" {
			t.Errorf("got %+v, want no match", answer)
		}
	}
}

func TestVectorsAreBrokered(t *testing.T) {
	o := &oracle{}
	if _, err := (&Graph{Namer: o, Encoder: o}).Ask(t.Context(), sdk.Query{}); err != nil {
		t.Fatal(err)
	}
	if len(o.requests) != 2 || !slices.Equal(o.requests[1].Vectors.Values, []float32{1, 3}) {
		t.Errorf("the requests were %+v", o.requests)
	}
}
