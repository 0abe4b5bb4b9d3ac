package define

import (
	"strings"
	"testing"

	"example.com/abl/host/learn"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

func restated(t *testing.T, program, head string) string {
	t.Helper()
	rules, err := logic.ParseRules(sdk.Source{Text: program})
	if err != nil {
		t.Fatal(err)
	}
	atom, err := logic.ParseAtom(head)
	if err != nil {
		t.Fatal(err)
	}
	subconcepts, lines, err := restate(rules, &task.DefineSpec{Head: atom, Target: logic.NewAtom(atom.Name)})
	if err != nil {
		return err.Error()
	}
	for _, part := range subconcepts {
		lines = append(lines, "["+part.Name+"]")
	}
	return strings.ReplaceAll(strings.Join(lines, " "), "item(X), ", "")
}

func TestRestate(t *testing.T) {
	for _, c := range []struct{ program, head, want string }{
		{"h(A,B) :- p(A,B), not q(B).", "h(a,b)", "h :- p_a_b(X), not q_b(X). [p_a_b] [q_b]"},
		{"h :- p, q. h :- not p, r.", "h", "h :- p(X), q(X). h :- not p(X), r(X). [p] [q] [r]"},
		{`h(A) :- c(A,"Sky Blue"), n(A,-1), -p(A).`, "h(1)", "h :- c_1_Sky_Blue(X), n_1_minus_1(X), minus_p_1(X). [c_1_Sky_Blue] [n_1_minus_1] [minus_p_1]"},
		{"h(A,A) :- p(A). h(A,c) :- q(A). h(A,B) :- r(B), A != B. h(A,B) :- s(B), A = B.", "h(a,b)", "h :- r_b(X). [r_b]"},
		{"h(A,B) :- i(B,A), p(A). i(A,B) :- q(A,B). i(A,B) :- i(B,A).", "h(a,b)",
			"h :- i_b_a(X), p_a(X). i_b_a(X) :- q_b_a(X). i_b_a(X) :- i_a_b(X). i_a_b(X) :- q_a_b(X). i_a_b(X) :- i_b_a(X). [p_a] [q_b_a] [q_a_b]"},
		{"h(A) :- p(A,B), r(A), not q(B). h(A) :- p(A,C), not q(C), not s(A,_).", "h(a)",
			"h :- p_a_some_and_not_q_some(X), r_a(X). h :- p_a_some_and_not_q_some(X), not s_a_some(X). [p_a_some_and_not_q_some] [r_a] [s_a_some]"},
		{"h(A) :- size(A,N), N > 3.", "h(a)", "h :- size_a_some_and_some_gt_3(X). [size_a_some_and_some_gt_3]"},
	} {
		if got := restated(t, c.program, c.head); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.program, got, c.want)
		}
	}
}

func TestRestateRefuses(t *testing.T) {
	for program, want := range map[string]string{
		"h(A,B) :- p(A,B), p_a(B).":     "both p(a,b) and p_a(b) would be called p_a_b",
		"h(A,B) :- item.":               "which no concept can be",
		"h(A,B) :- p(A,B), A < B.":      "computes with the names of parts",
		"h(A,B).":                       "nothing to perceive",
		"h(c,B) :- p(B).":               "nothing to perceive",
		"h(A) :- p(A).":                 `no clause for h/2, which define.head asks for; did you mean "h/1"?`,
		":- p(A).":                      "a constraint defines nothing",
		"h(A,B) :- p(A), h(next(A),B).": "atoms of its own",
	} {
		if got := restated(t, program, "h(a,b)"); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", program, got, want)
		}
	}
}

func TestACrashIsNotTheUsersMistake(t *testing.T) {
	for outcome, blamed := range map[sdk.Outcome]bool{sdk.Crashed: false, sdk.NotInstalled: true} {
		result := &learn.Result{Status: (&sdk.InduceResponse{Outcome: outcome}).Status(), Failure: "no luck"}
		if err := refuseFailure(result, &task.DefineSpec{}); err == nil || mistake.Is(err) != blamed {
			t.Errorf("%s gave %v", outcome, err)
		}
	}
}
