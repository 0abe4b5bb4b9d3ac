package metagol

import (
	"slices"
	"strings"
	"testing"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

func taskOf(t *testing.T, background, modes string) *horn.Task {
	t.Helper()
	task, err := horn.NewTask(t.Context(), "Metagol", &sdk.InduceRequest{
		Knowledge: &sdk.Knowledge{Dialect: sdk.Prolog, Sources: []sdk.Source{{Text: background}}},
		Bias:      sdk.Source{Text: modes}, Symbolic: &sdk.SymbolicTask{},
	})
	if err != nil {
		t.Fatal(err)
	}
	return task
}

// instances spells out every rule of an outline that repeats no literal.
func instances(task *horn.Task, o outline) []logic.Rule {
	variables := horn.Variables(len(o.types))
	rules := []logic.Rule{{Head: new(logic.NewAtom("h", variables[:len(task.Head.Types)]...))}}
	for _, p := range o.places {
		var longer []logic.Rule
		for _, rule := range rules {
			for _, member := range families(task)[p.family].members {
				_, name, _ := strings.Cut(member, "_")
				literal := logic.Literal{Formula: logic.NewAtom(name, p.arguments(variables)...)}
				if !slices.ContainsFunc(rule.Body, func(l logic.Literal) bool { return l.String() == literal.String() }) {
					longer = append(longer, logic.Rule{Head: rule.Head, Body: append(slices.Clip(rule.Body), literal)})
				}
			}
		}
		rules = longer
	}
	return rules
}

func isLinkedToHead(rule logic.Rule) bool {
	reached := logic.Variables(rule.Head.Args...)
	for range rule.Body {
		for _, atom := range rule.BodyAtoms() {
			if own := logic.Variables(atom.Args...); slices.ContainsFunc(own, func(v logic.Variable) bool { return slices.Contains(reached, v) }) {
				reached = append(reached, own...)
			}
		}
	}
	return !slices.ContainsFunc(rule.Variables(), func(v logic.Variable) bool { return !slices.Contains(reached, v) })
}

func TestMetarulesSpanTheBias(t *testing.T) {
	const background = "p(1). q(1). e(1,1). f(1,2). g(1,1,1)."
	for _, modes := range []string{
		"#modeh(h(var(a))). #modeb(p(var(a)),(positive)). #modeb(q(var(a)),(positive)). #modeb(e(var(a),var(a)),(positive)). #maxv(3).",
		"#modeh(h(var(a),var(b))). #modeb(p(var(b)),(positive)). #modeb(g(var(a),var(b),var(c)),(positive)). #modeb(f(var(c),var(c)),(positive,anti_reflexive)). #maxv(4).",
		"#modeh(h(var(a))). #modeb(g(var(a),var(b),var(b)),(positive)). #modeb(q(var(b)),(positive)). #single(a). #maxv(3).",
	} {
		task := taskOf(t, background, modes+"#max_body(3).")
		space, err := task.Bias.Space(nil)
		if err != nil {
			t.Fatal(err)
		}
		want, got := map[string]bool{}, map[string]bool{}
		clauses, complete := space.Clauses(3, 1_000_000)
		for _, clause := range clauses {
			if rule := space.Rule(clause); isLinkedToHead(rule) {
				want[rule.Canonical()] = true
			}
		}
		outlines, reached := derive(task, 10_000)
		for _, o := range outlines {
			for _, rule := range instances(task, o) {
				if got[rule.Canonical()] = true; !want[rule.Canonical()] {
					t.Fatalf("%s: derived %s, which it does not allow", modes, rule)
				}
			}
		}
		if !complete || reached != 3 || len(got) != len(want) {
			t.Errorf("%s: derived %d rules of %d, with up to %d literals", modes, len(got), len(want), reached)
		}
	}
}

func TestTooManyMetarulesAreReported(t *testing.T) {
	task := taskOf(t, "e(1,2).", "#modeh(h(var(a),var(a))). #modeb(e(var(a),var(a)),(positive)). #maxv(6). #max_body(6).")
	limits := (&system{options{Metarules: 20}}).limits(task)
	if len(limits) != 1 || !strings.Contains(limits[0], "bodies of 2 literals") {
		t.Errorf("got %q", limits)
	}
}
