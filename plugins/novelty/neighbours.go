package novelty

import (
	"context"
	"slices"

	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/plugins/internal/parallel"
	"example.com/abl/sdk"
)

// Cosines are computed for a block of queries and a panel of points at a time, which stay in the cache.
const (
	blockRows    = 96
	panelColumns = 8 * kernel.Lanes
)

// A space finds the nearest of some points, by cosine distance.
type space struct {
	points  int
	panels  [][]float32 // each has a point in a column
	set     kernel.Set
	threads int
}

type neighbour struct {
	index    int
	distance float32
}

// newSpace takes rows of length 1.
func newSpace(points sdk.Matrix, threads int) *space {
	s := &space{points: points.Rows(), set: kernel.Available()[0], threads: threads}
	for i := range s.points {
		if i%panelColumns == 0 {
			s.panels = append(s.panels, kernel.Floats(points.Columns*panelColumns))
		}
		for depth, value := range points.Row(i) {
			s.panels[i/panelColumns][depth*panelColumns+i%panelColumns] = value
		}
	}
	return s
}

// nearest gives each query, a row of length 1, its k nearest points in order.
func (s *space) nearest(ctx context.Context, queries sdk.Matrix, k int) ([][]neighbour, error) {
	near := make([][]neighbour, queries.Rows())
	return near, parallel.Try(ctx, s.threads, (len(near)+blockRows-1)/blockRows, func(_, block int) error {
		first := block * blockRows
		s.search(near[first:min(first+blockRows, len(near))], queries.Values[first*queries.Columns:], queries.Columns, k)
		return nil
	})
}

func (s *space) search(near [][]neighbour, queries []float32, depth, k int) {
	product := kernel.Product{
		Dst: kernel.Floats(len(near) * panelColumns), Bias: kernel.Floats(panelColumns), Columns: panelColumns,
		A: queries, Rows: kernel.Strides(len(near), depth), Depth: kernel.Strides(depth, 1),
	}
	for i := range near {
		near[i] = make([]neighbour, 0, k+1)
	}
	for p, panel := range s.panels {
		product.B = panel
		s.set.Multiply(product)
		first := p * panelColumns
		for i := range near {
			near[i] = admit(near[i], k, first, product.Dst[i*panelColumns:][:min(panelColumns, s.points-first)])
		}
	}
}

// admit adds the points from first on, given their cosines, and keeps the k nearest.
func admit(nearest []neighbour, k, first int, cosines []float32) []neighbour {
	for i, cosine := range cosines {
		place := len(nearest)
		if place == k && nearest[k-1].distance <= 1-cosine {
			continue
		}
		distance := max(0, 1-cosine)
		for place > 0 && nearest[place-1].distance > distance {
			place--
		}
		nearest = slices.Insert(nearest, place, neighbour{first + i, distance})
		nearest = nearest[:min(k, len(nearest))]
	}
	return nearest
}
