package sdktest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

const program = `score(%d*A+B) :- level(a,A), level(b,B), not void.
void :- closed, marked(a).
:- level(a,2), level(b,2).
`

// follows is the program in Go. The labels are level(a), marked(a) and level(b).
func follows(c sdk.Case, factor int32) sdk.Conclusion {
	conclusion := sdk.Conclusion{Violated: c.Labels[0] == 2 && c.Labels[2] == 2}
	if c.Shape.Context == "" || c.Labels[1] == 0 {
		conclusion.Targets = []string{fmt.Sprintf("score(%d)", factor*c.Labels[0]+c.Labels[2])}
	}
	return conclusion
}

// beliefs give no two labellings the same probability.
var beliefs = [][]float32{{0.61, 0.29, 0.1}, {0.73, 0.27}, {0.19, 0.47, 0.34}}

var abductionPromises = []promise{
	{"deduce", "Deduce follows the program, its constraints and each case's context", nil, func(t *trial) { t.expectDeductions(1) }},
	{"fresh-knowledge", "a changed program takes effect, though its file keeps its name", nil, func(t *trial) {
		t.expectDeductions(1)
		t.expectDeductions(3)
	}},
	{"class-names", "classes may have capitals, spaces, accents and quotes", nil, deducesAwkwardNames},
	{"bad-program", "a request without cases checks the program, and a syntax error is the user's mistake", nil, func(t *trial) {
		t.needsPrograms()
		knowledge := t.knowledge(1)
		must(t.abducer().Deduce(t.ctx, &sdk.DeduceRequest{Knowledge: knowledge}))
		knowledge.Sources[0].Text = "score(1 :- level(a,1)."
		refused(t.abducer().Deduce(t.ctx, &sdk.DeduceRequest{Knowledge: knowledge}))
	}},
	{"cases", "what follows in a case does not depend on the other cases", nil, func(t *trial) {
		cases := t.cases()
		all := t.deduce(1, cases)
		for _, i := range []int{len(cases) - 1, 4, 0} {
			expectConclusion(t.knowledge(1), cases[i], t.deduce(1, cases[i:i+1])[0], all[i])
		}
	}},
	{"likelihood", "Abduce gives the total probability of the labellings that explain an example", nil, func(t *trial) {
		t.eachAbduced(func(about string, got, want sdk.Abduced) {
			alike(about+", the likelihood", []float64{math.Exp(got.LogLikelihood)}, []float64{math.Exp(want.LogLikelihood)})
		})
	}},
	{"infeasible", "an example that nothing explains is infeasible, and does not fail its batch", nil, func(t *trial) {
		examples := []sdk.Example{t.example(t.cases()[0].Shape, "score(-7654321)"), {Shape: t.cases()[0].Shape}}
		results := must(t.abducer().Abduce(t.ctx, &sdk.AbduceRequest{Knowledge: t.knowledge(1), Examples: examples, Best: 1})).Results
		expect(results[0].Outcome == sdk.Infeasible, "its outcome is %q", results[0].Outcome)
		expect(results[1].Outcome != sdk.Infeasible, "an example that observes nothing is infeasible too")
	}},
	{"best", "Abduce lists the most probable explanations, best first", nil, func(t *trial) {
		t.eachAbduced(func(about string, got, want sdk.Abduced) {
			same := func(a, b sdk.Explanation) bool {
				return slices.Equal(a.Labels, b.Labels) && math.Abs(a.LogProbability-b.LogProbability) < 1e-3
			}
			expect(slices.EqualFunc(got.Best, want.Best, same), "%s, it lists %v, expected %v", about, got.Best, want.Best)
		})
	}},
	{"posteriors", "Abduce gives each label's posterior", needs(sdk.Posteriors), func(t *trial) {
		t.eachAbduced(func(about string, got, want sdk.Abduced) {
			alike(about+", the posteriors", got.Posteriors, want.Posteriors)
		})
	}},
	{"prove", "Prove derives each target that holds", needs(sdk.Proves), func(t *trial) {
		c := t.cases()[1]
		proofs := must(t.backend.(sdk.Prover).Prove(t.ctx, &sdk.ProveRequest{Knowledge: t.knowledge(1), Case: c})).Proofs
		proves := func(p sdk.Proof, target string) bool { return p.Literal == target && len(p.Premises) > 0 }
		targets := t.deduce(1, []sdk.Case{c})[0].Targets
		expect(slices.EqualFunc(proofs, targets, proves), "the proofs of %v are %+v", targets, proofs)
	}},
}

func (t *trial) abducer() sdk.Abducer { return t.backend.(sdk.Abducer) }

