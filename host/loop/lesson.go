package loop

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/vectors"
)

// A lesson is items of one kind, each with what the network should say of it.
type lesson struct {
	heads   []int
	rows    []int32
	targets sdk.Matrix
}

func newLesson(heads []int, capacity int) *lesson {
	width := 0
	for _, classes := range heads {
		width += classes
	}
	return &lesson{heads: heads, targets: sdk.Matrix{Columns: width, Values: make([]float32, 0, capacity*width)}}
}

// add appends an item, and returns its row of targets, all zero, to be filled.
func (l *lesson) add(row int32) []float32 {
	l.rows = append(l.rows, row)
	l.targets.Values = append(l.targets.Values, make([]float32, l.targets.Columns)...)
	return l.targets.Row(len(l.rows) - 1)
}

func (l *lesson) addLabelled(item *task.Labelled) {
	for head, target := range l.byHead(l.add(item.Row)) {
		if class := item.Classes[head]; class != task.Unlabelled {
			target[class] = 1
		}
	}
}

// byHead cuts a row of targets into a view for each head.
func (l *lesson) byHead(row []float32) iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		start := 0
		for head, classes := range l.heads {
			if !yield(head, row[start:start+classes]) {
				return
			}
			start += classes
		}
	}
}

// sharpen raises each target to a power, so that items which no target constrains settle on a class
// too. Each class keeps about the weight that it had: otherwise one that is easily confused with
// others would lose a little at every stretch, until it was gone.
func (l *lesson) sharpen(power float64) {
	before := l.classWeights()
	if power == 2 { // as it is for most of a run
		l.reshape(func(_ int, p float32) float32 { return p * p })
	} else {
		l.reshape(func(_ int, p float32) float32 { return float32(math.Pow(float64(p), power)) })
	}
	after := l.classWeights()
	l.reshape(func(column int, p float32) float32 { return p * (before[column] + 1) / (after[column] + 1) })
}

func (l *lesson) classWeights() []float32 {
	weights := make([]float32, l.targets.Columns)
	for row := range slices.Chunk(l.targets.Values, len(weights)) {
		for column, value := range row {
			weights[column] += value
		}
	}
	return weights
}

// reshape maps each class's probability, and gives every target its old weight again.
func (l *lesson) reshape(change func(column int, p float32) float32) {
	for i := range l.rows {
		column := 0
		for _, target := range l.byHead(l.targets.Row(i)) {
			if weight := vectors.Sum(target); weight > 0 {
				for class := range target {
					target[class] = change(column+class, target[class]/weight)
				}
				scaleTo(weight, target)
			}
			column += len(target)
		}
	}
}

// smooth spreads a share of each target's weight over all its classes.
func (l *lesson) smooth(share float32) {
	for i := range l.rows {
		for _, target := range l.byHead(l.targets.Row(i)) {
			even := vectors.Sum(target) / float32(len(target))
			for class := range target {
				target[class] += share * (even - target[class])
			}
		}
	}
}

func (l *lesson) shuffle(random *rand.Rand) {
	spare := slices.Clone(l.targets.Row(0))
	random.Shuffle(len(l.rows), func(i, j int) {
		l.rows[i], l.rows[j] = l.rows[j], l.rows[i]
		copy(spare, l.targets.Row(i))
		copy(l.targets.Row(i), l.targets.Row(j))
		copy(l.targets.Row(j), spare)
	})
}

func scaleTo(total float32, values []float32) {
	scale := total / vectors.Sum(values)
	for i := range values {
		values[i] *= scale
	}
}
