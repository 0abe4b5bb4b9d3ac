package loop

import (
	"encoding/json"
	"math"
	"testing"
)

func TestFiguresThatAreNotFiniteCanBeStored(t *testing.T) {
	const want = `[{"name":"a","value":null},{"name":"b","value":null},{"name":"c","value":0.5}]`
	figures := []Figure{{"a", math.NaN()}, {"b", math.Inf(-1)}, {"c", 0.5}}
	for range 2 {
		text, err := json.Marshal(figures)
		if err != nil || string(text) != want {
			t.Fatalf("stored as %s, %v", text, err)
		}
		figures = nil
		if err := json.Unmarshal(text, &figures); err != nil {
			t.Fatal(err)
		}
	}
}
