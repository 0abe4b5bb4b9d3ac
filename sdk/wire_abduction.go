package sdk

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/abl/sdk/internal/pb"
)

type abductionServer struct {
	pb.UnsafeAbductionServer
	backend Deducer
}

type abductionClient struct {
	backendClient
	rpc pb.AbductionClient
}

func (c abductionClient) Abduce(ctx context.Context, req *AbduceRequest) (*AbduceResponse, error) {
	knowledge, all := encodeKnowledge(req.Knowledge), &AbduceResponse{}
	size := func(e Example) int { return exampleOverhead + len(e.Beliefs) + min(req.Best, 1000)*len(e.Shape.Slots) }
	err := inPieces(req.Examples, size, func(examples []Example) error {
		piece := &pb.AbduceRequest{Knowledge: knowledge, Examples: encodeExamples(examples), Posteriors: req.Posteriors, Best: int64(req.Best)}
		results, err := call(ctx, c.backendClient, c.rpc.Abduce, piece, func(reply *pb.AbduceResponse) ([]Abduced, error) {
			all.Notes = slices.Compact(slices.Sorted(slices.Values(append(all.Notes, reply.Notes...))))
			results, err := decodeResults(reply, len(examples))
			for i := 0; i < len(results) && err == nil; i++ {
				if err = results[i].check(req, examples[i].Shape); err != nil {
					err = fmt.Errorf("example %d: %w", len(all.Results)+i, err)
				}
			}
			return results, err
		})
		all.Results = appendPiece(all.Results, results)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func decodeResults(reply *pb.AbduceResponse, count int) ([]Abduced, error) {
	best, bestErr := decodeBest(reply)
	posteriors, err := splitRows("posteriors", reply.Posteriors.GetLengths(), reply.Posteriors.GetValues())
	err = cmp.Or(err, bestErr,
		checkCount("results", len(reply.Outcomes), count),
		checkCount("log-likelihoods", len(reply.LogLikelihoods), count),
		checkCount("rows of posteriors", len(posteriors), count),
		checkCount("counts of explanations", len(best), count),
		checkOutcomes(reply.Outcomes...),
		checkProbabilities("posteriors", reply.Posteriors.GetValues()))
	if err != nil {
		return nil, err
	}
	results := make([]Abduced, count)
	for i := range results {
		results[i] = Abduced{Outcome: outcomes[reply.Outcomes[i]], LogLikelihood: reply.LogLikelihoods[i], Posteriors: posteriors[i], Best: best[i]}
	}
	return results, nil
}

func decodeBest(reply *pb.AbduceResponse) ([][]Explanation, error) {
	labels, err := splitRows("labels", reply.BestLabels.GetLengths(), reply.BestLabels.GetValues())
	err = cmp.Or(err,
		checkCount("log-probabilities", len(reply.BestLogProbabilities), len(labels)),
		checkRange("log-probabilities", reply.BestLogProbabilities, math.Inf(-1), math.MaxFloat64))
	if err != nil {
		return nil, err
	}
	explanations := make([]Explanation, len(labels))
	for i := range explanations {
		explanations[i] = Explanation{Labels: labels[i], LogProbability: reply.BestLogProbabilities[i]}
	}
	return splitRows("explanations", reply.BestCounts, explanations)
}

// check holds a result to what was asked. One without an answer may leave its parts out.
func (a *Abduced) check(req *AbduceRequest, shape *Shape) error {
	answered := a.Outcome == Feasible || a.Outcome == Optimal
	if math.IsNaN(a.LogLikelihood) || math.IsInf(a.LogLikelihood, 1) || answered && math.IsInf(a.LogLikelihood, -1) {
		return fmt.Errorf("the log-likelihood is %v with the outcome %q", a.LogLikelihood, a.Outcome)
	}
	if len(a.Best) > req.Best || answered && req.Best > 0 && len(a.Best) == 0 {
		return fmt.Errorf("%d explanations, where the best %d were asked for", len(a.Best), req.Best)
	}
	widths := req.Knowledge.appendWidths(make([]int, 0, 16), shape)
	for _, explanation := range a.Best {
		if err := checkLabels(explanation.Labels, widths); err != nil {
			return err
		}
	}
	if a.Posteriors == nil && (!answered || !req.Posteriors) {
		return nil
	}
	total := 0
	for _, width := range widths {
		total += width
	}
	return checkCount("posteriors", len(a.Posteriors), total)
}

// appendWidths adds the width of each label of a shape.
func (k *Knowledge) appendWidths(widths []int, shape *Shape) []int {
	for _, slot := range shape.Slots {
		for _, concept := range slot.Concepts {
			widths = append(widths, k.Concepts[concept].Width())
		}
	}
	return widths
}

func checkLabels(labels []int32, widths []int) error {
	for i := range min(len(labels), len(widths)) {
		if labels[i] < 0 || int(labels[i]) >= widths[i] {
			return fmt.Errorf("label %d is %d, outside 0 to %d", i, labels[i], widths[i]-1)
		}
	}
	return checkCount("labels", len(labels), len(widths))
}

func (s abductionServer) Abduce(ctx context.Context, req *pb.AbduceRequest) (*pb.AbduceResponse, error) {
	abducer, ok := s.backend.(Abducer)
	if !ok {
		return nil, fmt.Errorf("the backend has no method Abduce, so it must declare the capability %s", DeducesOnly)
	}
	examples, err := decodeExamples(req.Examples)
	if err != nil {
		return nil, err
	}
	resp, err := abducer.Abduce(ctx, &AbduceRequest{
		Knowledge: decodeKnowledge(req.Knowledge), Examples: examples, Posteriors: req.Posteriors, Best: int(req.Best),
	})
	if err != nil {
		return nil, err
	}
	counts, best := joinRows(resp.Results, func(a Abduced) []Explanation { return a.Best })
	return &pb.AbduceResponse{
		Outcomes:             each(resp.Results, func(a Abduced) pb.Outcome { return encodeOutcome(a.Outcome) }),
		LogLikelihoods:       each(resp.Results, func(a Abduced) float64 { return a.LogLikelihood }),
		Posteriors:           floatRows(resp.Results, func(a Abduced) []float32 { return a.Posteriors }),
		BestCounts:           counts,
		BestLabels:           intRows(best, func(e Explanation) []int32 { return e.Labels }),
		BestLogProbabilities: each(best, func(e Explanation) float64 { return e.LogProbability }),
		Notes:                resp.Notes,
	}, nil
}
