package sdk

import (
	"math"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"example.com/abl/sdk/internal/pb"
	"example.com/abl/sdk/mistake"
)

func spoilt[T any](resp *T, spoil func(*T)) *T {
	spoil(resp)
	return resp
}

func TestFaultyRepliesAreRefused(t *testing.T) {
	nan := float32(math.NaN())
	prediction := func(spoil func(*PredictResponse)) any { return spoilt(predicted(), spoil) }
	detection := func(spoil func(*DetectResponse)) any { return spoilt(detected(), spoil) }
	abduction := func(spoil func(*Abduced)) any {
		return spoilt(abduced(), func(r *AbduceResponse) { spoil(&r.Results[0]) })
	}
	for _, c := range []struct {
		req, resp any
		want      string
	}{
		{training, &TrainResponse{math.Inf(1)}, "diverged (+Inf in the loss"},
		{training, nil, "nil pointer"},
		{predicting, &PredictResponse{}, "0 probabilities in 0 columns, expected 2 rows"},
		{predicting, prediction(func(r *PredictResponse) { r.Probabilities = Matrix{2, make([]float32, 5)} }), "expected 2 rows"},
		{predicting, prediction(func(r *PredictResponse) { r.Probabilities.Columns = -2 }), "expected 2 rows"},
		{predicting, prediction(func(r *PredictResponse) { r.Probabilities = Matrix{1, []float32{1, -2}} }), "entry 1 of probabilities is -2"},
		{predicting, prediction(func(r *PredictResponse) { r.Embeddings = Matrix{} }), "0 embeddings"},
		{predicting, prediction(func(r *PredictResponse) { r.Embeddings.Values = []float32{0, nan} }), "NaN in embeddings"},
		{detecting, detection(func(r *DetectResponse) { r.Scores = nil }), "0 scores, expected 2"},
		{detecting, detection(func(r *DetectResponse) { r.Scores[0] = nan }), "NaN in scores"},
		{detecting, detection(func(r *DetectResponse) { r.Share = 2 }), "the share is 2"},
		{detecting, detection(func(r *DetectResponse) { r.Marked[0] = 2 }), "the marked items is 2"},
		{detecting, detection(func(r *DetectResponse) { r.Marked[0] = 0 }), "1 distinct marked items"},
		{detecting, detection(func(r *DetectResponse) { r.Groupings[0][0] = 1 }), "a grouping is 1"},
		{detecting, detection(func(r *DetectResponse) { r.Groupings[1] = nil }), "0 items in a grouping"},
		{detecting, detection(func(r *DetectResponse) { r.Groupings = make([][]int32, 3) }), "3 groupings"},
		{deducing, &DeduceResponse{}, "0 conclusions, expected 2"},
		{abducing, &AbduceResponse{}, "0 results, expected 2"},
		{abducing, abduction(func(a *Abduced) { a.Outcome = "great" }), "outcomes is -1"},
		{abducing, abduction(func(a *Abduced) { a.LogLikelihood = math.NaN() }), "example 0: the log-likelihood is NaN"},
		{abducing, abduction(func(a *Abduced) { a.LogLikelihood = math.Inf(-1) }), "the log-likelihood is -Inf"},
		{abducing, abduction(func(a *Abduced) { a.Posteriors = nil }), "0 posteriors, expected 5"},
		{abducing, abduction(func(a *Abduced) { a.Posteriors[1] = nan }), "entry 1 of posteriors is NaN"},
		{abducing, abduction(func(a *Abduced) { a.Best = nil }), "0 explanations"},
		{abducing, abduction(func(a *Abduced) { a.Best = append(a.Best, a.Best...) }), "4 explanations"},
		{abducing, abduction(func(a *Abduced) { a.Best[0].Labels[1] = 2 }), "label 1 is 2, outside 0 to 1"},
		{abducing, abduction(func(a *Abduced) { a.Best[0].Labels = nil }), "0 labels, expected 2"},
		{inducing, &InduceResponse{Hypotheses: []Hypothesis{{Cost: math.NaN()}}}, "NaN in costs"},
	} {
		_, err := relay(t, c.req, always(c.resp))
		if err == nil || !strings.Contains(err.Error(), c.want) || mistake.Is(err) != strings.Contains(c.want, "diverged") {
			t.Errorf("got %v, want a failure with %q", err, c.want)
		}
	}
}

func TestPredictionMustMatchTheHeads(t *testing.T) {
	ctx, client := t.Context(), remote(t, Perception, always(predicted())).(Perceiver)
	for i, step := range []struct {
		change func() error
		fits   bool
	}{
		{func() error { return client.Create(ctx, &CreateRequest{Heads: []int{2}}) }, true},
		{func() error { return client.Grow(ctx, &GrowRequest{From: []int{0, 1, Fresh}}) }, false},
		{func() error { return client.Load(ctx, "") }, true},
	} {
		if err := step.change(); err != nil {
			t.Fatal(err)
		}
		if _, err := client.Predict(ctx, predicting); (err == nil) != step.fits {
			t.Errorf("step %d: got %v", i, err)
		}
	}
}

// FuzzReplies covers what a plugin in another language can send but one in Go cannot.
func FuzzReplies(f *testing.F) {
	rows := &pb.IntRows{Lengths: []int32{2, 0}, Values: []int32{0, 1}}
	for _, seed := range []proto.Message{
		&pb.DeduceResponse{Atoms: []string{"a", "b"}, Targets: rows, Violated: []bool{true, false}},
		&pb.PredictResponse{Probabilities: encodeMatrix(someSample.Probabilities), Embeddings: encodeMatrix(someSample.Embeddings)},
		&pb.AbduceResponse{
			Outcomes: []pb.Outcome{2, 3}, LogLikelihoods: []float64{0, 0}, Posteriors: &pb.FloatRows{Lengths: []int32{0, 0}},
			BestCounts: []int32{2, 0}, BestLabels: rows, BestLogProbabilities: []float64{0, 0},
		},
	} {
		encoded, _ := proto.Marshal(seed)
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		if reply := new(pb.DeduceResponse); proto.Unmarshal(encoded, reply) == nil {
			if conclusions, err := decodeConclusions(reply, 2); err == nil && len(conclusions) != 2 {
				t.Errorf("accepted %+v", conclusions)
			}
		}
		if reply := new(pb.AbduceResponse); proto.Unmarshal(encoded, reply) == nil {
			if results, err := decodeResults(reply, 2); err == nil && len(results) != 2 {
				t.Errorf("accepted %+v", results)
			}
		}
		if reply, all := new(pb.PredictResponse), new(PredictResponse); proto.Unmarshal(encoded, reply) == nil {
			if all.extend(reply, 2, true) == nil && (len(all.Probabilities.Row(1)) == 0 || len(all.Embeddings.Row(1)) == 0) {
				t.Errorf("accepted %+v", all)
			}
		}
	})
}
