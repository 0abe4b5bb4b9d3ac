package sdktest

import (
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

const (
	birds     = "bird(a). bird(b). bird(c). bird(d). bird(e). heavy(e). heavy(f). heavy(g)."
	birdModes = "#modeh(flies(var(t))). #modeb(bird(var(t)), (positive)). #maxv(1). "
	edges     = "edge(a,b). edge(b,c). edge(c,d). edge(d,e). edge(e,f). edge(g,h). edge(h,i)."
	edgeModes = "#modeh(path(var(t),var(t))). #modeb(edge(var(t),var(t)), (positive)). #maxv(3). #max_body(2). "
)

var symbolicPromises = []promise{
	{"symbolic", "it finds the one shortest rule of a tiny task in Prolog", needs(sdk.Symbolic), func(t *trial) {
		err := ilp.CheckProbe(t.induce(t.backend, ilp.Probe()).InduceResponse)
		expect(err == nil, "%v", err)
	}},
	lesson{dialect: sdk.ASP, background: birds, bias: birdModes, examples: atoms(0, "flies(a) flies(b)", "flies(f)")}.
		promise("asp", "it takes a task in clingo's language too"),
	lesson{
		dialect: sdk.Prolog, background: birds + " bird(h). heavy(h).", bias: birdModes + "#modeb(heavy(var(t)), (positive)).",
		examples: atoms(0, "flies(e) flies(h)", "flies(a) flies(f)"),
	}.promise("negatives", "it passes over a shorter rule that covers a negative example"),
	{"no-solution", "it does not call a hypothesis optimal that leaves a hard example uncovered", needs(sdk.Symbolic), func(t *trial) {
		l := lesson{dialect: sdk.Prolog, background: birds, bias: birdModes, examples: atoms(0, "flies(a)", "flies(b)")}
		a := t.induce(t.backend, l.request())
		expect(a.Outcome != sdk.Optimal, "no hypothesis covers the examples, but it says that %v is optimal", a.Hypotheses)
	}},
	lesson{
		dialect: sdk.ASP, background: birds, bias: birdModes + "#modeb(heavy(var(t))).",
		examples: atoms(0, "flies(a) flies(b) flies(c)", "flies(e) flies(f)"),
	}.promise("negation", "it learns a body with a negated literal", sdk.Negation),
	lesson{
		dialect: sdk.ASP, background: birds, bias: birdModes,
		examples: atoms(20, "flies(a) flies(b) flies(c)", "flies(f) flies(g)"), wrong: atoms(1, "", "flies(d)"),
	}.promise("weights", "it gives up a light example for heavy ones", sdk.Weights),
	lesson{
		dialect: sdk.ASP, bias: birdModes + "#modeb(heavy(var(t)), (positive)).",
		examples: []sdk.CrispExample{
			{Inclusions: []string{"flies(a)"}, Context: "bird(a)."}, {Exclusions: []string{"flies(a)"}, Context: "heavy(a)."},
		},
	}.promise("contexts", "each example has facts of its own", sdk.Contexts),
	lesson{
		dialect: sdk.ASP, background: birds + " escapes(X) :- flies(X).", bias: birdModes + "#modeb(heavy(var(t)), (positive)).",
		examples: atoms(0, "escapes(a) escapes(b)", "escapes(f)"),
	}.promise("unobserved", "it learns a predicate that the examples show only through the background", sdk.Unobserved),
	lesson{
		dialect: sdk.Prolog, background: edges,
		bias: `#modeh(path(var(t),var(t)), (directions(in,out))). #maxv(3). #max_body(2).
			#modeb(edge(var(t),var(t)), (positive, directions(in,out))). #modeb(path(var(t),var(t)), (positive, directions(in,out))).`,
		examples: atoms(0, "path(a,b) path(g,h) path(a,c) path(b,e) path(a,e) path(a,f) path(g,i)", "path(b,a) path(a,a) path(a,h) path(a,i) path(g,c) path(e,b) path(c,b) path(d,b)"),
	}.promise("recursion", "it learns a recursive program", sdk.Recursion),
	lesson{
		dialect: sdk.Prolog, background: edges, bias: edgeModes + "#metarule chain: P(A,B) :- Q(A,C), R(C,B).",
		examples: atoms(0, "path(a,c) path(b,d) path(g,i)", "path(c,a) path(d,b)"),
	}.promise("metarules", "it keeps to the metarules", sdk.Metarules),
	lesson{
		dialect: sdk.Prolog, background: edges, bias: edgeModes + "#invent(1). #max_clauses(2).",
		examples: atoms(0, "path(a,e) path(b,f)", "path(a,b) path(a,c) path(a,d) path(a,f) path(b,e) path(e,a) path(c,f) path(a,a) path(g,i) path(b,c) path(a,i)"),
	}.promise("invention", "it invents a predicate where no body is long enough", sdk.Invention),
	{"full-prolog", "it takes trusted background with lists", needs(sdk.Symbolic, sdk.FullProlog), func(t *trial) {
		req := lesson{
			dialect: sdk.Prolog, background: "twice([X,X|_]). single([_]).", examples: atoms(0, "good([1,1,2]) good([3,3])", "good([1,2]) good([4])"),
			bias: "#modeh(good(var(t))). #modeb(twice(var(t)), (positive)). #modeb(single(var(t)), (positive)). #maxv(1).",
		}.request()
		req.Symbolic.Trusted = true
		rules, want := t.induce(t.backend, req).best(), must(ilp.ParseRule(sdk.Prolog, "good(A) :- twice(A)."))
		expect(len(rules) == 1 && must(ilp.ParseRule(sdk.Prolog, rules[0])).Canonical() == want.Canonical(), "it gives %q, expected %s", rules, want)
	}},
}

// A lesson is a symbolic task. Any rules pass that the bias allows, and that cover the examples which are not wrong.
type lesson struct {
	dialect          sdk.Dialect
	background, bias string
	examples, wrong  []sdk.CrispExample
}

// atoms makes an example of each, and takes them between spaces.
func atoms(weight int, positives, negatives string) (examples []sdk.CrispExample) {
	for atom := range strings.FieldsSeq(positives) {
		examples = append(examples, sdk.CrispExample{Inclusions: []string{atom}, Weight: weight})
	}
	for atom := range strings.FieldsSeq(negatives) {
		examples = append(examples, sdk.CrispExample{Exclusions: []string{atom}, Weight: weight})
	}
	return examples
}

func (l lesson) request() *sdk.InduceRequest {
	return &sdk.InduceRequest{
		Knowledge: &sdk.Knowledge{Dialect: l.dialect, Sources: []sdk.Source{{Name: "background", Text: l.background}}},
		Bias:      sdk.Source{Name: "bias", Text: l.bias},
		Symbolic:  &sdk.SymbolicTask{Examples: slices.Concat(l.examples, l.wrong)},
		Timeout:   patience / 2,
	}
}

func (l lesson) promise(name, text string, more ...sdk.Capability) promise {
	return promise{name, text, append(more, sdk.Symbolic), func(t *trial) {
		req := l.request()
		declared := must(bias.Parse(req.Bias))
		texts, rules := t.induce(t.backend, req).best(), must(ilp.Rules(req.Knowledge, declared))
		for _, text := range texts {
			rule := must(ilp.ParseRule(l.dialect, text))
			reasons := must(declared.Excludes(rule, nil))
			expect(len(reasons) == 0, "the bias excludes its rule %s: %s", text, strings.Join(reasons, "; "))
			rules = append(rules, rule)
		}
		for _, e := range l.examples {
			expect(t.covers(rules, e), "its rules %q fail the example that includes %v and excludes %v", texts, e.Inclusions, e.Exclusions)
		}
	}}
}

// covers takes an example of one atom.
func (t *trial) covers(rules []logic.Rule, e sdk.CrispExample) bool {
	asked, holds := must(logic.ParseAtom(slices.Concat(e.Inclusions, e.Exclusions)[0])), false
	succeed(ilp.Worlds(t.ctx, rules, []string{e.Context}, []sdk.Predicate{asked.Predicate()}, func(_ int, world ilp.World) {
		for atom := range world.Atoms(asked.Predicate()) {
			holds = holds || atom.String() == asked.String()
		}
	}))
	return holds == (len(e.Inclusions) > 0)
}
