package abduce_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// scattered gives d(Place,Class) for items whose columns and facts are in no order.
const scattered = "d(P,D) :- at(P,S), is(S,D). n(N) :- N = #count { S : item(S) }.\n"

func scatteredShape(slots int) *sdk.Shape {
	random := rand.New(rand.NewPCG(3, 3))
	shape, columns := shapeOf(slots, ""), random.Perm(slots)
	for _, place := range random.Perm(slots) {
		shape.Context += fmt.Sprintf("at(%d,%d). ", place, 1+columns[place])
	}
	return shape
}

// perceived draws labels, and gives them the belief 0.97.
func perceived(t *testing.T, backend sdk.Abducer, knowledge *sdk.Knowledge, shape *sdk.Shape, random *rand.Rand) (sdk.Example, []int32) {
	t.Helper()
	c, beliefs := sdk.Case{Shape: shape}, slices.Repeat([]float32{0.01}, 4*len(shape.Slots))
	for i := range shape.Slots {
		c.Labels = append(c.Labels, random.Int32N(4))
		beliefs[4*i+int(c.Labels[i])] = 0.97
	}
	return sdk.Example{Shape: shape, Observed: observed(deduce(t, backend, knowledge, c)[0].Targets...), Beliefs: beliefs}, c.Labels
}

// A poor order, or a join of every pair, would pass the budget many times over.
func TestLongProgramsStayExact(t *testing.T) {
	const slots, nodesPerSlot = 200, 600
	for name, rules := range map[string]string{
		"carries": `c(0,0). t(I,A+B+C) :- c(I,C), d(I,A), d(I+100,B), I < 100. c(I+1,T/4) :- t(I,T).
			out((I,T\4)) :- t(I,T). out(C) :- c(100,C).`,
		"borrows, from the last place": `s(I,A-B) :- d(2*I,A), d(2*I+1,B). b(I-1) :- s(I,S), S < 0. b(I-1) :- s(I,0), b(I).
			out(((S+3)\4,I)) :- s(I,S), b(I). out(((S+4)\4,I)) :- s(I,S), not b(I).`,
		"a comparison":  `e(0). e(I+1) :- e(I), d(2*I,A), d(2*I+1,A). out(1) :- e(I), d(2*I,A), d(2*I+1,B), A < B.`,
		"a remainder":   `t(0,0). t(I+1,(4*T+D)\7) :- t(I,T), d(I,D). out(T) :- t(N,T), n(N).`,
		"neighbours":    `out((I,A+B)) :- d(I,A), d(I+1,B).`,
		"a repeat":      `out(1) :- d(I,A), d(I+1,A), A > 2.`,
		"a ring":        `out(I) :- d(I,A), n(N), d((I+1)\N,B), A < B.`,
		"a tree":        `out((I,A+B)) :- d(I,A), d(I/2,B), I > 0.`,
		"enough rises":  `out(1) :- #count { S : is(S,A), at(I,S), d(I+1,B), A < B } > 5.`,
		"two witnesses": `out(1) :- is(I,2), is(J,3), I > 0, J > 0.`,
	} {
		t.Run(name, func(t *testing.T) {
			backend, knowledge := newBackend(t, 1, map[string]any{"nodes": slots * nodesPerSlot}), knowledgeOf(scattered+rules)
			example, labels := perceived(t, backend, knowledge, scatteredShape(slots), rand.New(rand.NewPCG(1, 1)))
			if result := explain(t, backend, knowledge, example)[0]; result.Outcome != sdk.Optimal || !slices.Equal(result.Best[0].Labels, labels) {
				t.Errorf("the outcome is %q, or the best labelling is not the true one", result.Outcome)
			}
		})
	}
}

// A join that began with the slots, not with the table of columns, would be cubic.
func TestLongTablesGuideTheJoin(t *testing.T) {
	const slots = 1600
	backend, knowledge := newBackend(t, 1, nil), knowledgeOf(`column(P,800-P,1600-P) :- P = 0..799. c(0,0).
		t(P,A+B+C) :- column(P,S,T), is(S,A), is(T,B), c(P,C). c(P+1,T/4) :- t(P,T). out((P,T\4)) :- t(P,T).`)
	example, _ := perceived(t, backend, knowledge, shapeOf(slots, ""), rand.New(rand.NewPCG(1, 1)))
	if result := explain(t, backend, knowledge, example)[0]; result.Outcome != sdk.Optimal || len(example.Observed.True) != slots/2 {
		t.Errorf("the outcome is %q for %d atoms", result.Outcome, len(example.Observed.True))
	}
}

