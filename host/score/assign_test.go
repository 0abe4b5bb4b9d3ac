package score

import (
	"math/rand/v2"
	"testing"
)

// mostGain tries every pairing of the rows with the columns that are not taken.
func mostGain(gain [][]int, taken uint) int {
	if len(gain) == 0 {
		return 0
	}
	most := mostGain(gain[1:], taken)
	for column, value := range gain[0] {
		if taken&(1<<column) == 0 {
			most = max(most, value+mostGain(gain[1:], taken|1<<column))
		}
	}
	return most
}

func TestAssignMatchesBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		gain, columns := make([][]int, random.IntN(6)), random.IntN(6)
		for row := range gain {
			for range columns {
				gain[row] = append(gain[row], random.IntN(9))
			}
		}
		total, taken := 0, map[int]bool{}
		for row, column := range assign(gain, columns) {
			if column == unmatched {
				continue
			}
			if taken[column] {
				t.Fatalf("%v: column %d is taken twice", gain, column)
			}
			taken[column] = true
			total += gain[row][column]
		}
		if want := mostGain(gain, 0); total != want {
			t.Fatalf("%v: gained %d, want %d", gain, total, want)
		}
	}
}
