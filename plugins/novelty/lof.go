package novelty

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/vectors"
)

// lof is the local outlier factor (Breunig et al., 2000) by cosine distance, as Huang et al. (2023)
// use it. It is fitted on labelled items, because among unlabelled ones a new class is as dense as
// any other; and on a sample of them, so that its cost grows only linearly with the data.
type lof struct {
	marker
	options lofOptions
}

type lofOptions struct {
	Neighbours int     `option:"neighbours" help:"how many nearest labelled items judge an item's density"`
	Reference  int     `option:"reference" help:"the most labelled items to compare with"`
	Share      float64 `option:"share" help:"the part of the unlabelled items that is new; 0 estimates it"`
}

var lofDefaults = lofOptions{Neighbours: 20, Reference: 4000}

// NewLOF returns the detector that scores items by their local outlier factor.
func NewLOF(log hclog.Logger) sdk.Detector {
	return &lof{marker: marker{log: log}, options: lofDefaults}
}

func (*lof) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name:    "lof",
		Version: sdk.Version,
		Service: sdk.Novelty,
		Summary: "marks the items whose embeddings lie in sparser places than their labelled neighbours do",
		Options: sdk.OptionsOf(lofDefaults),
	}, nil
}

func (l *lof) Configure(_ context.Context, config *sdk.Config) error {
	if err := config.Decode(&l.options); err != nil {
		return err
	}
	if l.options.Neighbours < 1 || l.options.Reference <= l.options.Neighbours {
		return mistake.Errorf("neighbours must be at least 1, and reference greater than neighbours")
	}
	return l.configure(l.options.Share, config.Threads)
}

func (l *lof) Detect(ctx context.Context, req *sdk.DetectRequest) (*sdk.DetectResponse, error) {
	count := req.Reference.Embeddings.Rows()
	if count < 2 {
		return nil, mistake.Errorf("the local outlier factor needs at least two labelled items, and has %d", count)
	}
	sample := rand.New(rand.NewPCG(req.Seed, 0)).Perm(count)[:min(count, l.options.Reference)]
	fitted, err := fitDensity(ctx, vectors.Pick(req.Reference.Embeddings, sample), min(l.options.Neighbours, len(sample)-1), l.threads)
	if err != nil {
		return nil, err
	}
	pool, err := fitted.factors(ctx, req.Pool.Embeddings)
	if err != nil {
		return nil, err
	}
	holdout, err := fitted.factors(ctx, req.Holdout.Embeddings)
	if err != nil {
		return nil, err
	}
	return l.propose(ctx, req, pool, holdout)
}

// density knows how crowded the place of each reference item is.
type density struct {
	*space
	k      int
	radius []float32 // distance to the k-th neighbour
	local  []float32 // local reachability density
}

func fitDensity(ctx context.Context, reference sdk.Matrix, k, threads int) (*density, error) {
	reference = vectors.Units(reference)
	d := &density{space: newSpace(reference, threads), k: k}
	near, err := d.nearest(ctx, reference, k+1)
	if err != nil {
		return nil, err
	}
	for i := range near {
		near[i] = slices.DeleteFunc(near[i], func(n neighbour) bool { return n.index == i })[:k]
		d.radius = append(d.radius, near[i][k-1].distance)
	}
	for _, nearest := range near {
		d.local = append(d.local, d.reachability(nearest))
	}
	return d, nil
}

func (d *density) reachability(nearest []neighbour) float32 {
	reach := float32(1e-9) // so that duplicates are not infinitely dense
	for _, n := range nearest {
		reach += max(n.distance, d.radius[n.index])
	}
	return float32(len(nearest)) / reach
}

func (d *density) factors(ctx context.Context, embeddings sdk.Matrix) ([]float32, error) {
	near, err := d.nearest(ctx, vectors.Units(embeddings), d.k)
	if err != nil {
		return nil, err
	}
	factors := make([]float32, len(near))
	for i, nearest := range near {
		var around float32
		for _, n := range nearest {
			around += d.local[n.index]
		}
		factors[i] = around / float32(d.k) / d.reachability(nearest)
	}
	return factors, nil
}
