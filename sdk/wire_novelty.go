package sdk

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/abl/sdk/internal/pb"
)

type noveltyServer struct {
	pb.UnsafeNoveltyServer
	backend Detector
}

type noveltyClient struct {
	backendClient
	rpc pb.NoveltyClient
}

func encodeSample(s Sample) *pb.Sample {
	return &pb.Sample{Embeddings: encodeMatrix(s.Embeddings), Probabilities: encodeMatrix(s.Probabilities), Labels: s.Labels}
}

func decodeSample(s *pb.Sample) Sample {
	return Sample{Embeddings: decodeMatrix(s.Embeddings), Probabilities: decodeMatrix(s.Probabilities), Labels: s.Labels}
}

func (c noveltyClient) Detect(ctx context.Context, req *DetectRequest) (*DetectResponse, error) {
	return call(ctx, c.backendClient, c.rpc.Detect, &pb.DetectRequest{
		Reference: encodeSample(req.Reference), Holdout: encodeSample(req.Holdout), Pool: encodeSample(req.Pool),
		Classes: int64(req.Classes), MaxGroups: int64(req.MaxGroups), Seed: req.Seed,
	}, func(reply *pb.DetectResponse) (*DetectResponse, error) {
		groupings, err := splitRows("groupings", reply.Groupings.GetLengths(), reply.Groupings.GetValues())
		resp := &DetectResponse{Scores: reply.Scores, Share: reply.Share, Marked: reply.Marked, Groupings: groupings}
		return resp, cmp.Or(err, resp.check(req))
	})
}

func (r *DetectResponse) check(req *DetectRequest) error {
	if len(r.Groupings) > req.MaxGroups {
		return fmt.Errorf("%d groupings, expected at most %d", len(r.Groupings), req.MaxGroups)
	}
	pool := max(req.Pool.Embeddings.Rows(), req.Pool.Probabilities.Rows())
	distinct := slices.Compact(slices.Sorted(slices.Values(r.Marked)))
	err := cmp.Or(
		checkCount("scores", len(r.Scores), pool),
		checkFinite("scores", r.Scores...),
		checkRange("the share", []float64{r.Share}, 0, 1),
		checkRange("the marked items", r.Marked, 0, int32(pool-1)),
		checkCount("distinct marked items", len(distinct), len(r.Marked)))
	for i, groups := range r.Groupings {
		err = cmp.Or(err,
			checkCount("items in a grouping", len(groups), len(r.Marked)),
			checkRange("a grouping", groups, 0, int32(i)))
	}
	return err
}

func (s noveltyServer) Detect(ctx context.Context, req *pb.DetectRequest) (*pb.DetectResponse, error) {
	resp, err := s.backend.Detect(ctx, &DetectRequest{
		Reference: decodeSample(req.Reference), Holdout: decodeSample(req.Holdout), Pool: decodeSample(req.Pool),
		Classes: int(req.Classes), MaxGroups: int(req.MaxGroups), Seed: req.Seed,
	})
	if err != nil {
		return nil, err
	}
	groupings := intRows(resp.Groupings, func(groups []int32) []int32 { return groups })
	return &pb.DetectResponse{Scores: resp.Scores, Share: resp.Share, Marked: resp.Marked, Groupings: groupings}, nil
}
