package sdk

import (
	"fmt"
	"math"
	"slices"

	"example.com/abl/sdk/internal/pb"
)

// each converts every element. No elements give nil, as they do on the wire.
func each[From, To any](values []From, convert func(From) To) []To {
	converted := slices.Grow([]To(nil), len(values))
	for _, value := range values {
		converted = append(converted, convert(value))
	}
	return converted
}

func narrow(values []int) []int32 { return each(values, func(v int) int32 { return int32(v) }) }
func widen(values []int32) []int  { return each(values, func(v int32) int { return int(v) }) }

// Paths travel as bytes, since a string on the wire must be UTF-8.
func encodePaths(paths []string) [][]byte {
	return each(paths, func(p string) []byte { return []byte(p) })
}
func decodePaths(paths [][]byte) []string {
	return each(paths, func(p []byte) string { return string(p) })
}

// joinRows lays one row of each element end to end.
func joinRows[E, T any](elements []E, row func(E) []T) (lengths []int32, values []T) {
	lengths = make([]int32, len(elements))
	total := 0
	for i, element := range elements {
		lengths[i] = int32(len(row(element)))
		total += int(lengths[i])
	}
	values = make([]T, 0, total)
	for _, element := range elements {
		values = append(values, row(element)...)
	}
	return lengths, values
}

func floatRows[E any](elements []E, row func(E) []float32) *pb.FloatRows {
	lengths, values := joinRows(elements, row)
	return &pb.FloatRows{Lengths: lengths, Values: values}
}

func intRows[E any](elements []E, row func(E) []int32) *pb.IntRows {
	lengths, values := joinRows(elements, row)
	return &pb.IntRows{Lengths: lengths, Values: values}
}

// splitRows undoes joinRows without copying. An empty row is nil.
func splitRows[T any](what string, lengths []int32, values []T) ([][]T, error) {
	rows := slices.Grow([][]T(nil), len(lengths))[:len(lengths)]
	for i, length := range lengths {
		if length < 0 || int(length) > len(values) {
			return nil, fmt.Errorf("row %d of %s has length %d, but %d values are left", i, what, length, len(values))
		}
		if length > 0 {
			rows[i], values = values[:length:length], values[length:]
		}
	}
	return rows, checkCount("values after the last row of "+what, len(values), 0)
}

// A table numbers distinct values in the order in which they come.
type table[T comparable] struct {
	values  []T
	indices map[T]int32
}

// index is -1 for the zero value.
func (t *table[T]) index(value T) int32 {
	var zero T
	if value == zero {
		return -1
	}
	index, known := t.indices[value]
	if !known {
		if t.indices == nil {
			t.indices = map[T]int32{}
		}
		index = int32(len(t.values))
		t.indices[value], t.values = index, append(t.values, value)
	}
	return index
}

// lookUp undoes table.index.
func lookUp[T any](values []*T, index int32) *T {
	if index < 0 {
		return nil
	}
	return values[index]
}

// pieceSize is about how many values a call carries each way, where a batch may be split.
const pieceSize = 8 << 20

// inPieces calls do for runs of elements whose sizes add up to about pieceSize, and at least once.
func inPieces[E any](elements []E, size func(E) int, do func([]E) error) error {
	start, total := 0, 0
	for i, element := range elements {
		if total >= pieceSize {
			if err := do(elements[start:i]); err != nil {
				return err
			}
			start, total = i, 0
		}
		total += size(element)
	}
	return do(elements[start:])
}

// appendPiece takes over the first piece, which is usually the only one, rather than copy it.
func appendPiece[T any](all, piece []T) []T {
	if all == nil {
		return piece
	}
	return append(all, piece...)
}

func encodeMatrix(m Matrix) *pb.Matrix {
	return &pb.Matrix{Columns: int64(m.Columns), Values: m.Values}
}

func decodeMatrix(m *pb.Matrix) Matrix {
	return Matrix{Columns: int(m.GetColumns()), Values: m.GetValues()}
}

// outcomes are in the order of the protocol's enum.
var outcomes = []Outcome{Unknown, Feasible, Optimal, Infeasible, Crashed, NotInstalled}

func encodeOutcome(outcome Outcome) pb.Outcome { return pb.Outcome(slices.Index(outcomes, outcome)) }

func checkOutcomes(values ...pb.Outcome) error {
	return checkRange("outcomes", values, pb.Outcome_UNKNOWN, pb.Outcome_INFEASIBLE)
}

func checkCount(what string, got, want int) error {
	if got != want {
		return fmt.Errorf("%d %s, expected %d", got, what, want)
	}
	return nil
}

// checkRange refuses NaN too.
func checkRange[T ~int32 | float32 | float64](what string, values []T, least, most T) error {
	for i, value := range values {
		if inside := value >= least && value <= most; !inside {
			return fmt.Errorf("entry %d of %s is %v, outside %v to %v", i, what, value, least, most)
		}
	}
	return nil
}

func checkFinite[T float32 | float64](what string, values ...T) error {
	for _, value := range values {
		if math.IsNaN(float64(value - value)) {
			return fmt.Errorf("%v in %s, expected a finite number", value, what)
		}
	}
	return nil
}

// checkProbabilities leaves room for rounding.
func checkProbabilities(what string, values []float32) error {
	return checkRange(what, values, 0, 1.01)
}
