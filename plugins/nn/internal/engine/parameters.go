package engine

import (
	"math"

	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/sdk/network"
)

// parameters is a layer's matrix, with a column for each output channel, a row for each input,
// and a last row of biases. Padding starts at zero, gets no gradient, and so stays zero.
type parameters struct {
	stage                 network.Stage
	weightName, biasName  string  // without a name, the biases stay zero
	rows, columns         int     // without the biases
	order                 []int32 // the row of each input, in the order of package network
	weights, mean, square []float32
}

func newParameters(stage network.Stage, rows int, order []int32) parameters {
	p := parameters{stage: stage, rows: rows, columns: kernel.Round(stage.Out.Channels), order: order}
	p.weightName = stage.WeightName()
	if !stage.Norm {
		p.biasName = stage.BiasName()
	}
	size := (rows + 1) * p.columns
	p.weights, p.mean, p.square = kernel.Floats(size), kernel.Floats(size), kernel.Floats(size)
	return p
}

func (p *parameters) matrix() *parameters { return p }

// size counts the weights, without the biases.
func (p *parameters) size() int { return p.rows * p.columns }

func (p *parameters) bias() []float32 { return p.weights[p.size():] }

// adam updates the rows from the given one on, as far as the gradients go. Biases do not decay.
func (p *parameters) adam(set kernel.Set, row int, gradients []float32, step kernel.AdamStep) {
	if row == p.rows {
		step.Keep = 1
	}
	step.Rate *= Pace(len(p.order))
	from := row * p.columns
	set.Adam(p.weights[from:], p.mean[from:], p.square[from:], gradients, &step)
}

// Pace is the share of the rate by which a unit with so many inputs steps. Adam moves every weight
// about as far, so a unit with many would overshoot and die.
func Pace(inputs int) float32 {
	const many = 100
	return float32(min(1, math.Sqrt(many/float64(inputs))))
}

// pair visits each stored value together with its place in a matrix.
func (p *parameters) pair(tensors network.Tensors, matrix []float32, visit func(stored, live *float32)) {
	weights, biases := tensors[p.weightName], tensors[p.biasName]
	for column := range p.stage.Out.Channels {
		for i, row := range p.order {
			visit(&weights[column*len(p.order)+i], &matrix[int(row)*p.columns+column])
		}
	}
	for column := range biases {
		visit(&biases[column], &matrix[p.size()+column])
	}
}

func (p *parameters) read(tensors network.Tensors, matrix []float32) {
	p.pair(tensors, matrix, func(stored, live *float32) { *live = *stored })
}

func (p *parameters) write(tensors network.Tensors, matrix []float32) {
	tensors[p.weightName] = make([]float32, p.stage.Out.Channels*len(p.order))
	if p.biasName != "" {
		tensors[p.biasName] = make([]float32, p.stage.Out.Channels)
	}
	p.pair(tensors, matrix, func(stored, live *float32) { *stored = *live })
}
