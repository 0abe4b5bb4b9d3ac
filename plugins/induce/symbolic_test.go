package induce

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/process"
)

func parseLAS(t *testing.T, text string) *ilp.Task {
	t.Helper()
	task, err := ilp.ParseLAS(t.Context(), sdk.Source{Name: "task.las", Text: text})
	if err != nil {
		t.Fatal(err, "\n", text)
	}
	return task
}

func parsePopper(t *testing.T, background, examples, declarations string) *ilp.Task {
	t.Helper()
	task, err := ilp.ParsePopper(t.Context(), sdk.Source{Name: "bk.pl", Text: background},
		sdk.Source{Name: "exs.pl", Text: examples}, sdk.Source{Name: "bias.pl", Text: declarations})
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func induceWith(t *testing.T, req *sdk.InduceRequest, threads int) (*sdk.InduceResponse, error) {
	t.Helper()
	in := New(hclog.NewNullLogger())
	if err := in.Configure(t.Context(), &sdk.Config{Threads: threads, Options: map[string]any{"work": 10}}); err != nil {
		t.Fatal(err)
	}
	return in.Induce(t.Context(), req)
}

// learn also checks that the rules are in the bias.
func learn(t *testing.T, task *ilp.Task, threads int) (response *sdk.InduceResponse, rules []logic.Rule) {
	t.Helper()
	response, err := induceWith(t, task.Request(), threads)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range response.Hypotheses[0].Rules {
		rule, err := ilp.ParseRule(task.Knowledge.Dialect, text)
		if err != nil {
			t.Fatal(err)
		}
		if reasons, err := task.Bias.Excludes(rule, nil); err != nil || len(reasons) > 0 {
			t.Errorf("%s is not in the bias: %v %v", rule, reasons, err)
		}
		rules = append(rules, rule)
	}
	return response, rules
}

func expectRules(t *testing.T, task *ilp.Task, want string) sdk.Outcome {
	t.Helper()
	canonical := func(rules []logic.Rule) (texts []string) {
		for _, rule := range rules {
			texts = append(texts, rule.Canonical())
		}
		return slices.Sorted(slices.Values(texts))
	}
	wanted, err := logic.Parse("want", want)
	if err != nil {
		t.Fatal(err)
	}
	response, rules := learn(t, task, 2)
	if diff := cmp.Diff(canonical(wanted.Rules), canonical(rules)); diff != "" {
		t.Error(diff)
	}
	return response.Outcome
}

const (
	line      = "next(1,2). next(2,3). next(3,4). next(4,5). next(5,6).\n"
	twoRoutes = "road(a,b). road(b,c). road(d,e). road(g,h). rail(b,d). rail(d,f). rail(e,g). rail(c,i).\n"
	twoSteps  = `#pos(p, {far(a,c), far(a,d), far(b,e), far(b,f), far(d,g), far(e,h)}, {far(a,b), far(b,d), far(a,e), far(c,a), far(b,g), far(a,a), far(d,c), far(a,f)}).
		#modeh(far(var(t),var(t))). #modeb(road(var(t),var(t)), (positive)). #modeb(rail(var(t),var(t)), (positive)). #invent(1).`
	invented = "far(A,B) :- inv1(A,C), inv1(C,B). inv1(A,B) :- road(A,B). inv1(A,B) :- rail(A,B)."
)

func TestSymbolicTasks(t *testing.T) {
	for name, test := range map[string]struct {
		task, want string
		outcome    sdk.Outcome
	}{
		"negation, constants and contexts": {`#modeh(go). #modeb(light(const(c))). #modeb(blocked). #constant(c, (red;green)).
			#pos({go}, {}, {light(green).}). #pos({}, {go}, {light(green). blocked.}). #pos({}, {go}, {light(red).}). #pos({}, {go}, {}).`,
			"go :- light(green), not blocked.", sdk.Optimal},
		"a weight below the length": {"p(1). #modeh(q(var(t))). #modeb(p(var(t))). #pos(a@1, {q(1)}, {}).", "", sdk.Optimal},
		"a weight above it":         {"p(1). #modeh(q(var(t))). #modeb(p(var(t))). #pos(a@3, {q(1)}, {}).", "q(A) :- p(A).", sdk.Optimal},
		"no solution":               {"p(1). p(2). #modeh(q(var(t))). #modeb(p(var(t))). #pos({q(1)}, {q(2)}).", "", sdk.Infeasible},
		"past the most penalty":     {"p(1). #modeh(q(var(t))). #modeb(p(var(t))). #pos({q(1)}, {}). #max_penalty(1).", "q(A) :- p(A).", sdk.Infeasible},
		"terms within modes": {`at(a,(1,1)). at(b,(1,2)). at(c,(2,2)). #modeh(diagonal(var(o))). #modeb(at(var(o),(var(n),var(n))), (positive)).
			#pos({diagonal(a), diagonal(c)}, {diagonal(b)}).`, "diagonal(A) :- at(A,(B,B)).", sdk.Optimal},
		"type atoms": {`t(1..3). u(1..2). likes(1,1). likes(1,2). likes(2,1). #type_atoms. #maxv(2).
			#modeh(picky(var(t))). #modeb(not likes(var(t),var(u))). #pos({picky(2), picky(3)}, {picky(1)}).`,
			"picky(A) :- not likes(A,B), t(A), u(B).", sdk.Optimal},
		"recursion": {line + `start(2). #modeh(after(var(t))). #modeb(after(var(t))). #modeb(start(var(t)), (positive)).
			#modeb(1, next(var(t),var(t)), (positive)). #pos({after(2), after(3), after(4), after(6)}, {after(1), after(7)}). next(7,8). next(0,1). next(8,0).`,
			"after(A) :- start(A). after(A) :- next(B,A), after(B).", sdk.Optimal},
		"invention": {twoRoutes + twoSteps, invented, sdk.Optimal},
		"metarules": {twoRoutes + twoSteps + "#metarule same: P(A,B) :- Q(A,B). #metarule chain: P(A,B) :- Q(A,C), R(C,B).", invented, sdk.Optimal},
		"a metarule with a constant": {`kind(a,x). kind(b,y). kind(c,y). #modeh(good(var(t))). #modeb(kind(var(t),const(k))). #constant(k, (x;y)).
			#metarule curry: P(A) :- Q(A,const(K)). #pos({good(b)}, {good(a)}).`, "good(A) :- kind(A,y).", sdk.Optimal},
		"an unobserved predicate below recursion": {line + `less(X,Y) :- step(X,Y). less(X,Z) :- step(X,Y), less(Y,Z).
			#modeh(step(var(t),var(t))). #modeb(1, next(var(t),var(t)), (positive)). #maxv(2). #pos({less(1,4), less(2,6)}, {less(3,1)}).`,
			"step(A,B) :- next(A,B).", sdk.Optimal},
		"listed rules, a constraint and a negative example": {`2 ~ :- wet, dry. 1 ~ :- wet. 1 ~ fine.
			#pos({}, {fine}, {wet.}). #neg({}, {}, {wet. dry :- wet.}).`, ":- wet, dry.", sdk.Optimal},
	} {
		t.Run(name, func(t *testing.T) {
			if outcome := expectRules(t, parseLAS(t, test.task), test.want); outcome != test.outcome {
				t.Errorf("the outcome is %s, want %s", outcome, test.outcome)
			}
		})
	}
}

// boxes has a rule of two parts for a box, and one for a few odd boxes. Some examples have the wrong sign.
func boxes(t *testing.T, count, flipped int) *ilp.Task {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var background, examples strings.Builder
	for box := range count {
		has := map[string]bool{}
		for part := range 3 {
			colour, shape := []string{"red", "blue", "green"}[random.IntN(3)], []string{"round", "flat", "long"}[random.IntN(3)]
			fmt.Fprintf(&background, "part(b%d,p%[1]d_%d). %s(p%[1]d_%d). %[4]s(p%[1]d_%d).\n", box, part, colour, shape)
			has[colour+shape], has[colour] = true, true
		}
		sign := "neg"
		if (has["redround"] && has["blue"]) != (box < flipped) {
			sign = "pos"
		}
		fmt.Fprintf(&examples, "%s(f(b%d)).\n", sign, box)
	}
	return parsePopper(t, background.String(), examples.String(), `head_pred(f,1). body_pred(part,2). type(f,(box,)). type(part,(box,part)).
		quality(red;blue;green;round;flat;long). body_pred(P,1) :- quality(P). type(P,(part,)) :- quality(P). max_vars(4).`)
}

func TestNoiseNeedsNoFlag(t *testing.T) {
	const rule = "f(A) :- part(A,B), red(B), round(B), part(A,C), blue(C)."
	if outcome := expectRules(t, boxes(t, 3000, 0), rule); outcome != sdk.Optimal {
		t.Errorf("without noise, the outcome is %s", outcome)
	}
	expectRules(t, boxes(t, 200, 1), rule)
	expectRules(t, boxes(t, 300, 30), rule)
}

func TestCompactExactProgramIsPreferred(t *testing.T) {
	task := parsePopper(t, "p(a). p(b). p(c). q(d). q(x). r(d). r(y).", "pos(f(a)). pos(f(b)). pos(f(c)). pos(f(d)). neg(f(x)). neg(f(y)).",
		"head_pred(f,1). body_pred(p,1). body_pred(q,1). body_pred(r,1).")
	expectRules(t, task, "f(A) :- p(A). f(A) :- q(A), r(A).")
	task.Symbolic.PreferExact = false
	expectRules(t, task, "f(A) :- p(A).")
}

func TestRareRuleAmongFewExamplesIsNotNoise(t *testing.T) {
	expectRules(t, parsePopper(t, "p(a). p(b). p(c). q(d). r(d). s(d). q(x). r(x). q(y). s(y). r(z). s(z).",
		"pos(f(a)). pos(f(b)). pos(f(c)). pos(f(d)). neg(f(x)). neg(f(y)). neg(f(z)).",
		"head_pred(f,1). body_pred(p,1). body_pred(q,1). body_pred(r,1). body_pred(s,1)."),
		"f(A) :- p(A). f(A) :- q(A), r(A), s(A).")
}

func TestPrologAnswerEndsWhereOneCan(t *testing.T) {
	const declarations = "enable_recursion. max_vars(3). head_pred(f,2). body_pred(next,2). body_pred(jump,2)."
	needsTabling := func(task *ilp.Task) bool {
		response, _ := learn(t, task, 1)
		return strings.Contains(strings.Join(response.Limits, " "), "tabling")
	}
	// The shortest program ends with f(A,B) :- f(B,A).
	symmetric := parsePopper(t, line+"jump(7,8).", "pos(f(1,2)). pos(f(2,1)). pos(f(3,2)). pos(f(7,8)). pos(f(8,7)). neg(f(1,3)). neg(f(1,7)). neg(f(8,2)). neg(f(7,7)). neg(f(8,8)).", declarations)
	expectRules(t, symmetric, "f(A,B) :- next(A,B). f(A,B) :- next(B,A). f(A,B) :- jump(A,B). f(A,B) :- jump(B,A).")
	cyclic := parsePopper(t, line+"next(6,2). next(7,8).", `pos(f(1,2)). pos(f(1,3)). pos(f(1,4)). pos(f(1,6)). pos(f(7,8)). pos(f(4,3)).
		neg(f(2,1)). neg(f(2,8)). neg(f(7,3)). neg(f(1,8)). neg(f(8,7)). neg(f(7,2)).`, declarations)
	if needsTabling(symmetric) || !needsTabling(cyclic) {
		t.Error("only the rules for the cyclic data need tabling")
	}
}

func TestRecursiveMetaruleAllowsRecursion(t *testing.T) {
	const metarules = "#metarule same: P(A,B) :- Q(A,B). #metarule tail: P(A,B) :- Q(A,C), P(C,B)."
	const want = "f(A,B) :- next(A,B). f(A,B) :- next(A,C), f(C,B)."
	expectRules(t, parseLAS(t, line+metarules+"#modeh(f(var(t),var(t))). #modeb(next(var(t),var(t))). #pos({f(1,2), f(1,6)}, {f(2,1)})."), want)
	expectRules(t, parsePopper(t, line, "pos(f(1,2)). pos(f(1,6)). neg(f(2,1)).", "head_pred(f,2). body_pred(next,2). "+metarules), want)
}

func TestUnstratifiedTaskIsExplained(t *testing.T) {
	response, _ := learn(t, parseLAS(t, "1 ~ p :- not q. 1 ~ q :- not p. #pos({p}, {q}). #pos({q}, {p})."), 1)
	if response.Outcome != sdk.Unknown || !strings.Contains(strings.Join(response.Limits, " "), "only stratified") {
		t.Errorf("got %+v", response)
	}
}

func TestSymbolicAnswerIgnoresThreads(t *testing.T) {
	task := boxes(t, 500, 150)
	one, _ := learn(t, task, 1)
	many, _ := learn(t, task, 5)
	if diff := cmp.Diff(one, many); diff != "" {
		t.Error(diff)
	}
}

func TestSymbolicTimeout(t *testing.T) {
	req := boxes(t, 300, 30).Request()
	req.Timeout = time.Nanosecond
	if response, err := induceWith(t, req, 1); err != nil || !response.TimedOut || response.Outcome == sdk.Optimal {
		t.Errorf("got %+v, %v", response, err)
	}
}

func TestMetarulesNeedObservedHeads(t *testing.T) {
	task := parseLAS(t, "p(1). r :- q(1). #modeh(q(var(t))). #modeb(p(var(t))). #metarule same: P(A) :- Q(A). #pos({r}, {}).")
	if _, err := induceWith(t, task.Request(), 1); err == nil || !strings.Contains(err.Error(), "metarules") {
		t.Errorf("got %v", err)
	}
}

func TestFullProlog(t *testing.T) {
	if _, err := process.SWIProlog.Find(""); err != nil {
		t.Skip(err)
	}
	expectRules(t, parsePopper(t, "first([H|_],H). rest([_|T],T). empty([]).",
		"pos(final([a,b,c],c)). pos(final([d],d)). pos(final([e,f,g,h,a],a)). pos(final([b,a],a)). neg(final([a,b],a)). neg(final([a,b,c],b)).",
		`enable_recursion. max_vars(4). max_body(3). head_pred(final,2). body_pred(first,2). body_pred(rest,2). body_pred(empty,1).
		type(final,(list,item)). type(first,(list,item)). type(rest,(list,list)). type(empty,(list,)).
		direction(final,(in,out)). direction(first,(in,out)). direction(rest,(in,out)). direction(empty,(in,)).`),
		"final(A,B) :- first(A,B), rest(A,C), empty(C). final(A,B) :- rest(A,C), final(C,B).")
}
