package ground

import (
	"fmt"
	"strings"
	"testing"

	"example.com/abl/sdk"
)

// Trying every rule in every round would pass the limit on steps.
func TestLongCycle(t *testing.T) {
	const length = 20_000
	var text strings.Builder
	for i := range length {
		fmt.Fprintf(&text, "p%d :- p%d.\n", (i+1)%length, i)
	}
	last := sdk.Predicate{Name: fmt.Sprint("p", length-1)}
	program, err := New(t.Context(), &sdk.Knowledge{Sources: []sdk.Source{{Text: text.String() + "p0."}}, Targets: []sdk.Predicate{last}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := program.Static().Conclude().Targets; len(got) != 1 {
		t.Errorf("got %v, want %s", got, last.Name)
	}
}
