package sdk

import (
	"cmp"
	"context"
	"errors"

	"example.com/abl/sdk/internal/pb"
)

// exampleOverhead stands for the size of an example's shape, observation and outcome.
const exampleOverhead = 32

func (c abductionClient) Deduce(ctx context.Context, req *DeduceRequest) (*DeduceResponse, error) {
	knowledge, all := encodeKnowledge(req.Knowledge), &DeduceResponse{}
	err := inPieces(req.Cases, func(c Case) int { return exampleOverhead + len(c.Labels) }, func(cases []Case) error {
		conclusions, err := call(ctx, c.backendClient, c.rpc.Deduce, &pb.DeduceRequest{Knowledge: knowledge, Cases: encodeCases(cases)},
			func(reply *pb.DeduceResponse) ([]Conclusion, error) { return decodeConclusions(reply, len(cases)) })
		all.Conclusions = appendPiece(all.Conclusions, conclusions)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func decodeConclusions(reply *pb.DeduceResponse, count int) ([]Conclusion, error) {
	indices := reply.Targets.GetValues()
	if err := checkRange("targets", indices, 0, int32(len(reply.Atoms)-1)); err != nil {
		return nil, err
	}
	targets, err := splitRows("targets", reply.Targets.GetLengths(), each(indices, func(i int32) string { return reply.Atoms[i] }))
	err = cmp.Or(err, checkCount("conclusions", len(targets), count), checkCount("entries of violated", len(reply.Violated), count))
	if err != nil {
		return nil, err
	}
	conclusions := make([]Conclusion, count)
	for i := range conclusions {
		conclusions[i] = Conclusion{Targets: targets[i], Violated: reply.Violated[i]}
	}
	return conclusions, nil
}

func (s abductionServer) Deduce(ctx context.Context, req *pb.DeduceRequest) (*pb.DeduceResponse, error) {
	cases, err := decodeCases(req.Cases)
	if err != nil {
		return nil, err
	}
	resp, err := s.backend.Deduce(ctx, &DeduceRequest{Knowledge: decodeKnowledge(req.Knowledge), Cases: cases})
	if err != nil {
		return nil, err
	}
	var atoms table[string]
	lengths, texts := joinRows(resp.Conclusions, func(c Conclusion) []string { return c.Targets })
	targets := &pb.IntRows{Lengths: lengths, Values: each(texts, atoms.index)}
	violated := each(resp.Conclusions, func(c Conclusion) bool { return c.Violated })
	return &pb.DeduceResponse{Atoms: atoms.values, Targets: targets, Violated: violated}, nil
}

type proverClient struct{ abductionClient }

func (c proverClient) Prove(ctx context.Context, req *ProveRequest) (*ProveResponse, error) {
	return call(ctx, c.backendClient, c.rpc.Prove, &pb.DeduceRequest{Knowledge: encodeKnowledge(req.Knowledge), Cases: encodeCases([]Case{req.Case})},
		func(reply *pb.ProveResponse) (*ProveResponse, error) {
			return &ProveResponse{Proofs: each(reply.Proofs, decodeProof)}, nil
		})
}

func (s abductionServer) Prove(ctx context.Context, req *pb.DeduceRequest) (*pb.ProveResponse, error) {
	prover, ok := s.backend.(interface {
		Prove(context.Context, *ProveRequest) (*ProveResponse, error)
	})
	if !ok {
		return nil, errors.New("the backend has no method Prove")
	}
	cases, err := decodeCases(req.Cases)
	if err != nil {
		return nil, err
	}
	resp, err := prover.Prove(ctx, &ProveRequest{Knowledge: decodeKnowledge(req.Knowledge), Case: cases[0]})
	if err != nil {
		return nil, err
	}
	return &pb.ProveResponse{Proofs: each(resp.Proofs, encodeProof)}, nil
}

func encodeProof(p Proof) *pb.Proof {
	return &pb.Proof{Literal: p.Literal, Rule: p.Rule, Position: []byte(p.Position), Premises: each(p.Premises, encodeProof)}
}

func decodeProof(p *pb.Proof) Proof {
	return Proof{Literal: p.Literal, Rule: p.Rule, Position: string(p.Position), Premises: each(p.Premises, decodeProof)}
}
