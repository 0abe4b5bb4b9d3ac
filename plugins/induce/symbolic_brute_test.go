package induce

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
)

// A generator writes small .las tasks.
type generator struct {
	*rand.Rand
	strings.Builder
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) facts(values int, odds float64, forms ...string) (text string) {
	for _, form := range forms {
		for n := range values * values {
			if atom := strings.NewReplacer("X", fmt.Sprint(n%values), "Y", fmt.Sprint(n/values)).Replace(form); (n < values || strings.Contains(form, "Y")) && g.Float64() < odds {
				text += atom + ". "
			}
		}
	}
	return text
}

func (g *generator) example(atom func() string, context string) {
	sides := [2][]string{}
	for range 1 + g.IntN(4)/3 {
		side := g.IntN(2)
		sides[side] = append(sides[side], atom())
	}
	kind := "#pos"
	if len(sides[0])+len(sides[1]) == 1 {
		kind = g.pick("#pos", "#pos", "#pos", "#neg")
	}
	weight := g.pick("@1", "@2", "@3", "@4", "@7", "@9", "@30", "")
	g.line("%s(e%d%s, {%s}, {%s}, {%s}).", kind, g.Len(), weight, strings.Join(sides[0], ","), strings.Join(sides[1], ","), context)
}

func (g *generator) direct() {
	g.line("%s #maxv(%s). #max_body(%s).", g.facts(5, 0.35, "a(X)", "b(X)", "r(X,Y)"), g.pick("2", "2", "3"), g.pick("2", "2", "3"))
	g.line("#modeb(a(var(t))%s). #modeb(1, b(var(t))%s).", g.pick("", ", (positive)"), g.pick("", ", (positive)"))
	g.line("#modeb(2, r(var(t),var(t)), (positive%s)).", g.pick("", ", anti_reflexive"))
	g.line(g.pick("", "", "#modeb(1, var(t) < var(t)).", "#modeb(r(var(t),const(c))). #constant(c, 0..1).", "#max_clauses(1)."))
	g.line("#modeh(h(var(t))).")
	contexts := []string{"", g.pick("", g.facts(5, 0.3, "a(X)")), g.pick("", "b(X) :- r(X,X). r(1,1).")}
	for range 7 {
		g.example(func() string { return fmt.Sprintf("h(%d)", g.IntN(5)) }, g.pick(contexts...))
	}
}

func (g *generator) recursive() {
	g.line("%s%s #maxv(2). #max_body(2). #max_clauses(2).", g.facts(7, 0.2, "a(X)"), g.facts(7, 0.15, "r(X,Y)"))
	g.line("#modeh(h(var(t))). #modeb(1, h(var(t)), (positive)). #modeb(a(var(t))). #modeb(r(var(t),var(t)), (positive)).")
	for range 6 {
		g.example(func() string { return fmt.Sprintf("h(%d)", g.IntN(7)) }, "")
	}
}

const hardWeight = 1 << 20

// holding has two bits for each example: whether each of its atoms holds, by the grounder alone.
func holding(t *testing.T, task *ilp.Task, hypothesis ...logic.Rule) (bits int) {
	t.Helper()
	background, err := ilp.Rules(&task.Knowledge, task.Bias)
	contexts, members := ilp.Contexts(task.Symbolic.Examples)
	visit := func(context int, world ilp.World) {
		for atom := range world.Atoms(task.Bias.Defines()[0]) {
			for _, i := range members[context] {
				for j, text := range slices.Concat(task.Symbolic.Examples[i].Inclusions, task.Symbolic.Examples[i].Exclusions) {
					if text == atom.String() {
						bits |= 1 << (2*i + j)
					}
				}
			}
		}
	}
	if err == nil {
		err = ilp.Worlds(t.Context(), slices.Concat(background, hypothesis), contexts, task.Bias.Defines(), visit)
	}
	if err != nil {
		t.Fatal(err)
	}
	return bits
}

func penalty(task *ilp.Task, bits int) (sum int) {
	for i, e := range task.Symbolic.Examples {
		if matches := bits>>(2*i)&3 == 1<<len(e.Inclusions)-1; matches == e.Negative {
			sum += cmp.Or(e.Weight, hardWeight)
		}
	}
	return sum
}

func costOf(t *testing.T, task *ilp.Task, hypothesis ...logic.Rule) int {
	t.Helper()
	cost := penalty(task, holding(t, task, hypothesis...))
	for _, rule := range hypothesis {
		cost += task.Bias.Length(rule)
	}
	return min(cost, hardWeight)
}

// leastCost tries every pair of rules if they are recursive, and otherwise every union of what they derive.
func leastCost(t *testing.T, task *ilp.Task, recursive bool) int {
	t.Helper()
	space, err := task.Bias.Space(nil)
	if err != nil {
		t.Fatal(err)
	}
	clauses, _ := space.Clauses(task.Bias.MaxBody, 1<<20)
	least, lengths := costOf(t, task), map[int]int{0: 0}
	for i, c := range clauses {
		rule := space.Rule(c)
		for j := 0; recursive && j < i; j++ {
			least = min(least, costOf(t, task, rule, space.Rule(clauses[j])))
		}
		bits := holding(t, task, rule)
		for before, length := range maps.Clone(lengths) {
			if length += task.Bias.Length(rule); before == 0 || task.Bias.MaxClauses == 0 {
				lengths[before|bits] = min(length, cmp.Or(lengths[before|bits], length))
				least = min(least, length+penalty(task, before|bits))
			}
			lengths[0] = 0
		}
	}
	return least
}

func TestSymbolicAgainstBruteForce(t *testing.T) {
	for seed := range uint64(30) {
		g, recursive := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}, seed < 3
		if recursive {
			g.recursive()
		} else {
			g.direct()
		}
		task := parseLAS(t, g.String())
		want, wanted := leastCost(t, task, recursive), sdk.Optimal
		if want >= hardWeight {
			wanted = sdk.Infeasible
		}
		response, rules := learn(t, task, 2)
		if got := costOf(t, task, rules...); got != want || response.Outcome != wanted {
			t.Errorf("seed %d: %s at the cost %d, want %s at %d\n%s\n%s", seed, response.Outcome, got, wanted, want, rules, g)
		}
	}
}
