package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/abl/plugins/internal/kernel/basis"
)

// dice makes the same inputs for every set.
type dice struct{ *rand.Rand }

// floats has spare values at the end, so that a write past the wanted ones shows.
func (d dice) floats(n int) []float32 {
	values := make([]float32, n+2*Lanes)
	for i := range values {
		values[i] = 2*d.Float32() - 1
	}
	return values
}

// coarse has many zeros and ties.
func (d dice) coarse(n int) []float32 {
	values := d.floats(n)
	for i := range values {
		values[i] = float32(d.IntN(5) - 2)
	}
	return values
}

func (d dice) offsets(n, below int) []int32 {
	offsets := make([]int32, n)
	for i := range offsets {
		offsets[i] = int32(d.IntN(below))
	}
	return offsets
}

// places returns n rows' starts, in no order.
func (d dice) places(n, columns int) (places []int32) {
	for _, row := range d.Perm(n) {
		places = append(places, int32(row*columns))
	}
	return places
}

// compare runs random cases on every set, against the plain one. Sets in assembly must agree exactly.
func compare(t *testing.T, cases int, run func(set Set, d dice) []float32) {
	t.Helper()
	sets := Available()
	if len(sets) == 1 {
		t.Skip("there is no assembly for this processor")
	}
	for seed := range uint64(cases) {
		results := make([][]float32, len(sets))
		for i, set := range sets {
			results[i] = run(set, dice{rand.New(rand.NewPCG(seed, 1))})
		}
		want := results[len(sets)-1]
		for i, got := range results[:len(sets)-1] {
			near := func(a, b float32) bool { return math.Abs(float64(a-b)) <= 2e-5*(1+math.Abs(float64(b))) }
			if !slices.EqualFunc(got, want, near) || !slices.Equal(got, results[0]) {
				t.Fatalf("%s differs in case %d", sets[i].Name(), seed)
			}
		}
	}
}

func TestMultiply(t *testing.T) {
	compare(t, 300, func(set Set, d dice) []float32 {
		rows, depth, columns := 1+d.IntN(26), 1+d.IntN([]int{9, 9, 200}[d.IntN(3)]), Lanes*(1+d.IntN(17))
		p := Product{
			Dst: d.floats(rows * columns), A: d.floats(100), B: d.floats(depth * columns),
			Rows: d.offsets(rows, 50), Depth: d.offsets(depth, 50), Columns: columns,
		}
		if d.IntN(2) == 0 {
			p.Bias = d.floats(columns)[:columns]
		}
		set.Multiply(p)
		return p.Dst
	})
}

func TestAddRows(t *testing.T) {
	for _, set := range Available() {
		dst := slices.Repeat([]float32{1}, Lanes)
		AddRows(set, dst, slices.Repeat([]float32{0, 1, 2, 3, 4, 5, 6, 7}, 1000))
		if want := []float32{1, 1001, 2001, 3001, 4001, 5001, 6001, 7001}; !slices.Equal(dst, want) {
			t.Errorf("%s: got %v, want %v", set.Name(), dst, want)
		}
	}
}

func TestTransform(t *testing.T) {
	compare(t, 120, func(set Set, d dice) []float32 {
		tiles, columns := 1+d.IntN(5), Lanes*(1+d.IntN(4))
		transform := Transform{
			Basis: basis.All[d.IntN(len(basis.All))], Columns: columns,
			Dst: Tiles{d.floats(50 * tiles * columns), d.places(tiles, 2*columns), 7 * columns, columns},
			Src: Tiles{d.coarse(1500), d.offsets(tiles, 100), d.IntN(200), d.IntN(50)},
		}
		set.Transform(transform)
		return transform.Dst.Values
	})
}

func (d dice) rows(n, columns int) Rows { return Rows{d.floats(n * columns), d.places(n, columns)} }

func (d dice) floor() float32 { return []float32{0, NoFloor}[d.IntN(2)] }

func TestMoments(t *testing.T) {
	compare(t, 60, func(set Set, d dice) []float32 {
		rows, columns := 1+d.IntN(20), Lanes*(1+d.IntN(8))
		sums, products := d.floats(columns), d.floats(columns)
		set.Moments(sums[:columns], products, d.rows(rows, columns), d.rows(rows, columns+3))
		return slices.Concat(sums, products)
	})
}

func TestMix(t *testing.T) {
	compare(t, 60, func(set Set, d dice) []float32 {
		rows, columns := 1+d.IntN(20), Lanes*(1+d.IntN(8))
		m := Mixture{
			Dst: d.rows(rows, columns+1), A: d.rows(rows, columns), B: d.rows(rows, columns),
			ByA: d.floats(columns), ByB: d.floats(columns), Offset: d.floats(columns)[:columns], Floor: d.floor(),
		}
		set.Mix(m)
		return m.Dst.Values
	})
}

