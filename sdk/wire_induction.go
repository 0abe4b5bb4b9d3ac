package sdk

import (
	"cmp"
	"context"
	"time"

	"example.com/abl/sdk/internal/pb"
)

type inductionServer struct {
	pb.UnsafeInductionServer
	backend Inducer
}

type inductionClient struct {
	backendClient
	rpc pb.InductionClient
}

func (c inductionClient) Induce(ctx context.Context, req *InduceRequest) (*InduceResponse, error) {
	return call(ctx, c.backendClient, c.rpc.Induce, &pb.InduceRequest{
		Knowledge: encodeKnowledge(req.Knowledge), Bias: encodeSource(req.Bias),
		Examples:   encodeExamples(each(req.Evidence, func(e Evidence) Example { return e.Example })),
		Weights:    each(req.Evidence, func(e Evidence) float64 { return e.Weight }),
		LogChances: each(req.Evidence, func(e Evidence) float64 { return e.LogChance }),
		Noise:      req.Noise, Exclusive: req.Exclusive, Abstains: req.Abstains, Preserve: req.Preserve,
		Pinned: req.Pinned, Forbidden: req.Forbidden, Hints: req.Hints, TimeoutNanoseconds: int64(req.Timeout),
		Symbolic: encodeSymbolic(req.Symbolic), Transcripts: []byte(req.Transcripts),
	}, decodeHypotheses)
}

func decodeHypotheses(reply *pb.InduceResponse) (*InduceResponse, error) {
	costs := each(reply.Hypotheses, (*pb.Hypothesis).GetCost)
	outcome := checkRange("outcomes", []pb.Outcome{reply.Outcome}, pb.Outcome_UNKNOWN, pb.Outcome_NOT_INSTALLED)
	if err := cmp.Or(outcome, checkFinite("costs", costs...)); err != nil {
		return nil, err
	}
	return &InduceResponse{
		Outcome: outcomes[reply.Outcome], TimedOut: reply.TimedOut, Limits: reply.Limits, Solver: string(reply.Solver), Failure: string(reply.Failure),
		Hypotheses: each(reply.Hypotheses, func(h *pb.Hypothesis) Hypothesis { return Hypothesis{Rules: h.Rules, Cost: h.Cost} }),
	}, nil
}

func (s inductionServer) Induce(ctx context.Context, req *pb.InduceRequest) (*pb.InduceResponse, error) {
	examples, err := decodeExamples(req.Examples)
	if err != nil {
		return nil, err
	}
	evidence := make([]Evidence, len(examples))
	for i, example := range examples {
		evidence[i] = Evidence{Example: example, Weight: req.Weights[i], LogChance: req.LogChances[i]}
	}
	resp, err := s.backend.Induce(ctx, &InduceRequest{
		Knowledge: decodeKnowledge(req.Knowledge), Bias: decodeSource(req.Bias), Evidence: evidence,
		Noise: req.Noise, Exclusive: req.Exclusive, Abstains: req.Abstains, Preserve: req.Preserve,
		Pinned: req.Pinned, Forbidden: req.Forbidden, Hints: req.Hints, Timeout: time.Duration(req.TimeoutNanoseconds),
		Symbolic: decodeSymbolic(req.Symbolic), Transcripts: string(req.Transcripts),
	})
	if err != nil {
		return nil, err
	}
	return &pb.InduceResponse{
		Outcome: encodeOutcome(resp.Outcome), TimedOut: resp.TimedOut, Limits: resp.Limits, Solver: []byte(resp.Solver), Failure: []byte(resp.Failure),
		Hypotheses: each(resp.Hypotheses, func(h Hypothesis) *pb.Hypothesis { return &pb.Hypothesis{Rules: h.Rules, Cost: h.Cost} }),
	}, nil
}