// A node for each of the 27,000 instances would pass the budget.
func TestRulesOverManyClassesStayExact(t *testing.T) {
	const classes = 30
	knowledge := knowledgeOf("out(A+B+C) :- is(1,A), is(2,B), is(3,C).")
	knowledge.Concepts = []sdk.Concept{{Name: "is"}}
	for class := range classes {
		knowledge.Concepts[0].Classes = append(knowledge.Concepts[0].Classes, fmt.Sprint(class))
	}
	example := sdk.Example{Shape: shapeOf(3, ""), Observed: observed("out(29)")}
	result := explain(t, newBackend(t, 1, map[string]any{"nodes": 45_000}), knowledge, example)[0]
	if want := math.Log(30 * 31 / 2.0 / 27_000); result.Outcome != sdk.Optimal || math.Abs(result.LogLikelihood-want) > 1e-9 {
		t.Errorf("the outcome is %q, and the log-likelihood %v, want %v", result.Outcome, result.LogLikelihood, want)
	}
}

func TestTinyLikelihoodsStayExact(t *testing.T) {
	const slots = 3000
	example := sdk.Example{Shape: shapeOf(slots, ""), Observed: observed()}
	result := explain(t, newBackend(t, 1, nil), knowledgeOf("out(1) :- is(_,3)."), example)[0]
	if want := slots * math.Log(0.75); math.Abs(result.LogLikelihood-want) > 1e-6 || math.Abs(float64(result.Posteriors[0])-1.0/3) > 1e-6 {
		t.Errorf("the log-likelihood is %v, want %v; the posteriors start %v", result.LogLikelihood, want, result.Posteriors[:4])
	}
}

// The atoms out((I,C)) fix most labels, and only then is the rest within the budget.
func TestTheTargetIsUsedWhileCompiling(t *testing.T) {
	backend := newBackend(t, 1, map[string]any{"nodes": 4000})
	knowledge := knowledgeOf(tangled + "out((I,C)) :- is(I,C), I > 4.")
	example, _ := perceived(t, backend, knowledge, shapeOf(40, ""), rand.New(rand.NewPCG(1, 1)))
	response, err := backend.Abduce(t.Context(), &sdk.AbduceRequest{Knowledge: knowledge, Examples: []sdk.Example{example}})
	if err != nil || response.Results[0].Outcome != sdk.Optimal || response.Notes != nil {
		t.Errorf("got %v, %v", response, err)
	}
}

// tangled ties each label to a few others, all over.
const tangled = `out(I) :- is(I,C), is(J,C), I < J, (I*J+I+J)\7 = 0.` + "\n"

func TestPastTheNodeBudget(t *testing.T) {
	knowledge, random := knowledgeOf(tangled), rand.New(rand.NewPCG(1, 1))
	exact := newBackend(t, 1, nil)
	req := &sdk.AbduceRequest{Knowledge: knowledge, Posteriors: true, Best: 1}
	for _, slots := range []int{18, 3, 19, 20, 4, 18} {
		example, _ := perceived(t, exact, knowledge, shapeOf(slots, ""), random)
		req.Examples = append(req.Examples, example)
	}
	var first *sdk.AbduceResponse
	for _, threads := range []int{1, 4} {
		response, err := newBackend(t, threads, map[string]any{"nodes": 100}).Abduce(t.Context(), req)
		if err != nil || len(response.Notes) != 1 || !strings.HasPrefix(response.Notes[0], "rules.lp:1:1: an exact diagram") {
			t.Fatalf("got %v, %v", response, err)
		}
		if first == nil {
			first = response
		}
		if diff := cmp.Diff(first, response); diff != "" {
			t.Error(diff)
		}
	}
	for i, want := range explain(t, exact, knowledge, req.Examples...) {
		got, isSmall := first.Results[i], len(want.Posteriors) < 20
		if (got.Outcome == sdk.Optimal) != isSmall || math.Abs(got.LogLikelihood-want.LogLikelihood) > 0.1 || !slices.Equal(got.Best[0].Labels, want.Best[0].Labels) {
			t.Errorf("example %d is %s with %v and %v, want %v and %v", i, got.Outcome, got.LogLikelihood, got.Best[0], want.LogLikelihood, want.Best[0])
		}
	}
}

