package induce_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/plugins/induce"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

func TestPlacesFoundClassesInAnOrder(t *testing.T) {
	for _, hidden := range [][]int{{8}, {0}, {9}, {4, 5}, {0, 9}, {7, 2, 6}, {5, 3, 4}} {
		for name, s := range map[string]sight{"rough": rough, "noisy": noisy} {
			t.Run(fmt.Sprint(hidden, name), func(t *testing.T) {
				w := ordering(40, hidden...)
				w.expectRight(t, learn(t, w.request(t, s, 1)), pairs(10, 1), strings.Count(w.missing, "."))
			})
		}
	}
}

func TestLeavesALocalOptimum(t *testing.T) {
	w := ordering(100, 2, 6, 7, 0, 4)
	w.expectRight(t, learn(t, w.request(t, rough, 1)), pairs(10, 1), 8)
}

func TestOrdersManyClasses(t *testing.T) {
	const classes = 40
	w := ordering(1, 8)
	w.given, _, _ = strings.Cut(w.given, "\n")
	w.given, w.missing = w.given+"succ(X,X+1) :- X = (1..19;21..38). lt(20,21).", "succ(20,new1). succ(new1,21)."
	w.concept.Classes, w.cases = nil, pairs(classes, 2)
	for class := 1; class < classes; class++ {
		w.concept.Classes = append(w.concept.Classes, fmt.Sprint(class))
	}
	w.concept.Classes = append(w.concept.Classes, "new1")
	expectRules(t, learn(t, w.request(t, sharp, 1)), "succ(20,new1).", "succ(new1,21).")
}

// With little work nearly every hypothesis is screened, and with much none is.
func TestScreeningKeepsTheAnswer(t *testing.T) {
	const classes = 20
	order, sum := ordering(1), digits(1, sdk.Predicate{Name: "sum", Arity: 1})
	order.given, _, _ = strings.Cut(order.given, "\n")
	order.given, order.missing = order.given+"succ(X,X+1) :- X = (0..6;8..18).", "succ(7,8)."
	sum.given = "value(X,X) :- X = (0..6;8..19). sum(X+Y) :- digit(a,A), digit(b,B), value(A,X), value(B,Y)."
	sum.missing, sum.bias = "value(7,7).", "#modeh(value(const(digit),const(digit)))."
	for _, w := range []*world{order, sum} {
		w.concept.Classes, w.cases = nil, pairs(classes, 4)
		for class := range classes {
			w.concept.Classes = append(w.concept.Classes, fmt.Sprint(class))
		}
		req := w.request(t, noisy, 1)
		req.Abstains = w == sum
		for _, work := range []int{1, 1000} {
			response, err := learner(t, 2, map[string]any{"work": work}).Induce(t.Context(), req)
			must(t, err)
			expectRules(t, response, w.missing)
		}
	}
}

func TestLeavesOutContextsBeyondItsBudget(t *testing.T) {
	req := boards(4000, "").request(t, sharp, 1)
	req.Bias.Text = "3 ~ moves(new1,P,Q) :- up(P,Q)."
	response, err := learner(t, 2, map[string]any{"work": 1}).Induce(t.Context(), req)
	must(t, err)
	if response.Outcome != sdk.Feasible || !strings.Contains(fmt.Sprint(response.Limits), "of 4000 contexts") {
		t.Errorf("got %+v", response)
	}
}

func TestLearnsATargetThatWinsOverOthers(t *testing.T) {
	w := multiples(30)
	for _, s := range []sight{sharp, noisy} {
		expectRules(t, learn(t, w.request(t, s, 1)), w.missing)
	}
}

func TestInputsThatNeverOccurBuyNoRule(t *testing.T) {
	w := multiples(60)
	answers := w.trueAnswers(t, w.cases)
	w.cases = slices.DeleteFunc(w.cases, func(c sdk.Case) bool { return answers[c.Labels[0]+10*c.Labels[1]] == "" })
	req := w.request(t, sharp, 1)
	req.Abstains = true
	expectRules(t, learn(t, req), w.missing)
}

func TestLearnsATargetWithAnArgument(t *testing.T) {
	w := addition(5)
	w.expectRight(t, learn(t, w.request(t, noisy, 1)), pairs(10, 1), 1)
}

