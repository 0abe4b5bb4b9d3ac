package check_test

import (
	"slices"
	"testing"
)

func TestCorrectProgramsRaiseNothing(t *testing.T) {
	for _, rules := range []string{
		tournament["rules.lp"],
		"wins :- card(S,joker).",
		"wins :- card(_,joker).",
		"wins :- card(a,A), card(b,B), A + 1 > B, A != joker.",
		"#const best = joker. wins :- card((a;b),best).",
		"wins :- #count { S : card(S,C), C != 1 } = 2.",
		"wins :- card(S,joker) : item(S).",
		"high(S) :- card(S,(2;joker)). wins :- high(a), not high(b).",
		"pair(a,b). wins :- pair(S,T), card(S,C), card(T,C).",
		"worth(1,1). worth(2,2). worth(joker,9). worth(jack,5). wins :- card(a,C), card(b,_), worth(C,9).",
		"#defined trump/1. wins :- card(a,C), not trump(C), card(b,C).",
		"wins :- card(a,1). :- card(b,joker).",
	} {
		wantFindings(t, report(t, files{"rules.lp": rules}))
	}
}

func TestFaultsInRules(t *testing.T) {
	for rules, want := range map[string][]string{
		"wins :- card(a,1)\ncard(b,1).":                   {"rules.lp:2:1: error: syntax"},
		"wins :- card(_,1), not p(X).\np(Y) :- item(a).":  {"rules.lp:1:...error...X", "rules.lp:2:...error...Y"},
		"wins :- card(_,1), not wins.":                    {"rules.lp:1:...error...negation"},
		"wins :- card(_,1),\n card(c,2).":                 {"rules.lp:2:2: error...c is not a slot of the tables; those are a, b"},
		"wins :- card(_,jokr).":                           {`error...jokr is not a class of card; did you mean "joker"`},
		"wins :- card(_,3).":                              {"error...3 is not a class of card; those are 1, 2, joker"},
		"top(S) :- card(S,2).\nwins :- top(_), top(c).":   {"rules.lp:2:...error...c is not a slot"},
		"wins :- card(_,C), class(cart,C).":               {`error...did you mean "card"`},
		"wins :- card(_,C), C != jokr, C = 1.":            {`warning...did you mean "joker"`},
		"top(2). top(jokr).\nwins :- card(_,C), top(C).":  {`rules.lp:1:9: warning...did you mean "joker"`},
		"wins :- card(a,1); card(b,1).":                   {`warning: ";" in a body means "and"`},
		"wins :- card(S,1) : item(S); card(a,(1;2)).":     nil,
		"wins :- card(a,Joker), card(b,1).":               {"warning: the variable Joker is used once...did you mean joker"},
		"wins :- card(a,A), card(b,B), 1 = A.":            {"warning: the variable B is used once"},
		"wins :- card(a,1).":                              {"train.csv:1: warning...the slot b"},
		"top(S) :- card(S,2). wins :- top(b).":            {"warning...the slot a"},
		"unused :- card(a,1). wins :- card(b,1).":         {"warning...the slot a"},
		"first(a). wins :- first(S), card(S,1).":          {"warning...the slot b"},
		"wins :- card(_,1), card(a).":                     {"error...card(Slot,Class)"},
		"top(2). wins :- card(_,C), top(C), not tops(C).": {`warning...tops/1...did you mean "top/1"`},
		"win :- card(_,1).":                               {`task.yaml:4: error: no rule derives the target wins/0...did you mean "win/0"`},
		"wins :- card(_,1).\ncard(a,1) :- card(b,joker).": {"rules.lp:2:1: error...perception decides"},
	} {
		wantFindings(t, report(t, files{"rules.lp": rules}), want...)
	}
}

func TestProgramsThatAdmitNewClasses(t *testing.T) {
	for _, rules := range []string{
		tournament["rules.lp"],
		"over(A,B) :- beats(A,B). over(A,C) :- over(A,B), beats(B,C). wins :- card(a,A), card(b,B), over(A,B).",
		"wins :- card(a,A), card(b,B), class(card,A), A != B, beats(A,B).",
		"wins :- card(a,A), card(b,B), beats(A,B). plain(1;2). wins :- card(a,A), plain(A), A > 1.",
		"wins :- card(a,A), card(b,B), beats(A,B). wins :- card(a,new1).",
		"wins :- card(a,A), card(b,B), beats(A,B), #count { C : card(_,C) } > 1.",
	} {
		wantFindings(t, report(t, files{"rules.lp": rules}, growing...))
	}
}

func TestProgramsThatMishandleNewClasses(t *testing.T) {
	const sound = "wins :- card(a,A), card(b,B), beats(A,B).\n"
	for rules, want := range map[string]string{
		sound + "wins :- card(a,A), A > 1.":                                     "rules.lp:2:20: warning...new1 > 9",
		sound + "next(A+1) :- card(a,A).":                                       "rules.lp:2:1: warning...new1 + 3",
		sound + "held(C) :- card(_,C). wins :- held(C), |C| = 2.":               "warning...C may be a new class",
		sound + "wins :- #sum { C,S : card(S,C) } > 2.":                         "warning...no size",
		sound + "beats(A,B) :- class(card,A), class(card,B), A > B.":            "warning...new1 > 9",
		"known(1;2;joker). wins :- card(a,A), card(b,B), known(A), beats(A,B).": "warning: known(A) never holds...shuts new classes out",
		"wins :- card(a,A), card(b,B), A = 1..2, beats(A,B).":                   "warning...shuts new classes out",
		"over(2,1). wins :- card(a,A), card(b,1), over(A,1).":                   "warning: over(A,1) never holds",
	} {
		wantFindings(t, report(t, files{"rules.lp": rules}, growing...), want)
	}
}

func TestNewClassesNeedLabelsAndABias(t *testing.T) {
	wantFindings(t, report(t, nil, growing[0]), "warning...without a bias")
	wantFindings(t, report(t, nil, slices.Concat(growing, []string{"data.labelled=null"})...), "error...data.labelled")
	wantFindings(t, report(t, files{"labelled.csv": "item,card\n0,1\n1,2\n"}, growing...), "warning...the class joker")
}

func TestTheBias(t *testing.T) {
	const defines = "#modeh(wins).\n#modeb(card(const(side), const(card))).\n"
	wantFindings(t, report(t, files{"rules.lp": "", "bias.las": defines + "#constant(side, a)."}, "bias=bias.las"))
	wantFindings(t, report(t, files{"rules.lp": "", "bias.las": defines}, "bias=bias.las"), "bias.las:2:...error...side")
	wantFindings(t, report(t, files{"bias.las": "#modeh(p"}, "bias=bias.las"), "bias.las:1:...error")
	wantFindings(t, report(t, files{"bias.las": "#modeh(wins). #modeb(beat(var(t),var(t)))."}, "bias=bias.las"), `warning...did you mean "beats/2"`)
	wantFindings(t, report(t, nil, "induction.pin=beats(1,1)"), "error...without a bias")
	wantFindings(t, report(t, nil, "bias=bias.las", "induction={pin: 'beats(1,1)', forbid: 'beats(1,1)'}"), "error...both pinned and forbidden")
	wantFindings(t, report(t, nil, "bias=bias.las", "induction.pin=wins :- card(c,1)"), "--set induction.pin...error...c is not a slot")
}
