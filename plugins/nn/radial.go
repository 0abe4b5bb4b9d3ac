package nn

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
)

const (
	wideFalloff = 0.5     // over the median squared distance between centres
	ridge       = 1e-3    // keeps centres that are much alike from magnifying their rounding errors
	radialGain  = 3       // lets the next layer's weights be of the size that Adam reaches in a short cycle
	centreItems = 3       // are averaged in a centre, so that a model that is shared holds none of them
	mostKept    = 1 << 26 // outputs that a radial layer remembers
)

// placeCentres sets a radial layer by Nyström's method (Williams and Seeger, 2001): its centres lie
// among the training items, and its weights whiten the likenesses to them. A linear layer after it
// is then a kernel machine.
func placeCentres(set kernel.Set, model *network.Model, file *items.File, rows []int32, seed uint64) error {
	n, width, plain := model.Centres(), model.Input.Channels, newFeeder(set, model, 1)
	centres := model.Weights[network.RadialCentres]
	drawn := make([][]float32, min(n*centreItems, len(rows)))
	for i, pick := range rand.New(rand.NewPCG(seed, 1)).Perm(len(rows))[:len(drawn)] {
		drawn[i] = make([]float32, width)
		plain.readVector(drawn[i], file, int(rows[pick]))
	}
	for i := range len(drawn) / centreItems {
		averageNeighbours(centres[i*width:][:width], drawn[i*centreItems:])
	}
	r, gram := newRadial(set, model), make([]float64, 0, n*n)
	for centre := range slices.Chunk(centres, width) {
		for _, distance := range r.distances(centre)[:n] {
			gram = append(gram, float64(distance))
		}
	}
	falloff := wideFalloff / typical(gram)
	for i, distance := range gram {
		gram[i] = likeness(falloff * distance)
	}
	model.Weights[network.RadialFalloff][0] = float32(falloff)
	return whiten(model.Weights, mat.NewSymDense(n, gram))
}

// averageNeighbours moves the first item's nearest neighbours up behind it, and adds their mean with it to centre.
func averageNeighbours(centre []float32, drawn [][]float32) {
	distances := make([]float32, len(drawn))
	for i, item := range drawn {
		for f, value := range item {
			distances[i] += (value - drawn[0][f]) * (value - drawn[0][f])
		}
	}
	for i := range centreItems {
		nearest := i + slices.Index(distances[i:], slices.Min(distances[i:]))
		drawn[i], drawn[nearest] = drawn[nearest], drawn[i]
		distances[nearest] = distances[i]
		for f, value := range drawn[i] {
			centre[f] += value / centreItems
		}
	}
}

// typical is the median of the squared distances, but for those between copies of an item.
func typical(distances []float64) float64 {
	least := 1e-4 * floats.Max(distances)
	apart := slices.DeleteFunc(slices.Clone(distances), func(d float64) bool { return d <= max(least, 1e-6) })
	if len(apart) == 0 {
		return 1
	}
	slices.Sort(apart)
	return apart[len(apart)/2]
}

func likeness(scaledDistance float64) float64 {
	const farthest = 50 // short of the denormals
	near := math.Exp(-min(scaledDistance, farthest))
	narrow := near
	for range network.RadialPower - 1 {
		narrow *= near
	}
	return near + narrow
}

// whiten sets the weights to the inverse root of the centres' likenesses, and the biases so that their mean output is 0.
func whiten(tensors network.Tensors, gram *mat.SymDense) error {
	n := gram.SymmetricDim()
	mean := mat.NewVecDense(n, slices.Repeat([]float64{1 / float64(n)}, n))
	mean.MulVec(gram, mat.VecDenseCopyOf(mean))
	for i := range n {
		gram.SetSym(i, i, gram.At(i, i)+ridge)
	}
	var factors mat.Cholesky
	var root, inverse mat.TriDense
	if !factors.Factorize(gram) {
		return errors.New("the radial layer's centres are too much alike to be told apart; use fewer, or another perception.network")
	}
	factors.LTo(&root)
	if err := inverse.InverseTri(&root); err != nil {
		return err
	}
	for i := range n {
		for j := range i + 1 {
			tensors[network.RadialWeight][i*n+j] = float32(radialGain * inverse.At(i, j))
		}
	}
	var shift mat.VecDense
	shift.MulVec(&inverse, mean)
	for i := range n {
		tensors[network.RadialBias][i] = float32(-radialGain * shift.AtVec(i))
	}
	return nil
}

// A radial computes a radial layer. Since that never changes, it remembers its outputs for the last file.
type radial struct {
	set             kernel.Set
	count           int
	falloff         float64
	centres, weight []float32 // with a column for each centre
	norms, bias     []float32
	counting        []int32

	file *items.File
	kept []atomic.Pointer[[]float32] // by row
}

func newRadial(set kernel.Set, model *network.Model) *radial {
	n, width, tensors := model.Centres(), model.Input.Channels, model.Weights
	r := &radial{
		set: set, count: n, falloff: float64(tensors[network.RadialFalloff][0]),
		centres: toColumns(tensors[network.RadialCentres], n), weight: toColumns(tensors[network.RadialWeight], n),
		norms: kernel.Floats(kernel.Round(n)), bias: toColumns(tensors[network.RadialBias], n),
	}
	for i := range n {
		r.norms[i] = -squaredNorm(tensors[network.RadialCentres][i*width:][:width]) / 2
	}
	for i := range int32(max(n, width)) {
		r.counting = append(r.counting, i)
	}
	return r
}

// toColumns turns a matrix of so many rows, and pads what were its columns to whole vectors.
func toColumns(matrix []float32, rows int) []float32 {
	width, stride := len(matrix)/rows, kernel.Round(rows)
	turned := kernel.Floats(width * stride)
	for i, value := range matrix {
		turned[i%width*stride+i/width] = value
	}
	return turned
}

func squaredNorm(values []float32) (sum float32) {
	for _, value := range values {
		sum += value * value
	}
	return sum
}

func (r *radial) multiply(row, matrix, bias []float32) []float32 {
	product := kernel.Floats(len(bias))
	r.set.Multiply(kernel.Product{
		Dst: product, Bias: bias, A: row, B: matrix, Rows: r.counting[:1], Depth: r.counting[:len(row)], Columns: len(bias),
	})
	return product[:r.count]
}

// distances are squared, from a standardised item to each centre.
func (r *radial) distances(item []float32) []float32 {
	values, norm := r.multiply(item, r.centres, r.norms), squaredNorm(item)
	for i, value := range values {
		values[i] = max(norm-2*value, 0)
	}
	return values
}

func (r *radial) apply(item []float32) []float32 {
	values := r.distances(item)
	for i, distance := range values {
		values[i] = float32(likeness(r.falloff * float64(distance)))
	}
	return r.multiply(values, r.weight, r.bias)
}

// turnTo names the file that the next rows are of.
func (r *radial) turnTo(file *items.File) {
	if r.file != file {
		r.file, r.kept = file, make([]atomic.Pointer[[]float32], min(file.Count, mostKept/r.count))
	}
}

// outputs may be called by many workers at once. Read gives the standardised item, if it is needed.
func (r *radial) outputs(row int, read func() []float32) []float32 {
	if row >= len(r.kept) {
		return r.apply(read())
	}
	if r.kept[row].Load() == nil {
		r.kept[row].Store(new(r.apply(read())))
	}
	return *r.kept[row].Load()
}
