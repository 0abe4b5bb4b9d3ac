package reduce_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/reduce"
)

// greedy is a learner of plain tasks, and checks that it gets no other. It tries every clause, and
// covers no hard negative example.
func greedy(t *testing.T, capabilities ...sdk.Capability) *reduce.Learner {
	var read string
	var rules []logic.Rule
	var derives [][]string
	solve := func(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
		modes, facts := readPlain(t, req)
		weights := map[string]int{}
		for _, e := range req.Symbolic.Examples {
			if len(e.Inclusions)+len(e.Exclusions) != 1 || e.Context != "" || !e.Hard() && !slices.Contains(capabilities, sdk.Weights) {
				t.Fatalf("the example %+v is not plain", e)
			}
			if weight := map[bool]int{true: 100, false: e.Weight}[e.Hard()]; len(e.Inclusions) > 0 {
				weights[e.Inclusions[0]] = weight
			} else {
				weights[e.Exclusions[0]] = -map[bool]int{true: 1e6, false: weight}[e.Hard()]
			}
		}
		if read != req.Bias.Text {
			read = req.Bias.Text
			rules, derives = everyClause(t, modes, facts)
		}
		var answer sdk.Hypothesis
		for {
			best, bestGain := -1, 0
			for i, rule := range rules {
				gain := -1 - len(rule.Body)
				for _, atom := range derives[i] {
					gain += weights[atom]
				}
				if gain > bestGain {
					best, bestGain = i, gain
				}
			}
			if best < 0 {
				return &sdk.InduceResponse{Outcome: sdk.Feasible, Hypotheses: []sdk.Hypothesis{answer}, Solver: "greedy 1"}, ctx.Err()
			}
			answer.Rules = append(answer.Rules, rules[best].String())
			for _, atom := range derives[best] {
				delete(weights, atom)
			}
		}
	}
	return &reduce.Learner{Name: "Greedy", Dialect: sdk.ASP, Capabilities: capabilities, Solve: solve}
}

func readPlain(t *testing.T, req *sdk.InduceRequest) (*bias.Bias, []logic.Rule) {
	modes := must(bias.Parse(req.Bias))
	facts := must(ilp.Rules(req.Knowledge, modes))
	if len(modes.Heads) != 1 || len(modes.Constants) > 0 || slices.ContainsFunc(modes.Bodies, func(m bias.Mode) bool { return !m.Positive }) ||
		slices.ContainsFunc(facts, func(fact logic.Rule) bool { return len(fact.Body) > 0 }) {
		t.Fatalf("this task is not plain:\n%s%s", req.Bias.Text, req.Knowledge.Sources[0].Text)
	}
	return modes, facts
}

