package reduce

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/bias"
)

const (
	// natsPerLiteral converts between the loop's scores and the whole numbers of a symbolic task.
	natsPerLiteral = 8
	// hard is the weight, in nats, of an example that must be covered.
	hard = 1e7
	// heaviest bounds the weights that a solver is given, whose sum it may keep in 32 bits.
	heaviest = 10_000
)

const outsideBias = "rules that the bias does not allow were left out"

// A task is a request whose examples are crisp.
type task struct {
	*sdk.InduceRequest
	declared  *bias.Bias
	space     *bias.Space
	sources   []sdk.Source // the background, with the pinned rules
	dependent func(sdk.Predicate) bool
	barred    map[string]bool // forbidden and pinned rules, by key
	examples  []example
	limits    []string
}

// An example is weighed in nats, and its Weight is not used.
type example struct {
	sdk.CrispExample
	nats float64
}

func newTask(ctx context.Context, req *sdk.InduceRequest) (t *task, err error) {
	t = &task{InduceRequest: req, sources: slices.Clip(req.Knowledge.Sources), barred: map[string]bool{}}
	if t.declared, err = bias.Parse(req.Bias); err != nil {
		return nil, err
	}
	if t.space, err = t.declared.Space(req.Knowledge.Concepts); err != nil {
		return nil, err
	}
	for _, text := range slices.Concat(req.Forbidden, req.Pinned) {
		rule, err := logic.ParseRule(text)
		if err != nil {
			return nil, fmt.Errorf("the pinned or forbidden rule %q: %w", text, err)
		}
		t.barred[t.space.Key(rule)] = true
	}
	t.addSource("the pinned rules", req.Pinned)
	if err := t.traceDependence(); err != nil {
		return nil, err
	}
	if req.Symbolic == nil {
		return t, t.addEvidence(ctx)
	}
	for _, crisp := range req.Symbolic.Examples {
		nats := natsPerLiteral * float64(crisp.Weight)
		if crisp.Hard() || req.Symbolic.PreferExact {
			nats = hard
		}
		t.examples = append(t.examples, example{crisp, nats})
	}
	return t, nil
}

// traceDependence finds out which predicates learned rules can change.
func (t *task) traceDependence() error {
	rules, err := logic.ParseRules(t.sources...)
	if err != nil {
		return err
	}
	graph, defined := analysis.NewGraph(rules), t.declared.Defines()
	dependent := map[sdk.Predicate]bool{}
	t.dependent = func(predicate sdk.Predicate) bool {
		if _, known := dependent[predicate]; !known {
			reached := graph.Reachable(predicate)
			dependent[predicate] = slices.ContainsFunc(defined, func(p sdk.Predicate) bool { return reached[p] })
		}
		return dependent[predicate]
	}
	return nil
}

func (t *task) addSource(name string, rules []string) {
	if len(rules) > 0 {
		t.sources = append(t.sources, source(name, rules))
	}
}

// request is the task for a learner that needs no further reduction.
func (t *task) request() *sdk.InduceRequest {
	declared := *t.declared
	declared.Constants = maps.Clone(declared.Constants)
	for _, concept := range t.Knowledge.Concepts {
		for _, class := range concept.Classes {
			term, _ := logic.ParseTerm(class) // Space has read it already
			declared.Constants[concept.Name] = append(slices.Clip(declared.Constants[concept.Name]), term)
		}
	}
	symbolic := &sdk.SymbolicTask{}
	for _, e := range t.examples {
		if e.nats < hard {
			e.Weight = weightOf(e.nats)
		}
		symbolic.Examples = append(symbolic.Examples, e.CrispExample)
	}
	return &sdk.InduceRequest{
		Knowledge:   &sdk.Knowledge{Dialect: sdk.ASP, Sources: t.sources},
		Bias:        sdk.Source{Name: t.Bias.Name, Text: declared.String()},
		Symbolic:    symbolic,
		Timeout:     t.Timeout,
		Transcripts: t.Transcripts,
	}
}

func weightOf(nats float64) int { return int(min(max(math.Round(nats/natsPerLiteral), 1), heaviest)) }

// admit accepts a rule that the bias allows and that is neither forbidden nor pinned. Its cost is in nats.
func (t *task) admit(rule logic.Rule) (bias.Admitted, bool) {
	admitted, allowed := t.space.Admit(rule)
	if !allowed {
		t.limit(outsideBias)
	}
	if t.Symbolic != nil {
		admitted.Cost = natsPerLiteral * float64(admitted.Length)
	}
	return admitted, allowed && !t.barred[t.space.Key(rule)]
}

func (t *task) hypothesis(rules []bias.Admitted) sdk.Hypothesis {
	h := sdk.Hypothesis{Rules: slices.Clone(t.Pinned)}
	for _, l := range rules {
		h.Rules, h.Cost = append(h.Rules, l.Rule.String()), h.Cost+l.Cost
	}
	if t.Symbolic != nil {
		h.Cost /= natsPerLiteral
	}
	return h
}

func (t *task) limit(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(t.limits, text) {
		t.limits = append(t.limits, text)
	}
}