// Each grid has three cells that are misread with confidence.
func TestTheBeamMendsAGrid(t *testing.T) {
	knowledge := knowledgeOf(`g(1+9*R+C,(r(R);c(C);b(R/3,C/3))) :- R = 0..8, C = 0..8.
		:- g(S,G), g(T,G), S < T, is(S,D), is(T,D).`)
	knowledge.Concepts[0].Classes = strings.Fields("1 2 3 4 5 6 7 8 9")
	backend, random := newBackend(t, 1, map[string]any{"nodes": 1000}), rand.New(rand.NewPCG(1, 1))
	for range 10 {
		example, digits := sdk.Example{Shape: shapeOf(81, ""), Beliefs: slices.Repeat([]float32{0.002}, 81*9)}, random.Perm(9)
		var labels []int32
		misread := random.Perm(81)[:3]
		for cell := range 81 {
			seen := digits[(cell/9*3+cell/27+cell)%9]
			if labels = append(labels, int32(seen)); slices.Contains(misread, cell) {
				seen = (seen + 1 + random.IntN(8)) % 9
			}
			example.Beliefs[9*cell+seen] = 0.984
		}
		result, want := explain(t, backend, knowledge, example)[0], 78*math.Log(0.984)+3*math.Log(0.002)
		if result.Outcome != sdk.Feasible || !slices.Equal(result.Best[0].Labels, labels) || math.Abs(result.LogLikelihood-want) > 0.5 {
			t.Fatalf("the outcome is %q, with the log-likelihood %v, want %v", result.Outcome, result.LogLikelihood, want)
		}
		if posterior := result.Posteriors[9*misread[0]+int(labels[misread[0]])]; posterior < 0.9 {
			t.Errorf("a misread cell's true digit has the posterior %v", posterior)
		}
	}
}

func TestPastTheGroundingBudget(t *testing.T) {
	var sum, body []string
	for i := 1; i <= 12; i++ {
		sum, body = append(sum, fmt.Sprintf("%d*D%d", 1<<(2*i), i)), append(body, fmt.Sprintf("is(%d,D%[1]d)", i))
	}
	backend, knowledge := newBackend(t, 1, nil), knowledgeOf(fmt.Sprintf("\nout(%s) :- %s.", strings.Join(sum, "+"), strings.Join(body, ", ")))
	example, labels := perceived(t, backend, knowledge, shapeOf(12, ""), rand.New(rand.NewPCG(1, 1)))
	example.Beliefs[labels[0]], example.Beliefs[(labels[0]+1)%4] = 0.2, 0.78
	impossible := sdk.Example{Shape: example.Shape, Observed: observed("out(1)"), Beliefs: example.Beliefs}
	response, err := backend.Abduce(t.Context(), &sdk.AbduceRequest{Knowledge: knowledge, Examples: []sdk.Example{example, impossible}, Best: 1})
	if err != nil || len(response.Notes) != 1 || !strings.HasPrefix(response.Notes[0], "rules.lp:2:1: grounding passes") {
		t.Fatalf("got %v, %v", response, err)
	}
	got, want := response.Results[0], math.Log(0.2)+11*math.Log(0.97)
	if got.Outcome != sdk.Feasible || !slices.Equal(got.Best[0].Labels, labels) || math.Abs(got.LogLikelihood-want) > 1e-5 {
		t.Errorf("got %v, want %v with %v", got, labels, want)
	}
	if outcome := response.Results[1].Outcome; outcome != sdk.Unknown {
		t.Errorf("an example that was not searched through is %q", outcome)
	}
}

func TestEndlessRecursionIsAMistake(t *testing.T) {
	_, err := newBackend(t, 1, nil).Abduce(t.Context(), &sdk.AbduceRequest{
		Knowledge: knowledgeOf("p(C) :- is(1,C).\np(f(X)) :- p(X)."), Examples: []sdk.Example{{Shape: shapeOf(1, "")}},
	})
	if !mistake.Is(err) || !strings.HasPrefix(err.Error(), "rules.lp:2:1:") {
		t.Errorf("got %v", err)
	}
}

func TestLimitsOutlastAChangeOfLayout(t *testing.T) {
	backend, random := newBackend(t, 1, map[string]any{"nodes": 100}), rand.New(rand.NewPCG(1, 1))
	example, _ := perceived(t, backend, knowledgeOf(tangled), shapeOf(18, ""), random)
	explain(t, backend, knowledgeOf(tangled), example)
	response, err := backend.Abduce(t.Context(), &sdk.AbduceRequest{Knowledge: knowledgeOf("% Moved down.\n" + tangled), Examples: []sdk.Example{example}})
	if err != nil || !strings.HasPrefix(response.Notes[0], "rules.lp:1:1:") {
		t.Errorf("got %v, %v, want the limit that was found first", response, err)
	}
}