// everyClause lists the clauses of up to two body literals, and the atoms that each derives.
func everyClause(t *testing.T, modes *bias.Bias, facts []logic.Rule) (rules []logic.Rule, derives [][]string) {
	space, head := must(modes.Space(nil)), modes.Defines()[0]
	clauses, _ := space.Clauses(2, 1e6)
	var heads []sdk.Predicate
	for i, clause := range clauses {
		rule := space.Rule(clause)
		rules, facts = append(rules, rule), append(facts, rule.RenamePredicate(head, fmt.Sprint("clause", i)))
		heads = append(heads, sdk.Predicate{Name: fmt.Sprint("clause", i), Arity: head.Arity})
	}
	derives = make([][]string, len(clauses))
	err := ilp.Worlds(t.Context(), facts, []string{""}, heads, func(_ int, world ilp.World) {
		for i, predicate := range heads {
			for atom := range world.Atoms(predicate) {
				derives[i] = append(derives[i], logic.NewAtom(head.Name, atom.Args...).String())
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return rules, derives
}

// answering is a learner that always says the same.
func answering(response sdk.InduceResponse, capabilities ...sdk.Capability) *reduce.Learner {
	return &reduce.Learner{Name: "Parrot", Dialect: sdk.ASP, Capabilities: capabilities,
		Solve: func(context.Context, *sdk.InduceRequest) (*sdk.InduceResponse, error) {
			copied := response
			copied.Hypotheses = slices.Clone(response.Hypotheses)
			return &copied, nil
		}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A scene is the truth about an example.
type scene struct {
	labels  []int
	context string
	targets []string
}

// perceived is a request of the loop, in which 2% of the items are confidently misread.
func perceived(rules, modes string, concept sdk.Concept, targets []sdk.Predicate, count int, draw func(*rand.Rand) scene) *sdk.InduceRequest {
	req := &sdk.InduceRequest{
		Knowledge: &sdk.Knowledge{Dialect: sdk.ASP, Sources: []sdk.Source{{Name: "rules.lp", Text: rules}}, Concepts: []sdk.Concept{concept}, Targets: targets},
		Bias:      sdk.Source{Name: "bias.las", Text: modes}, Noise: 0.01, Preserve: concept.Found > 0,
	}
	random, width := rand.New(rand.NewPCG(1, 2)), concept.Width()
	for range count {
		s := draw(random)
		e := sdk.Example{Shape: &sdk.Shape{Context: s.context}, Observed: &sdk.Observation{Predicates: targets, True: s.targets}}
		for i, label := range s.labels {
			if random.Float64() < 0.02 {
				label = random.IntN(width)
			}
			beliefs := slices.Repeat([]float32{0.02 / float32(width)}, width)
			beliefs[label] += 0.98
			e.Shape.Slots = append(e.Shape.Slots, sdk.Slot{Name: string(rune('a' + i)), Concepts: []int{0}})
			e.Beliefs = append(e.Beliefs, beliefs...)
		}
		req.Evidence = append(req.Evidence, sdk.Evidence{Example: e, Weight: 1, LogChance: math.Log(0.5)})
	}
	return req
}

func when(holds bool, atom string) []string { return map[bool][]string{true: {atom}}[holds] }

// ranks has facts to learn under a transitive closure: new1 lies between 2 and 4.
func ranks() *sdk.InduceRequest {
	const rules = `next(0,1). next(1,2). below(2,4). next(4,5).
		below(A,B) :- next(A,B). below(A,C) :- below(A,B), below(B,C).
		rises :- rank(a,A), rank(b,B), below(A,B).`
	concept, truly := sdk.Concept{Name: "rank", Classes: []string{"0", "1", "2", "4", "5", "new1"}, Found: 1}, []int{0, 1, 2, 4, 5, 3}
	return perceived(rules, "#modeh(next(const(rank), const(rank))).", concept, []sdk.Predicate{{Name: "rises"}}, 1000, func(random *rand.Rand) scene {
		a, b := random.IntN(6), random.IntN(6)
		return scene{labels: []int{a, b}, targets: when(truly[a] < truly[b], "rises")}
	})
}

// ring has several rules for a predicate that is not observed, and several explanations for an
// example: new1 hits what is two places away in either direction.
func ring() *sdk.InduceRequest {
	const places = 40
	const rules = `step(P,(P+1)\40) :- P = 0..39. leap(P,(P+7)\40) :- P = 0..39.
		hits(near,P,Q) :- step(P,Q).
		clash :- at(S,P), kind(S,K), hits(K,P,Q), at(_,Q).`
	const modes = `#modeh(hits(const(kind), var(place), var(place))).
		#modeb(2, step(var(place), var(place)), (positive)). #modeb(1, leap(var(place), var(place)), (positive)).`
	concept, reach := sdk.Concept{Name: "kind", Classes: []string{"idle", "near", "new1"}, Found: 1}, [][]int{{}, {1}, {2, places - 2}}
	return perceived(rules, modes, concept, []sdk.Predicate{{Name: "clash"}}, 1500, func(random *rand.Rand) (s scene) {
		taken := random.Perm(places)[:2+random.IntN(4)]
		for i, place := range taken {
			kind := random.IntN(3)
			s.labels, s.context = append(s.labels, kind), s.context+fmt.Sprintf("at(%c,%d). ", 'a'+i, place)
			if slices.ContainsFunc(reach[kind], func(far int) bool { return slices.Contains(taken, (place+far)%places) }) {
				s.targets = []string{"clash"}
			}
		}
		return s
	})
}

// contest has a new target that overrides an old one, and whose body tests labels and negates.
func contest(old, added string, targets ...sdk.Predicate) *sdk.InduceRequest {
	rules := old + ` :- big(a). big(S) :- size(S,N), N > 1. round(S) :- size(S,(0;3)).`
	modes := "#modeh(" + added + "). #modeb(big(const(slot))). #modeb(round(const(slot))). #constant(slot,(a;b))."
	req := perceived(rules, modes, sdk.Concept{Name: "size", Classes: []string{"0", "1", "2", "3"}}, targets, 800, func(random *rand.Rand) scene {
		a, b := random.IntN(4), random.IntN(4)
		if a%3 == 0 && b <= 1 {
			return scene{labels: []int{a, b}, targets: []string{added}}
		}
		return scene{labels: []int{a, b}, targets: when(a > 1, old)}
	})
	req.Exclusive = true
	return req
}

func wantRules(t *testing.T, response *sdk.InduceResponse, want ...string) {
	t.Helper()
	keys := func(rules []string) (keys []string) {
		for _, rule := range rules {
			keys = append(keys, must(logic.ParseRule(rule)).Canonical())
		}
		return slices.Sorted(slices.Values(keys))
	}
	if len(response.Hypotheses) != 1 || !slices.Equal(keys(response.Hypotheses[0].Rules), keys(want)) {
		t.Errorf("got %+v, want the rules %q", response, want)
	}
}
