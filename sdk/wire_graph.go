package sdk

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/abl/sdk/internal/pb"
)

type graphServer struct {
	pb.UnsafeGraphServer
	backend Namer
}

type graphClient struct {
	backendClient
	rpc pb.GraphClient
}

type textServer struct {
	pb.UnsafeTextServer
	backend TextEmbedder
}

func (c graphClient) Name(ctx context.Context, req *NameRequest) (*NameResponse, error) {
	return call(ctx, c.backendClient, c.rpc.Name, &pb.NameRequest{
		Files: encodePaths(req.Files),
		Start: req.Start, Queries: each(req.Queries, encodeQuery), Seed: req.Seed,
		OffersVectors: req.OffersVectors, Texts: req.Texts, Vectors: encodeMatrix(req.Vectors),
	}, func(reply *pb.NameResponse) (*NameResponse, error) {
		resp := &NameResponse{Rankings: each(reply.Rankings, decodeRanking), Texts: reply.Texts}
		return resp, resp.check(req)
	})
}

func (s graphServer) Name(ctx context.Context, req *pb.NameRequest) (*pb.NameResponse, error) {
	resp, err := s.backend.Name(ctx, &NameRequest{
		Files: decodePaths(req.Files),
		Start: req.Start, Queries: each(req.Queries, decodeQuery), Seed: req.Seed,
		OffersVectors: req.OffersVectors, Texts: req.Texts, Vectors: decodeMatrix(req.Vectors),
	})
	if err != nil {
		return nil, err
	}
	return &pb.NameResponse{Rankings: each(resp.Rankings, encodeRanking), Texts: resp.Texts}, nil
}

func (r *NameResponse) check(req *NameRequest) error {
	if len(r.Texts) > 0 {
		if !req.OffersVectors || len(req.Texts) > 0 {
			return errors.New("it asks for vectors that were not offered")
		}
		return nil
	}
	err := checkCount("rankings", len(r.Rankings), len(req.Queries))
	for _, ranking := range r.Rankings {
		ceiling := 1.0
		for _, match := range ranking.Matches {
			err = cmp.Or(err, match.check(ceiling))
			ceiling = match.Score
		}
	}
	return err
}

func (m Match) check(ceiling float64) error {
	switch {
	case m.Entity == "":
		return errors.New("a match has no entity")
	case m.Basis != ByEvidence && m.Basis != ByElimination:
		return fmt.Errorf("the basis of %s is %q, expected %q or %q", m.Entity, m.Basis, ByEvidence, ByElimination)
	default:
		return checkRange("the scores, which must fall,", []float64{m.Score}, 0, ceiling)
	}
}

func encodeTriple(t Triple) *pb.Triple {
	return &pb.Triple{Subject: t.Subject, Relation: t.Relation, Object: t.Object}
}

func decodeTriple(t *pb.Triple) Triple {
	return Triple{Subject: t.GetSubject(), Relation: t.GetRelation(), Object: t.GetObject()}
}

func encodeClue(c Clue) *pb.Clue {
	return &pb.Clue{Wordings: each(c.Wordings, encodeTriple), Denied: c.Denied}
}

func decodeClue(c *pb.Clue) Clue {
	return Clue{Wordings: each(c.Wordings, decodeTriple), Denied: c.Denied}
}

func encodeQuery(q Query) *pb.Query {
	return &pb.Query{Clues: each(q.Clues, encodeClue), Kind: q.Kind, Peers: each(q.Peers, func(p Peer) *pb.Peer {
		return &pb.Peer{Name: p.Name, Clues: each(p.Clues, encodeClue)}
	})}
}

func decodeQuery(q *pb.Query) Query {
	return Query{Clues: each(q.Clues, decodeClue), Kind: q.Kind, Peers: each(q.Peers, func(p *pb.Peer) Peer {
		return Peer{Name: p.Name, Clues: each(p.Clues, decodeClue)}
	})}
}

func encodeRanking(r Ranking) *pb.Ranking {
	return &pb.Ranking{Note: r.Note, Method: r.Method, Matches: each(r.Matches, func(m Match) *pb.Match {
		evidence := each(m.Evidence, func(e Support) *pb.Support {
			return &pb.Support{Edge: encodeTriple(e.Triple), Supports: e.Supports}
		})
		return &pb.Match{Entity: m.Entity, Iri: m.IRI, Score: m.Score, Basis: string(m.Basis), Evidence: evidence}
	})}
}

func decodeRanking(r *pb.Ranking) Ranking {
	return Ranking{Note: r.Note, Method: r.Method, Matches: each(r.Matches, func(m *pb.Match) Match {
		evidence := each(m.Evidence, func(e *pb.Support) Support {
			return Support{Triple: decodeTriple(e.Edge), Supports: e.Supports}
		})
		return Match{Entity: m.Entity, IRI: m.Iri, Score: m.Score, Basis: Basis(m.Basis), Evidence: evidence}
	})}
}

func (c *perceptionClient) EmbedText(ctx context.Context, texts []string) (Matrix, error) {
	return call(ctx, c.backendClient, c.text.Embed, &pb.Texts{Texts: texts}, func(reply *pb.Matrix) (Matrix, error) {
		var vectors Matrix
		err := cmp.Or(vectors.extend("vectors", decodeMatrix(reply), len(texts)), checkFinite("vectors", reply.Values...))
		return vectors, err
	})
}

func (s textServer) Embed(ctx context.Context, req *pb.Texts) (*pb.Matrix, error) {
	vectors, err := s.backend.EmbedText(ctx, req.Texts)
	return encodeMatrix(vectors), err
}
