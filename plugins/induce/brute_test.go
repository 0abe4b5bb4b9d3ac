package induce_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// smallWorld draws a task on three classes, with a few clauses from its own space as the answer.
func smallWorld(t *testing.T, random *rand.Rand) (w *world, costs map[string]float64) {
	t.Helper()
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	w = &world{
		concept: sdk.Concept{Name: "digit", Classes: []string{"0", "1", "2"}, Found: random.IntN(2)},
		targets: []sdk.Predicate{{Name: "yes"}, {Name: "also"}}, cases: pairs(3, 6), exclusive: random.IntN(2) == 0,
		given: "next(0,1). next(1,2). zero(0). also :- digit(a,A), digit(b,A), not zero(A)." + pick(
			"yes :- digit(a,A), p(A).",
			"yes :- digit(a,A), digit(b,B), p(A), not p(B).",
			"yes :- #count{S: digit(S,D), p(D)} = 1.",
			`ring(0,1;1,2;2,0). r(A) :- p(A), digit(a,A). r(B) :- r(A), ring(A,B), not digit(b,B).
			 s(A) :- digit(b,A), not r(0). s(B) :- s(A), ring(B,A), p(A). yes :- s(1).`,
			"p(A) :- p(B), next(A,B), digit(a,B). p(B) :- p(A), next(A,B). yes :- digit(b,B), p(B).",
			"p(B) :- p(A), next(A,B). yes :- digit(b,B), p(B). :- digit(a,2), p(0)."),
		bias: pick(
			"#modeh(p(const(digit))). #modeh(yes). #modeb(digit(a,2)). #modeb(digit(b,1), (positive)).",
			"#modeh(p(var(n))). #maxv(2). #modeb(1, next(var(n),var(n)), (positive, anti_reflexive)). #modeb(1, zero(var(n)), (positive)).",
			"#modeh(p(var(n))). #maxv(1). #modeb(digit(a,var(n))). #modeb(zero(var(n))). 2 ~ yes :- digit(b,2).",
			"#modeh(p(const(digit))). #modeb(p(1), (positive)). 2 ~ also :- digit(a,A), p(A). 1 ~ :- digit(b,0), yes."),
	}
	declared, err := bias.Parse(sdk.Source{Text: w.bias})
	must(t, err)
	space, err := declared.Space([]sdk.Concept{w.concept})
	must(t, err)
	clauses, _ := space.Clauses(smallBody, 1000)
	costs = map[string]float64{}
	for _, c := range clauses {
		costs[space.Rule(c).String()] = space.Cost(c)
	}
	for _, listed := range space.Listed {
		costs[listed.Rule.String()] = space.ListedCost(listed)
	}
	return w, costs
}

const smallBody = 1

// resolved gives each labelling's targets under the rules, and "violated" where it breaks a constraint.
func (w *world) resolved(t *testing.T, rules []string) []string {
	t.Helper()
	program, extended := []string{w.given}, *w
	extended.targets = append(slices.Clone(w.targets), sdk.Predicate{Name: "learned", Arity: 1})
	for _, text := range rules {
		rule, err := logic.ParseRule(text)
		must(t, err)
		if program = append(program, text); w.exclusive && rule.Head != nil && slices.Contains(w.targets, rule.Head.Predicate()) {
			program = append(program, logic.Rule{Head: new(logic.NewAtom("learned", rule.Head.Term())), Body: rule.Body}.String())
		}
	}
	answers := extended.answers(t, pairs(3, 1), program...)
	for i, answer := range answers {
		var kept []string
		for atom := range strings.FieldsSeq(answer) {
			if strings.Contains(answer, "learned("+atom+")") || atom == violated || !strings.Contains(answer, "learned") {
				kept = append(kept, atom)
			}
		}
		answers[i] = strings.Join(kept, " ")
	}
	return answers
}

// bruteScore sums over every labelling of every example.
func (w *world) bruteScore(t *testing.T, req *sdk.InduceRequest, rules []string, costs map[string]float64) (score float64) {
	t.Helper()
	answers, original := w.resolved(t, rules), w.resolved(t, nil)
	for i, c := range pairs(3, 1) {
		if req.Preserve && !slices.Contains(c.Labels, 2) && answers[i] != original[i] {
			return math.Inf(-1)
		}
	}
	for _, e := range req.Evidence {
		var explained, total float64
		for i, c := range pairs(3, 1) {
			probability := float64(e.Beliefs[c.Labels[0]]) * float64(e.Beliefs[3+c.Labels[1]])
			if total += probability; answers[i] == strings.Join(e.Observed.True, " ") {
				explained += probability
			} else if answers[i] == "" && req.Abstains {
				explained += probability * math.Exp(e.LogChance)
			}
		}
		score += e.Weight * e.LogFit(math.Log(explained/total), req.Noise)
	}
	for _, rule := range rules {
		score -= costs[rule]
	}
	return score
}

func TestOptimalAnswersMatchBruteForce(t *testing.T) {
	learned := 0
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 2))
		w, costs := smallWorld(t, random)
		var space []string
		for rule := range costs {
			space = append(space, rule)
		}
		slices.Sort(space)
		if len(space) > 8 {
			random.Shuffle(len(space), func(i, j int) { space[i], space[j] = space[j], space[i] })
		}
		req := &sdk.InduceRequest{
			Knowledge: w.knowledge(w.given), Bias: sdk.Source{Text: w.bias}, Forbidden: space[min(8, len(space)):],
			Noise: 0.05, Exclusive: w.exclusive, Preserve: w.concept.Found > 0, Abstains: seed%3 == 0,
		}
		space = space[:min(8, len(space))]
		req.Evidence = w.softEvidence(random, w.resolved(t, subset(space, random.IntN(1<<len(space)))))
		best := math.Inf(-1)
		for members := range 1 << len(space) {
			best = max(best, w.bruteScore(t, req, subset(space, members), costs))
		}
		response, err := learner(t, 1, map[string]any{"max-body": smallBody}).Induce(t.Context(), req)
		must(t, err)
		found := response.Hypotheses[0]
		if got := w.bruteScore(t, req, found.Rules, costs); math.Abs(got-best) > 1e-3 || response.Outcome != sdk.Optimal {
			t.Errorf("seed %d: %v is %q and scores %v, but the best is %v\n%s\n%s", seed, found, response.Outcome, got, best, w.given, w.bias)
		}
		learned += len(found.Rules)
	}
	if learned < 20 {
		t.Errorf("only %d rules were learned, so the tasks test little", learned)
	}
}

func subset(rules []string, members int) (chosen []string) {
	for i, rule := range rules {
		if members>>i&1 == 1 {
			chosen = append(chosen, rule)
		}
	}
	return chosen
}

// softEvidence has vague beliefs and uneven weights.
func (w *world) softEvidence(random *rand.Rand, answers []string) (evidence []sdk.Evidence) {
	observations := map[string]*sdk.Observation{}
	for i, c := range w.cases {
		answer := answers[i%len(answers)]
		if strings.Contains(answer, violated) {
			continue
		}
		if observations[answer] == nil {
			observations[answer] = &sdk.Observation{Predicates: w.targets, True: strings.Fields(answer)}
		}
		e := sdk.Evidence{Example: sdk.Example{Shape: c.Shape, Observed: observations[answer]}, Weight: float64(random.IntN(3)), LogChance: -1}
		for value := range int32(6) {
			e.Beliefs = append(e.Beliefs, 0.3*random.Float32())
			if c.Labels[value/3] == value%3 {
				e.Beliefs[value]++
			}
		}
		evidence = append(evidence, e)
	}
	return evidence
}
