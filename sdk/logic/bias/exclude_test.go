package bias

import (
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

const everything = `#modeh(h(var(a)), (directions(in))).
#modeb(1, p(var(a),var(b)), (anti_reflexive, positive)).
#modeb(q(var(b),const(c))).
#modeb(r(var(_)), (negative)).
#modeb(s(var(b),var(b)), (positive, directions(in,out))).
#modeb(var(b) < var(b)).
#constant(c, red).
#maxv(3).
#max_body(3).
#max_clauses(2).
#max_penalty(50).
#invent(1).
#single(a).
#costs(2, 3).
7 ~ h(X) :- listed(X).
`

func mustRead(t *testing.T, declarations, text string) (*Bias, logic.Rule) {
	t.Helper()
	b, err := Parse(sdk.Source{Name: "b.las", Text: declarations})
	if err != nil {
		t.Fatal(err)
	}
	rule, err := logic.ParseRule(text)
	if err != nil {
		t.Fatal(err)
	}
	return b, rule
}

func TestPrintingKeepsEverything(t *testing.T) {
	const text = everything + "#metarule chain: P(A,B) :- Q(A,const(K)), not r(A,red).\n"
	b, _ := mustRead(t, text, "p.")
	if b.String() != text {
		t.Errorf("got\n%s", b)
	}
	moved, _ := mustRead(t, b.Source("b.las").Text, "p.")
	if moved.String() != text || moved.Bodies[2].Pos.Line != 4 || moved.Listed[0].Rule.Pos.Line != 15 {
		t.Errorf("got\n%s", b.Source("b.las").Text)
	}
}

func TestExcludes(t *testing.T) {
	const chain = "#modeh(h(var(t))). #modeb(p(var(t),var(t))). #modeb(q(var(t))). #metarule m: P(A) :- Q(A,B), R(B)."
	for _, c := range []struct{ bias, rule, want string }{
		{everything, "h(X) :- p(X,Y), not q(Y,red), not r(X).", ""},
		{everything, "h(X) :- s(Y,Z), p(X,Y), Z > Y.", ""},
		{everything, "h(Y) :- listed(Y).", ""},
		{everything, "h(X) :- inv1(X).", ""},
		{everything, "g(X) :- p(X,Y).", "no mode allows g(X) in a head"},
		{everything, "h(X) :- p(X,Y), q(Y,blue).", "blue is not a constant of the type c"},
		{everything, "h(X) :- p(X,1).", "a variable in place of 1"},
		{everything, "h(X) :- p(X,X).", "anti_reflexive"},
		{everything, "h(X) :- q(Y,red), not p(X,Y).", "may not be negated"},
		{everything, "h(X) :- r(X).", "must be negated"},
		{everything, "h(X) :- q(X,red).", "X has the type a, but the mode at b.las:3:8"},
		{everything, "h(X) :- p(X,Y), p(X,Z).", "recall of 1"},
		{everything, "h(X) :- p(Z,Y).", "2 variables of the type a"},
		{everything, "h(X) :- p(X,Y), s(Z,Y).", "directions"},
		{everything, "h(X) :- p(X,Y), s(Y,Z), s(Z,_).", "4 variables"},
		{everything, "h(X) :- p(X,Y), s(Y,Z), s(Z,Y), Y < Z.", "4 literals"},
		{chain, "h(X) :- q(Y), p(X,Y).", ""},
		{chain, "h(X) :- q(Y), p(Y,X).", "no metarule"},
		{"#modeh(h(var(t))). #modeb(q(var(t))).", "h(X) :- not q(X).", "unsafe"},
		{"#modeh(h(var(t))). #modeb(q(var(t))). #type_atoms.", "h(X) :- not q(X), t(X).", ""},
	} {
		b, rule := mustRead(t, c.bias, c.rule)
		reasons, err := b.Excludes(rule, nil)
		if err != nil || len(reasons) != min(1, len(c.want)) || !strings.Contains(strings.Join(reasons, ""), c.want) {
			t.Errorf("%s gave %q, %v; want %q", c.rule, reasons, err, c.want)
		}
	}
}

func TestTheSpaceHoldsNothingThatIsExcluded(t *testing.T) {
	const modes = "#modeh(h(var(a))). #modeb(2, p(var(a),var(b))). #modeb(not r(var(b))). #modeb(var(b) < var(b)). #max_body(2)."
	for _, settings := range []string{"", "#single(b).", "#type_atoms.", "#modeb(s(var(_),var(_)))."} {
		b, _ := mustRead(t, modes+settings, "p.")
		space, err := b.Space(nil)
		if err != nil {
			t.Fatal(err)
		}
		clauses, _ := space.Clauses(3, 100_000)
		if len(clauses) == 0 {
			t.Errorf("%s allows nothing", settings)
		}
		for _, c := range clauses {
			rule := space.Rule(c)
			if reasons, _ := b.Excludes(rule, nil); len(reasons) > 0 || b.Length(rule) != 1+len(c.Body) {
				t.Errorf("with %s, %s has length %d, and %q", settings, rule, b.Length(rule), reasons)
			}
		}
	}
}
