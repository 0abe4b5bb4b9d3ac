package score

import (
	"math"
	"slices"
)

// unmatched is the partner of a row that gets no column.
const unmatched = -1

// assign pairs rows with columns, one to one, so that the sum of their gains is greatest, and
// returns each row's column. It is the Hungarian method, by shortest augmenting paths.
func assign(gain [][]int, columns int) []int {
	size := max(len(gain), columns) // padded to a square with gains of 0
	a := assignment{
		cost: func(row, column int) int {
			if row >= len(gain) || column >= columns {
				return 0
			}
			return -gain[row][column]
		},
		rowPrice:    make([]int, size),
		columnPrice: make([]int, size+1),
		rowOf:       slices.Repeat([]int{unmatched}, size+1),
	}
	for row := range size {
		a.add(row)
	}
	partners := slices.Repeat([]int{unmatched}, len(gain))
	for column, row := range a.rowOf[:columns] {
		if row < len(gain) {
			partners[row] = column
		}
	}
	return partners
}

// An assignment is optimal for the rows added so far: no cost is below the sum of its row's and
// column's prices, and those of its pairs equal it. The last column is where a new row starts.
type assignment struct {
	cost                  func(row, column int) int
	rowPrice, columnPrice []int
	rowOf                 []int
}

func (a *assignment) add(row int) {
	start := len(a.rowOf) - 1
	a.rowOf[start] = row
	slack := slices.Repeat([]int{math.MaxInt}, start)
	previous, reached := make([]int, start), make([]bool, start+1)
	column := start
	for a.rowOf[column] != unmatched {
		reached[column] = true
		from, nearest := a.rowOf[column], unmatched
		for c := range start {
			if reached[c] {
				continue
			}
			if gap := a.cost(from, c) - a.rowPrice[from] - a.columnPrice[c]; gap < slack[c] {
				slack[c], previous[c] = gap, column
			}
			if nearest == unmatched || slack[c] < slack[nearest] {
				nearest = c
			}
		}
		a.reprice(reached, slack, slack[nearest])
		column = nearest
	}
	for ; column != start; column = previous[column] {
		a.rowOf[column] = a.rowOf[previous[column]]
	}
}

func (a *assignment) reprice(reached []bool, slack []int, step int) {
	for column, isReached := range reached {
		if isReached {
			a.rowPrice[a.rowOf[column]] += step
			a.columnPrice[column] -= step
		} else {
			slack[column] -= step
		}
	}
}
