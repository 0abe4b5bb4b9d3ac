package reduce_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/reduce"
)

const (
	forwards  = "hits(new1,A,B) :- step(A,C), step(C,B)."
	backwards = "hits(new1,A,B) :- step(B,C), step(C,A)."
)

func symbolic(t *testing.T, text string) *sdk.InduceRequest {
	return must(ilp.ParseLAS(t.Context(), sdk.Source{Name: "task.las", Text: text})).Request()
}

func TestPlainLearnersFindTheRules(t *testing.T) {
	changed := func(req *sdk.InduceRequest, change func(*sdk.InduceRequest)) *sdk.InduceRequest {
		change(req)
		return req
	}
	for name, c := range map[string]struct {
		req  *sdk.InduceRequest
		want []string
	}{
		"facts":      {ranks(), []string{"next(2,new1).", "next(new1,4)."}},
		"unobserved": {ring(), []string{forwards, backwards}},
		"exclusive":  {contest("won", "drawn", sdk.Predicate{Name: "won"}, sdk.Predicate{Name: "drawn"}), []string{"drawn :- round(a), not big(b)."}},
		"exclusive, in one predicate": {
			contest("result(won)", "result(drawn)", sdk.Predicate{Name: "result", Arity: 1}), []string{"result(drawn) :- round(a), not big(b)."},
		},
		"pinned":    {changed(ring(), func(r *sdk.InduceRequest) { r.Pinned = []string{forwards} }), []string{forwards, backwards}},
		"forbidden": {changed(ring(), func(r *sdk.InduceRequest) { r.Forbidden = []string{"hits(new1,X,Y) :- step(Z,Y), step(X,Z)."} }), []string{backwards}},
		"preserved": {changed(ring(), func(r *sdk.InduceRequest) {
			r.Knowledge.Sources[0].Text = strings.Replace(r.Knowledge.Sources[0].Text, "hits(near,P,Q) :- step(P,Q).", "", 1)
		}), []string{forwards, backwards}},
		"symbolic": {symbolic(t, `ok :- fits(X). #modeh(fits(var(n))). #modeb(has(var(n))). #modeb(var(n) > const(c)). #constant(c, 1..3). #maxv(1).
			#pos({ok}, {}, {has(3).}). #pos({ok}, {}, {has(1). has(4).}). #neg({ok}, {}, {has(2). has(1).}).`), []string{"fits(A) :- has(A), A > 2."}},
	} {
		for kind, capabilities := range map[string][]sdk.Capability{"exact": nil, "weighted": {sdk.Weights}} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				response := must(greedy(t, capabilities...).Induce(t.Context(), c.req))
				wantRules(t, response, c.want...)
				if response.Outcome != sdk.Feasible || response.Solver != "greedy 1" || response.Hypotheses[0].Cost <= 0 {
					t.Errorf("got %+v", response)
				}
			})
		}
	}
}

func TestRecursiveAnswerIsTakenWhole(t *testing.T) {
	req := symbolic(t, `e(1,2). e(2,3). e(3,4). e(4,5). #modeh(p(var(n),var(n))). #modeb(e(var(n),var(n)), (positive)). #modeb(p(var(n),var(n)), (positive)).
		#pos({p(1,2), p(1,5), p(2,4)}, {p(2,1), p(3,3)}).`)
	answer := sdk.Hypothesis{Rules: []string{"h_p(A,B) :- b_e(A,C), h_p(C,B).", "h_p(A,B) :- b_e(A,B)."}}
	response := must(answering(sdk.InduceResponse{Hypotheses: []sdk.Hypothesis{answer}}, sdk.Recursion).Induce(t.Context(), req))
	wantRules(t, response, "p(A,B) :- e(A,B).", "p(A,B) :- e(A,C), p(C,B).")
}

func TestHardExamplesAreFirstAskedTogether(t *testing.T) {
	req := symbolic(t, `blue(1). green(2). round(1;2;3). small(1;2;4). #modeh(ball(var(n))). #maxv(1). #max_clauses(1).
		#modeb(blue(var(n)), (positive)). #modeb(green(var(n)), (positive)). #modeb(round(var(n)), (positive)). #modeb(small(var(n)), (positive)).
		#pos({ball(1), ball(2)}, {ball(3), ball(4)}).`)
	wantRules(t, must(greedy(t).Induce(t.Context(), req)), "ball(A) :- round(A), small(A).")
}

func TestOneExampleMayIncludeManyAtoms(t *testing.T) {
	for _, weight := range []string{"", "@20"} {
		req := symbolic(t, `n(1..30). low(1..6). high(25..30). #modeh(p(var(n))). #maxv(1). #max_body(1).
			#modeb(n(var(n)), (positive)). #modeb(low(var(n)), (positive)). #modeb(high(var(n)), (positive)).
			#pos(e`+weight+`, {p(1), p(2), p(3), p(4), p(27), p(28), p(29), p(30)}, {p(7), p(8), p(9), p(10), p(20), p(21)}).`)
		wantRules(t, must(greedy(t, sdk.Weights).Induce(t.Context(), req)), "p(A) :- low(A).", "p(A) :- high(A).")
	}
}