func (t *trial) needsPrograms() {
	if t.description.Can(sdk.OwnKnowledge) {
		skip("it has its own knowledge")
	}
}

func (t *trial) knowledge(factor int32) *sdk.Knowledge {
	k := &sdk.Knowledge{
		Dialect:  sdk.NoProgram,
		Concepts: []sdk.Concept{{Name: "level", Classes: []string{"0", "1", "2"}}, {Name: "marked"}},
		Targets:  []sdk.Predicate{{Name: "score", Arity: 1}},
	}
	if !t.description.Can(sdk.OwnKnowledge) {
		k.Dialect, k.Sources = sdk.ASP, []sdk.Source{{Name: "rules.lp", Text: fmt.Sprintf(program, factor)}}
	}
	return k
}

// cases lists every labelling, without a context and then with one.
func (t *trial) cases() (cases []sdk.Case) {
	for _, context := range []string{"", "closed."} {
		shape := &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0, 1}}, {Name: "b", Concepts: []int{0}}}, Context: context}
		for n := range int32(3 * 2 * 3) {
			cases = append(cases, sdk.Case{Shape: shape, Labels: []int32{n / 6, n / 3 % 2, n % 3}})
		}
	}
	return cases
}

func (t *trial) deduce(factor int32, cases []sdk.Case) []sdk.Conclusion {
	response, err := t.abducer().Deduce(t.ctx, &sdk.DeduceRequest{Knowledge: t.knowledge(factor), Cases: cases})
	if mistake.Is(err) && t.description.Can(sdk.OwnKnowledge) {
		skip("its own knowledge does not suit the suite's labels: %v", err)
	}
	return must(response, err).Conclusions
}

func (t *trial) expectDeductions(factor int32) {
	t.needsPrograms()
	cases := t.cases()
	for i, got := range t.deduce(factor, cases) {
		expectConclusion(t.knowledge(factor), cases[i], got, follows(cases[i], factor))
	}
}

// expectConclusion ignores the targets of labels that break a constraint.
func expectConclusion(k *sdk.Knowledge, c sdk.Case, got, want sdk.Conclusion) {
	expect(got.Violated == want.Violated && (got.Violated || slices.Equal(got.Targets, want.Targets)),
		"from %v and the context %q it concludes %+v, expected %+v", c.Atoms(k.Concepts), c.Shape.Context, got, want)
}

func (t *trial) example(shape *sdk.Shape, atoms ...string) sdk.Example {
	return sdk.Example{Shape: shape, Observed: &sdk.Observation{Predicates: t.knowledge(1).Targets, True: atoms}, Beliefs: slices.Concat(beliefs...)}
}

const mostExplanations = 3

// eachAbduced abduces every conclusion that the backend draws, and counts the answers again from its own deductions.
func (t *trial) eachAbduced(compare func(about string, got, want sdk.Abduced)) {
	cases := t.cases()
	conclusions := t.deduce(1, cases)
	req := &sdk.AbduceRequest{Knowledge: t.knowledge(1), Posteriors: t.description.Can(sdk.Posteriors), Best: mostExplanations}
	for i, conclusion := range conclusions {
		if !conclusion.Violated {
			req.Examples = append(req.Examples, t.example(cases[i].Shape, conclusion.Targets...))
		}
	}
	for i, got := range must(t.abducer().Abduce(t.ctx, req)).Results {
		e := req.Examples[i]
		if got.Outcome == sdk.Feasible {
			skip("its answers are approximate")
		}
		compare(fmt.Sprintf("for %v with the context %q", e.Observed.True, e.Shape.Context), got, enumerate(e, cases, conclusions))
	}
}

func enumerate(e sdk.Example, cases []sdk.Case, conclusions []sdk.Conclusion) sdk.Abduced {
	var all []sdk.Explanation
	total, posteriors := float32(0), make([]float32, len(e.Beliefs))
	for i, c := range cases {
		if c.Shape != e.Shape || conclusions[i].Violated || !slices.Equal(conclusions[i].Targets, e.Observed.True) {
			continue
		}
		p := beliefs[0][c.Labels[0]] * beliefs[1][c.Labels[1]] * beliefs[2][c.Labels[2]]
		all, total = append(all, sdk.Explanation{Labels: c.Labels, LogProbability: math.Log(float64(p))}), total+p
		for _, place := range []int32{c.Labels[0], 3 + c.Labels[1], 5 + c.Labels[2]} {
			posteriors[place] += p
		}
	}
	for i := range posteriors {
		posteriors[i] /= total
	}
	slices.SortFunc(all, func(a, b sdk.Explanation) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
	return sdk.Abduced{LogLikelihood: math.Log(float64(total)), Posteriors: posteriors, Best: all[:min(len(all), mostExplanations)]}
}