func TestPool(t *testing.T) {
	compare(t, 60, func(set Set, d dice) []float32 {
		windows, cells, columns := 1+d.IntN(9), 1+d.IntN(9), Lanes*(1+d.IntN(4))
		p := Pooling{
			Src: Rows{d.coarse(windows * cells * columns), d.places(windows*cells, columns)}, Labels: d.offsets(windows*cells, 1000), Cells: cells, Columns: columns,
			Dst: d.floats(windows * columns), Winners: d.offsets((windows+1)*columns, 9), Places: d.places(windows, columns), Floor: d.floor(),
		}
		set.Pool(p)
		for _, winner := range p.Winners {
			p.Dst = append(p.Dst, float32(winner))
		}
		return p.Dst
	})
}

func TestCollectGatherScatter(t *testing.T) {
	compare(t, 300, func(set Set, d dice) []float32 {
		windows, columns := 1+d.IntN(9), Lanes*(1+d.IntN(2))
		c := Collection{
			Gradients: d.coarse(windows * columns), Winners: d.offsets(windows*columns, 12),
			Places: d.places(windows, columns), Sums: d.floats(columns)[:columns],
		}
		for i := range c.Winners {
			c.Winners[i] = max(5*(c.Winners[i]-3), -1)
		}
		var lists Lists
		set.Collect(&lists, c)
		patch := NewPatch(1+d.IntN(11), Lanes*(1+d.IntN(4)), 40)
		gathered, scattered := d.floats(columns*patch.Size()), d.floats(500)
		set.Gather(gathered, d.floats(500), &lists, patch)
		set.Scatter(d.floats(columns*patch.Size()), scattered, &lists, patch)
		return slices.Concat(c.Sums[:cap(c.Sums)], gathered, scattered)
	})
}

func TestGate(t *testing.T) {
	compare(t, 10, func(set Set, d dice) []float32 {
		n := Lanes * (1 + d.IntN(9))
		values, gates := d.floats(n), d.coarse(n)
		gates[0] = float32(math.NaN())
		set.Gate(values[:n], gates)
		return values
	})
}

func TestTranspose(t *testing.T) {
	compare(t, 60, func(set Set, d dice) []float32 {
		rows, columns := Lanes*(1+d.IntN(4)), Lanes*(1+d.IntN(4))
		dst := d.floats(rows * columns)
		set.Transpose(dst, d.floats(rows*columns), rows, columns)
		return dst
	})
}

var someStep = &AdamStep{Beta1: 0.9, Gain1: 0.1, Beta2: 0.99, Gain2: 0.01, Keep: 0.98, Rate: 0.3, Epsilon: 0.02}

func TestAdam(t *testing.T) {
	compare(t, 10, func(set Set, d dice) []float32 {
		n := Lanes * (1 + d.IntN(9))
		weights, mean, square := d.floats(n), d.floats(n), d.floats(n)
		for range 2 {
			set.Adam(weights, mean, square, d.floats(n)[:n], someStep)
		}
		return slices.Concat(weights, mean, square)
	})
}

func TestAdamLeavesNoDenormals(t *testing.T) {
	for _, set := range Available() {
		mean, square := []float32{1, -1, 1, -1, 1, -1, 1, -1}, slices.Repeat([]float32{1}, Lanes)
		for range 10_000 {
			set.Adam(Floats(Lanes), mean, square, Floats(Lanes), someStep)
		}
		if got, want := fmt.Sprint(mean[:2], square[0]), fmt.Sprint([]int{0, 0}, tiny); got != want {
			t.Errorf("%s: idle moments end at %s, want %s", set.Name(), got, want)
		}
	}
}

func TestWiden(t *testing.T) {
	compare(t, 40, func(set Set, d dice) []float32 {
		src := make([]byte, 1+d.IntN(40))
		for i := range src {
			src[i] = byte(d.IntN(256))
		}
		dst := d.floats(len(src))
		set.Widen(dst, src, 0.01, -1)
		return dst
	})
}

func TestWarp(t *testing.T) {
	compare(t, 60, func(set Set, d dice) []float32 {
		width, height, n := 1+d.IntN(9), 1+d.IntN(9), Lanes*(1+d.IntN(9))
		f := d.floats(6)
		m := &Affine{6 * f[0], 6 * f[1], 4 + f[2], 6 * f[3], 6 * f[4], 4 + f[5], float32(width - 1), float32(height - 1)}
		dst := d.floats(n)
		set.Warp(dst[:n], d.floats((height+1)*width + 1)[:(height+1)*width+1], d.floats(n), d.floats(n), m)
		return dst
	})
}