func TestLearnsRareMoves(t *testing.T) {
	biases := map[string]string{
		"two steps":   movesHead + stepModes(eightWays),
		"three steps": movesHead + "#maxv(4)." + stepModes(fourWays),
		"by slot":     attacksHead + "#maxv(5)." + stepModes(eightWays),
	}
	w := boards(1200, "")
	req := w.request(t, sharp, 1)
	var listed string
	for first := range strings.FieldsSeq(eightWays) {
		for second := range strings.FieldsSeq(fourWays) {
			listed += fmt.Sprintf("3 ~ moves(new1,P,Q) :- %s(P,R), %s(R,Q).\n", first, second)
		}
	}
	biases["listed"] = listed
	for name, bias := range biases {
		t.Run(name, func(t *testing.T) {
			req.Bias.Text = bias
			w.expectRight(t, learn(t, req), duels(), 8)
		})
	}
}

func TestWrongTargetsBuyNoRule(t *testing.T) {
	complete := func(w *world) *world {
		w.given, w.missing = w.given+w.missing, ""
		return w
	}
	resolved := multiples(30)
	resolved.given = resolved.truth
	for _, w := range []*world{complete(ordering(30, 8)), complete(addition(5)), resolved, complete(boards(1000, movesHead+stepModes(eightWays)))} {
		req := w.request(t, noisy, 2)
		req.Preserve = false
		expectRules(t, learn(t, req))
	}
}

// relation is a task on pairs of digits whose target is the given body.
func relation(given, missing, bias string) *world {
	w := digits(10, sdk.Predicate{Name: "yes"})
	w.given, w.missing, w.bias = "next(X,X+1) :- X = 0..8.\n"+given, missing, bias
	return w
}

func TestLearnsSetsOfClauses(t *testing.T) {
	const closure = "#modeh(lt(var(n),var(n))). #modeb(next(var(n),var(n)), (positive)). #modeb(lt(var(n),var(n)))."
	tests := map[string]*world{
		"recursion": relation("yes :- digit(a,A), digit(b,B), lt(A,B).",
			"lt(A,B) :- next(A,B). lt(A,C) :- next(A,B), lt(B,C).", closure),
		"listed recursion": relation("yes :- digit(a,A), digit(b,B), lt(A,B), not next(A,B).",
			"lt(A,B) :- next(A,B). lt(A,C) :- next(A,B), lt(B,C).",
			"2 ~ lt(A,B) :- next(B,A). 2 ~ lt(A,B) :- next(A,B). 3 ~ lt(A,C) :- next(A,B), lt(B,C)."),
		"chained facts": relation("yes :- digit(a,A), into(A,K), out(K,B), digit(b,B).", "into(3,k). out(k,5).",
			"#modeh(into(const(digit),k)). #modeh(out(k,const(digit)))."),
		"a helper that must be learned first": relation("", "big(A) :- digit(A,7). yes :- big(a), big(b).",
			"#modeh(yes). #modeb(big(const(slot)), (positive)). #constant(slot,(a;b)). 1 ~ big(A) :- digit(A,7). 1 ~ big(A) :- digit(A,6)."),
		"negation": relation("odd(1;3;5;7;9).", "yes :- digit(a,A), digit(b,B), odd(A), not odd(B).",
			"#modeh(yes). #constant(slot,(a;b)). #modeb(digit(const(slot),var(n))). #modeb(odd(var(n))). #modeb(next(var(n),var(n)))."),
		"tests that show only together": relation("odd(1;3;5;7;9). big(5..9).",
			"yes :- digit(a,A), digit(b,B), odd(A), not odd(B). yes :- digit(a,A), digit(b,B), not odd(A), odd(B).",
			"#modeh(yes). #constant(slot,(a;b)). #modeb(digit(const(slot),var(n))). #modeb(odd(var(n))). #modeb(big(var(n))). #modeb(next(var(n),var(n)))."),
		"atoms that show only together": relation("yes :- digit(a,A), digit(b,B), A != B, m(A), m(B). odd(1;3;5;7;9). big(3..9). five(0;5).",
			"m(A) :- odd(A), big(A), not five(A).",
			"#modeh(m(var(n))). #modeb(odd(var(n))). #modeb(big(var(n))). #modeb(five(var(n))). #modeb(next(var(n),var(n)))."),
		"comparison": relation("", "yes :- digit(a,A), digit(b,B), B < A.",
			"#modeh(yes). #constant(slot,(a;b)). #modeb(digit(const(slot),var(n))). #modeb(var(n) < var(n)). #modeb(var(n) != var(n))."),
		"an exception": relation("yes :- digit(a,A), not odd(A). parity(X,X\\2) :- X = 0..9.", "odd(A) :- parity(A,1).",
			"#modeh(odd(var(n))). #modeb(parity(var(n),const(digit))). #modeb(next(var(n),var(n)))."),
		"nested terms": relation("yes :- digit(a,A), digit(b,B), near(pair(A,B)).", "near(pair(A,B)) :- next(A,B). near(pair(A,B)) :- next(B,A).",
			"#modeh(near(pair(var(n),var(n)))). #modeb(next(var(n),var(n)))."),
		"exact clauses for a general one": relation("low(0..6). p(0;1). q(2;3). r(4;5).", "yes :- digit(a,A), p(A). yes :- digit(a,A), q(A). yes :- digit(a,A), r(A).",
			"#modeh(yes). #modeb(digit(a,var(n))). #modeb(low(var(n))). #modeb(p(var(n)),(positive)). #modeb(q(var(n)),(positive)). #modeb(r(var(n)),(positive))."),
	}
	for name, w := range tests {
		t.Run(name, func(t *testing.T) {
			w.expectRight(t, learn(t, w.request(t, sharp, 1)), pairs(10, 1), strings.Count(w.missing, "."))
		})
	}
}

