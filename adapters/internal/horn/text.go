package horn

import (
	"fmt"
	"strings"
)

// Text is a file for a solver, written a line at a time.
type Text struct{ strings.Builder }

// Line adds a line.
func (t *Text) Line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// Each adds a line for each value.
func (t *Text) Each(format string, values []string) {
	for _, value := range values {
		t.Line(format, value)
	}
}
