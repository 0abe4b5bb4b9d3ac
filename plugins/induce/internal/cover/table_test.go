package cover

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/abl/sdk/logic/bias"
)

func randomValues(random *rand.Rand, count int, below int32) []int32 {
	values := make([]int32, count)
	for i := range values {
		values[i] = random.Int32N(below)
	}
	return values
}

// unifies reports whether a tuple agrees with the values of the variables that have one.
func unifies(variables []int, tuple, bound []int32) bool {
	for c, v := range variables {
		if v == len(bound) {
			bound = append(slices.Clip(bound), tuple[c])
		}
		if bound[v] != tuple[c] {
			return false
		}
	}
	return true
}

func TestMatchAgreesWithNestedLoops(t *testing.T) {
	choices := [][]int{{}, {0}, {2}, {1, 0}, {0, 0}, {2, 1}, {2, 2}, {2, 3}, {0, 2, 1}, {2, 0, 2}}
	random, matched := rand.New(rand.NewPCG(1, 1)), 0
	var m Matches
	for range 2000 {
		literal := bias.Literal{Variables: choices[random.IntN(len(choices))]}
		literal.Negated = !slices.Contains(literal.Variables, 2) && random.IntN(2) == 0
		arity, size := len(literal.Variables), random.IntN(8)
		tuples, scenes := randomValues(random, arity*size, 3), []int32(nil)
		if random.IntN(2) == 0 {
			scenes = randomValues(random, size, 3)
		}
		var table Table
		var want []int32
		for row := range int32(6) {
			values, scene, count := randomValues(random, 2, 4), random.Int32N(4), 0
			table.Add(bias.Literal{Variables: []int{0, 1}}, row, scene, values)
			for i := range size {
				if (scenes == nil || scenes[i] == scene) && unifies(literal.Variables, tuples[i*arity:], values) {
					count++
				}
			}
			if literal.Negated {
				count = 1 - min(count, 1)
			}
			want = append(want, slices.Repeat([]int32{row}, count)...)
		}
		if !table.Match(NewRelation(arity, size, tuples, scenes), literal, &m) || !slices.Equal(m.Rows, want) {
			t.Fatalf("%+v on %v in scenes %v matches the rows %v of %+v, want %v", literal, tuples, scenes, m.Rows, table, want)
		}
		matched += len(want)
	}
	if matched == 0 {
		t.Error("nothing matched")
	}
}