func TestSkipsUnstratifiedClauses(t *testing.T) {
	// Read naively, "odd(A) :- next(B,A), not odd(B)" would be the shortest answer.
	w := relation("yes :- digit(a,A), odd(A).", "odd(1;3;5;7;9).", "#modeh(odd(var(n))). #modeb(next(var(n),var(n))). #modeb(odd(var(n))).")
	for _, h := range learn(t, w.request(t, sharp, 1)).Hypotheses {
		if text := strings.Join(h.Rules, " "); strings.Contains(text, "not odd") {
			t.Errorf("learned %s", text)
		}
	}
	w = relation("", "yes :- digit(a,1).", "1 ~ yes :- digit(a,1), not no. 1 ~ no :- not yes.")
	response := learn(t, w.request(t, sharp, 1))
	expectRules(t, response, "yes :- digit(a,1), not no.")
	if response.Outcome != sdk.Feasible || len(response.Limits) != 1 || !strings.HasPrefix(response.Limits[0], "bias.las:1:") {
		t.Errorf("got %s with the limits %q", response.Outcome, response.Limits)
	}
}

func TestPreserveKeepsTheGivenAnswers(t *testing.T) {
	w := ordering(30, 8)
	w.given, w.missing = strings.Replace(w.given, "succ(0,1).", "", 1), w.missing+"succ(0,1)."
	req := w.request(t, sharp, 1)
	familiar := slices.DeleteFunc(pairs(10, 1), func(c sdk.Case) bool { return slices.Contains(c.Labels, 9) })
	rules := learn(t, req).Hypotheses[0].Rules
	if len(rules) == 0 || !slices.Equal(w.answers(t, familiar, w.given), w.answers(t, familiar, append(rules, w.given)...)) {
		t.Errorf("learned %q", rules)
	}
	req.Preserve = false
	expectRules(t, learn(t, req), "succ(0,1).", "succ(7,new1).", "succ(new1,9).")
}

func TestPinnedForbiddenAndHinted(t *testing.T) {
	req := ordering(30, 8).request(t, sharp, 1)
	req.Pinned, req.Forbidden = []string{"succ(new1, 9)."}, []string{"succ(7,new1)."}
	req.Hints = []string{"succ(new1,0).", "less :- digit(a,new1).", "not a rule"}
	expectRules(t, learn(t, req), "succ(new1,9).", "succ(6,new1).")

	w := multiples(30)
	req = w.request(t, sharp, 1)
	req.Forbidden = []string{"threes :- divisible(Y,3), digit(b,Y), divisible(X,3), digit(a,X)."}
	response := learn(t, req)
	if rules := response.Hypotheses[0].Rules; len(rules) == 0 || len(rules) == 1 && strings.Count(rules[0], "(") == 4 {
		t.Errorf("learned %q", rules)
	}
}

