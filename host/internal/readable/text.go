package readable

import (
	"fmt"
	"math"
	"strings"
	"unicode"
)

// Line keeps a user's text on one line, and from steering a terminal.
func Line(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Count is like "1 rule" or "2 rules".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Seconds rounds a time to the millisecond.
func Seconds(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }
