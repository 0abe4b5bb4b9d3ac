package novelty

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hashicorp/go-hclog"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"example.com/abl/plugins/internal/parallel"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/vectors"
)

// lof is the local outlier factor (Breunig et al., 2000) by cosine distance, as Huang et al. (2023)
// use it. It is fitted on labelled items, because among unlabelled ones a new class is as dense as
// any other; and on a sample of them, so that its cost grows only linearly with the data.
type lof struct {
	log     hclog.Logger
	options lofOptions
	threads int
}

type lofOptions struct {
	Neighbours int     `option:"neighbours" help:"how many nearest labelled items judge an item's density"`
	Reference  int     `option:"reference" help:"the most labelled items to compare with"`
	Share      float64 `option:"share" help:"the part of the unlabelled items that is new; 0 estimates it"`
}

var lofDefaults = lofOptions{Neighbours: 20, Reference: 4000}

// NewLOF returns the detector that scores items by their local outlier factor.
func NewLOF(log hclog.Logger) sdk.Detector { return &lof{log: log, options: lofDefaults, threads: 1} }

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
	l.threads = max(1, config.Threads)
	return marking{Share: l.options.Share}.check()
}

func (l *lof) Detect(ctx context.Context, req *sdk.DetectRequest) (*sdk.DetectResponse, error) {
	count := req.Reference.Embeddings.Rows()
	if count < 2 {
		return nil, mistake.Errorf("the local outlier factor needs at least two labelled items, and has %d", count)
	}
	sample := rand.New(rand.NewPCG(req.Seed, 0)).Perm(count)[:min(count, l.options.Reference)]
	reference := vectors.Units(vectors.Pick(req.Reference.Embeddings, sample))
	fitted := density{reference: reference, k: min(l.options.Neighbours, len(sample)-1), threads: l.threads}
	if err := fitted.fit(ctx); err != nil {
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
	return marking{Share: l.options.Share}.propose(ctx, l.log, req, pool, holdout)
}

// density knows how crowded the place of each reference item is.
type density struct {
	reference  sdk.Matrix // of unit rows
	k, threads int
	radius     []float32 // distance to the k-th neighbour
	local      []float32 // local reachability density
}

type neighbour struct {
	index    int
	distance float32
}

func (d *density) fit(ctx context.Context) error {
	near := make([][]neighbour, d.reference.Rows())
	d.radius = make([]float32, len(near))
	err := d.visitNearest(ctx, d.reference, d.k+1, func(i int, nearest []neighbour) {
		near[i] = slices.DeleteFunc(slices.Clone(nearest), func(n neighbour) bool { return n.index == i })[:d.k]
		d.radius[i] = near[i][d.k-1].distance
	})
	if err != nil {
		return err
	}
	for _, nearest := range near {
		d.local = append(d.local, d.reachability(nearest))
	}
	return nil
}

func (d *density) reachability(nearest []neighbour) float32 {
	reach := float32(1e-9) // so that duplicates are not infinitely dense
	for _, n := range nearest {
		reach += max(n.distance, d.radius[n.index])
	}
	return float32(len(nearest)) / reach
}

func (d *density) factors(ctx context.Context, embeddings sdk.Matrix) ([]float32, error) {
	factors := make([]float32, embeddings.Rows())
	return factors, d.visitNearest(ctx, vectors.Units(embeddings), d.k, func(i int, nearest []neighbour) {
		var around float32
		for _, n := range nearest {
			around += d.local[n.index]
		}
		factors[i] = around / float32(d.k) / d.reachability(nearest)
	})
}

// visitNearest calls visit, from several goroutines, with each query's k nearest reference items.
func (d *density) visitNearest(ctx context.Context, queries sdk.Matrix, k int, visit func(int, []neighbour)) error {
	const block = 64
	return parallel.Try(ctx, d.threads, (queries.Rows()+block-1)/block, func(_, b int) error {
		first, last := b*block, min((b+1)*block, queries.Rows())
		part := sdk.Matrix{Columns: queries.Columns, Values: queries.Values[first*queries.Columns : last*queries.Columns]}
		cosines := sdk.NewMatrix(part.Rows(), d.reference.Rows())
		blas32.Gemm(blas.NoTrans, blas.Trans, 1, general(part), general(d.reference), 0, general(cosines))
		for i := range part.Rows() {
			visit(first+i, nearestOf(cosines.Row(i), k))
		}
		return nil
	})
}

// nearestOf returns the k greatest cosines as distances, nearest first.
func nearestOf(cosines []float32, k int) []neighbour {
	nearest := make([]neighbour, 0, k+1)
	for index, cosine := range cosines {
		distance := max(0, 1-cosine)
		place := len(nearest)
		for place > 0 && nearest[place-1].distance > distance {
			place--
		}
		if place < k {
			nearest = slices.Insert(nearest, place, neighbour{index, distance})
			nearest = nearest[:min(k, len(nearest))]
		}
	}
	return nearest
}

func general(m sdk.Matrix) blas32.General {
	return blas32.General{Rows: m.Rows(), Cols: m.Columns, Stride: m.Columns, Data: m.Values}
}