func TestReportsTheLimitOnBodies(t *testing.T) {
	req := multiples(30).request(t, sharp, 1)
	for limit, reported := range map[int]bool{2: true, 6: false} {
		response, err := learner(t, 1, map[string]any{"max-body": limit}).Induce(t.Context(), req)
		must(t, err)
		if strings.Contains(strings.Join(response.Limits, ""), "max-body") != reported {
			t.Errorf("max-body %d gave the limits %q", limit, response.Limits)
		}
	}
}

func TestAnswerDependsOnNeitherThreadsNorEarlierCalls(t *testing.T) {
	w := boards(1200, movesHead+stepModes(eightWays))
	req, used := w.request(t, sharp, 1), learner(t, 3, nil)
	other := *req
	other.Knowledge = w.knowledge(w.given, w.missing)
	for _, earlier := range []*sdk.InduceRequest{w.request(t, fair, 2), &other} {
		_, err := used.Induce(t.Context(), earlier)
		must(t, err)
	}
	got, err := used.Induce(t.Context(), req)
	must(t, err)
	want, err := learner(t, 1, nil).Induce(t.Context(), req)
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" || len(want.Hypotheses[0].Rules) == 0 {
		t.Errorf("learned %v; after other calls:\n%s", want, diff)
	}
}

func TestStopsWhenAsked(t *testing.T) {
	req := ordering(10, 8).request(t, sharp, 1)
	req.Timeout, req.Pinned = time.Nanosecond, []string{"succ(7,new1)."}
	response := learn(t, req)
	if !response.TimedOut || response.Outcome == sdk.Optimal || !slices.Contains(response.Hypotheses[0].Rules, req.Pinned[0]) {
		t.Errorf("got %+v", response)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := learner(t, 1, nil).Induce(ctx, req); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFindsMistakesWithoutExamples(t *testing.T) {
	tests := []struct {
		change func(*sdk.InduceRequest)
		want   string
	}{
		{func(r *sdk.InduceRequest) { r.Bias.Text = "\n#modeha(p)." }, "bias.las:2:1: #modeha is not supported"},
		{func(r *sdk.InduceRequest) { r.Bias.Text = "#modeh(p(const(digits)))." }, `did you mean "digit"?`},
		{func(r *sdk.InduceRequest) { r.Bias.Text = "\n1 ~ p(X) :- not q(X)." }, "bias.las:2:"},
		{func(r *sdk.InduceRequest) { r.Bias.Text = "\n#modeh(digit(a,1))." }, "bias.las:2:8: "},
		{func(r *sdk.InduceRequest) { r.Pinned = []string{"p(X)."} }, `the pinned rule "p(X)."`},
		{func(r *sdk.InduceRequest) { r.Forbidden = []string{"p("} }, `the forbidden rule "p("`},
		{func(r *sdk.InduceRequest) { r.Pinned, r.Forbidden = []string{"p."}, []string{"p."} }, "both pinned and forbidden"},
		{func(r *sdk.InduceRequest) {
			r.Knowledge.Sources[0].Text, r.Bias.Text = "n(1..200).", "#modeh(p(var(n),var(n),var(n))). #modeb(n(var(n)))."
		}, "bias.las:1:8: the modes up to here stand for more than"},
		{func(r *sdk.InduceRequest) { r.Knowledge.Sources[0].Text = "win(X) :- succ(X,Y), not win(Y)." }, "every atom that bias.las can define"},
	}
	w := ordering(1, 8)
	for _, test := range tests {
		req := &sdk.InduceRequest{Knowledge: w.knowledge(w.given), Bias: sdk.Source{Name: "bias.las", Text: w.bias}}
		test.change(req)
		if _, err := learner(t, 1, nil).Induce(t.Context(), req); !mistake.Is(err) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want a mistake with %q", err, test.want)
		}
	}
}

func TestRefusesBadOptions(t *testing.T) {
	for _, options := range []map[string]any{{"max-body": -1}, {"beam": 0}, {"work": 0}, {"maxbody": 3}} {
		if err := induce.New(nil).Configure(t.Context(), &sdk.Config{Options: options}); !mistake.Is(err) {
			t.Errorf("%v gave %v", options, err)
		}
	}
}