func TestOnlyRulesThatAreAllowedAndPayAreKept(t *testing.T) {
	answer := sdk.Hypothesis{Rules: []string{
		"h_hits_new1(A,B) :- b_step(A,C), b_step(C,B).", "h_hits_new1(A,B) :- b_leap(A,B).", "h_hits_new1(A,B) :- b_leap(A,C), b_leap(C,B).",
		"h_hits_new1(A,B) :- shell(A,B).", "h_hits_new1(A) :- b_step(A).", "h_hits_new1(c_1,c_3).", ":- b_step(A,A).", "h_hits_new1((",
	}}
	response := must(answering(sdk.InduceResponse{Hypotheses: []sdk.Hypothesis{answer}}, sdk.Weights).Induce(t.Context(), ring()))
	if wantRules(t, response, forwards); len(response.Limits) != 1 {
		t.Errorf("got the limits %q, want one about the rules left out", response.Limits)
	}
}

func TestFailureIsNotAnEmptyAnswer(t *testing.T) {
	for _, capabilities := range [][]sdk.Capability{nil, {sdk.Weights}, {sdk.Contexts, sdk.Unobserved}} {
		for _, failure := range []sdk.InduceResponse{{Outcome: sdk.Crashed, Failure: "oh"}, {Outcome: sdk.NotInstalled}, {TimedOut: true}} {
			if got := must(answering(failure, capabilities...).Induce(t.Context(), ranks())); got.Status() != failure.Status() || got.Failure != failure.Failure {
				t.Errorf("with %v, %+v became %+v", capabilities, failure, got)
			}
		}
	}
}

func TestNoCallStartsAfterTheTimeLimit(t *testing.T) {
	req := ranks()
	req.Timeout = time.Nanosecond
	if response := must(answering(sdk.InduceResponse{Outcome: sdk.Crashed}).Induce(t.Context(), req)); response.Status() != "timeout" {
		t.Errorf("got %+v", response)
	}
}

func TestLearnerWithContextsGetsMergedExamples(t *testing.T) {
	req := ranks()
	req.Pinned, req.Forbidden = []string{"next(2,new1)."}, []string{"next(0,new1)."}
	var given *sdk.InduceRequest
	learner := &reduce.Learner{Capabilities: []sdk.Capability{sdk.Contexts, sdk.Unobserved, sdk.Weights}}
	learner.Solve = func(_ context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
		given = req
		return &sdk.InduceResponse{Outcome: sdk.Optimal, Hypotheses: []sdk.Hypothesis{{Rules: []string{"next(0,new1).", "next(new1,4)."}}}}, nil
	}
	response := must(learner.Induce(t.Context(), req))
	wantRules(t, response, "next(2,new1).", "next(new1,4).")
	examples := given.Symbolic.Examples
	if len(examples) < 36 || len(examples) > 25+2*11 || response.Outcome != sdk.Feasible || !strings.Contains(given.Bias.Text, "#constant(rank, new1).") {
		t.Errorf("%d examples and the bias\n%s gave %+v", len(examples), given.Bias.Text, response)
	}
	for _, e := range examples {
		if e.Hard() == strings.Contains(e.Context, "new1") {
			t.Errorf("%+v: just the examples of given classes alone must be hard", e)
		}
	}
	weighty := func(e sdk.CrispExample) bool {
		return e.Context == "item(a). item(b). rank(a,new1). rank(b,4). " && slices.Equal(e.Inclusions, []string{"rises"}) && e.Weight > 5
	}
	if !slices.ContainsFunc(examples, weighty) {
		t.Errorf("no example has the weight of all its copies: %+v", examples)
	}
}

func TestRefusals(t *testing.T) {
	for declaration, words := range map[string]string{
		"1 ~ next(1,new1).":               "bias.las:2:5: Parrot cannot take a listed rule",
		"#modeb(below(var(r), var(r))).":  "depends on what is learned",
		"#modeb(next(0, 1)).":             "a recursive mode",
		"#modeb(item(var(_))).":           "without types",
		"#invent(1).":                     "#invent",
		"#metarule same: P(A) :- Q(A,A).": "the metarule same",
	} {
		req := ranks()
		req.Evidence, req.Bias.Text = nil, req.Bias.Text+"\n"+declaration
		if _, err := answering(sdk.InduceResponse{}).Induce(t.Context(), req); !mistake.Is(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("%s gave %v, want a mistake with %q", declaration, err, words)
		}
	}
}
