package score

import (
	"context"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// seer is sure that the item in each row has the class at that index.
type seer struct {
	sdk.Perceiver
	width   int
	classes []int
}

func (s seer) Predict(_ context.Context, req *sdk.PredictRequest) (*sdk.PredictResponse, error) {
	beliefs := sdk.NewMatrix(len(req.Rows), s.width)
	for i, row := range req.Rows {
		beliefs.Row(i)[s.classes[row]] = 1
	}
	return &sdk.PredictResponse{Probabilities: beliefs}, nil
}

// echo derives is(Class) from a case's one label, and a target that no example observes.
type echo struct{ sdk.Abducer }

func (echo) Deduce(_ context.Context, req *sdk.DeduceRequest) (*sdk.DeduceResponse, error) {
	response := &sdk.DeduceResponse{}
	for _, c := range req.Cases {
		atom := fmt.Sprintf("is(%s)", req.Knowledge.Concepts[0].Classes[c.Labels[0]])
		response.Conclusions = append(response.Conclusions, sdk.Conclusion{Targets: []string{atom, "other"}})
	}
	return response, nil
}

// A sighting is an example of one item.
type sighting struct {
	truth  int32 // among cat, dog, fox, "Big Owl", yak; the last three are unlisted
	seen   int   // among cat, dog, new1, new2
	target string
}

func scoreOf(t *testing.T, sightings ...sighting) *Test {
	t.Helper()
	is := sdk.Predicate{Name: "is", Arity: 1}
	shape := &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0}}}}
	key := &task.Key{Kinds: []task.Kind{{Concepts: []int{0}}}, Unlisted: [][]string{{"fox", `"Big Owl"`, "yak"}}}
	network := seer{width: 4}
	for row, s := range sightings {
		example := task.Example{Shape: shape, Items: []task.Item{{Row: int32(row)}}}
		if s.target != "" {
			example.Observed = &sdk.Observation{Predicates: []sdk.Predicate{is}, True: []string{s.target}}
		}
		key.Test, network.classes = append(key.Test, example), append(network.classes, s.seen)
		key.Kinds[0].Labelled = append(key.Kinds[0].Labelled, task.Labelled{Row: int32(row), Classes: []int32{s.truth}})
	}
	knowledge := &sdk.Knowledge{Concepts: []sdk.Concept{{Name: "pet", Classes: []string{"cat", "dog", "new1", "new2"}, Found: 2}}}
	report, err := Model(t.Context(), model.Model{Knowledge: knowledge, Perception: []sdk.Perceiver{network}, Abduction: echo{}}, &task.Task{Key: key})
	if err != nil {
		t.Fatal(err)
	}
	return report.Test
}

func TestFoundClassesAreMatchedOneToOne(t *testing.T) {
	foxAsFirst, foxAsSecond := sighting{2, 2, "is(fox)"}, sighting{2, 3, "is(fox)"}
	owlAsFirst := sighting{3, 2, `is("Big Owl")`}
	// Taking the largest overlap first would give new1 to the fox, and get one label fewer right.
	got := scoreOf(t, foxAsFirst, foxAsFirst, foxAsFirst, foxAsSecond, foxAsSecond, owlAsFirst, owlAsFirst,
		sighting{4, 0, "is(yak)"}, sighting{0, 0, "is(dog)"}, sighting{1, 1, ""})
	want := &Test{
		Perception: new(6.0 / 10), Reasoning: new(4.0 / 9), Rule: new(8.0 / 9), Examples: 9, Labels: 10,
		Concepts: map[string]float64{"pet": 0.6},
		Recall:   map[string]map[string]float64{"pet": {"cat": 1, "dog": 1, "fox": 0.4, "Big Owl": 1, "yak": 0}},
		Matched:  map[string]string{"new1": "Big Owl", "new2": "fox"},
		Confusion: []Confusion{{"pet", []TrueClass{
			{"cat", map[string]int{"cat": 1}}, {"dog", map[string]int{"dog": 1}}, {"fox", map[string]int{"new1": 3, "new2": 2}},
			{"Big Owl", map[string]int{"new1": 2}}, {"yak", map[string]int{"cat": 1}},
		}}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFiguresWithoutAKeyAreAbsent(t *testing.T) {
	if got := scoreOf(t, sighting{task.Unlabelled, 0, "is(cat)"}); got.Perception != nil || got.Rule != nil || *got.Reasoning != 1 {
		t.Errorf("without true labels: %+v", got)
	}
	if got := scoreOf(t, sighting{0, 1, ""}); got.Reasoning != nil || got.Rule != nil || *got.Perception != 0 || len(got.Matched) > 0 {
		t.Errorf("without targets: %+v", got)
	}
}
