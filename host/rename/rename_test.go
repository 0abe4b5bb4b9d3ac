package rename

import (
	"strings"
	"testing"

	"example.com/abl/sdk/logic"
)

// In the program, C marks where x is a class, and T where it is a target without arguments.
const program = `% x stays in a comment. %* x *%
#const best = C.
p(C, x1, "x", x(1), f(C), mark0).  x(C).
T :- not -T, q(C;2), #count{ C : T } > 1, Y = (C,1), C != Y. % x
#show T/0. #show x/1.
`

func TestOnlyTheRightWordsChange(t *testing.T) {
	fill := func(class, target string) string {
		return strings.NewReplacer("C", class, "T", target).Replace(program)
	}
	for want, r := range map[string]Renaming{
		fill("8", "x"):           {Old: "x", New: "8"},
		fill(`"Tête d'or"`, "x"): {Old: "x", New: `"Tête d'or"`},
		fill("x", "y"):           {Old: "x", New: "y", Target: true},
	} {
		got, err := r.Program("p.lp", fill("x", "x"))
		if err != nil || got != want {
			t.Fatalf("%+v gave %v\n%s", r, err, got)
		}
		before, _ := logic.Parse("", fill("x", "x"))
		after, _ := logic.Parse("", want)
		for i, rule := range before.Rules {
			if got := r.Statement(rule.String()); got != after.Rules[i].String() {
				t.Errorf("%+v made the statement %s", r, got)
			}
		}
	}
}
