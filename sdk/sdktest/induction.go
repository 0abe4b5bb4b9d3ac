package sdktest

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
)

var inLoop = needs(sdk.SoftLabels, sdk.Weights)

// The rules that the evidence of loopRequest bears out.
const (
	aboutNew   = "beats(new1,red)."
	aboutGiven = "beats(red,blue)."
)

var inductionPromises = append([]promise{
	{"soft-labels", "it learns rules from label distributions, through the program", inLoop, func(t *trial) {
		rules := t.induce(t.backend, loopRequest()).best()
		expect(slices.Equal(rules, []string{aboutNew, aboutGiven}), "it gives %q, expected %s %s", rules, aboutNew, aboutGiven)
	}},
	{"class-names", "classes may have capitals, spaces, accents and quotes", inLoop, learnsAwkwardNames},
	{"bad-bias", "a request without examples checks the bias, and a syntax error is the user's mistake", inLoop, func(t *trial) {
		req := loopRequest()
		req.Evidence = nil
		t.induce(t.backend, req)
		req.Bias.Text = "#modeh(beats(const(colour)"
		refused(t.backend.(sdk.Inducer).Induce(t.ctx, req))
	}},
	{"pinned", "every hypothesis holds the pinned rules", inLoop, func(t *trial) {
		req := loopRequest()
		req.Pinned = []string{"beats(blue,blue)."}
		t.induce(t.backend, req).expectEach(req.Pinned[0], true)
	}},
	{"forbidden", "no hypothesis holds a forbidden rule", inLoop, func(t *trial) {
		req := loopRequest()
		req.Forbidden = []string{aboutNew}
		t.induce(t.backend, req).expectEach(aboutNew, false)
	}},
	{"preserve", "with Preserve, no hypothesis changes an answer for given classes", append(needs(sdk.Preserves), inLoop...), func(t *trial) {
		req := loopRequest()
		req.Preserve = true
		t.induce(t.backend, req).expectEach(aboutGiven, false)
	}},
	{"repeat", "the same request gets the same rules, with any number of threads", inLoop, func(t *trial) {
		first, second := t.induce(t.backend, loopRequest()).best(), t.induce(t.another(), loopRequest()).best()
		expect(slices.Equal(first, second), "it gives %q, and then %q", first, second)
	}},
	{"timeout", "at the time limit it returns what it has, and no error", nil, func(t *trial) {
		req := firstRequest(t.description)
		req.Timeout = time.Microsecond
		ctx, cancel := context.WithTimeout(t.ctx, time.Minute)
		defer cancel()
		succeed(must(t.backend.(sdk.Inducer).Induce(ctx, req)).Err())
	}},
}, symbolicPromises...)

// firstRequest is one that the backend should be able to take.
func firstRequest(d *sdk.Description) *sdk.InduceRequest {
	if d.Can(sdk.Symbolic) {
		return ilp.Probe()
	}
	return loopRequest()
}

// lookForSolver returns an error only if the solver is missing: any other fault breaks some promise.
func lookForSolver(ctx context.Context, inducer sdk.Inducer, d *sdk.Description) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if response, err := inducer.Induce(ctx, firstRequest(d)); err == nil && response.Outcome == sdk.NotInstalled {
		return response.Err()
	}
	return nil
}

// loopRequest has every pair of three colours, read with some doubt.
func loopRequest() *sdk.InduceRequest {
	const copies = 30
	colours, win := []string{"red", "blue", "new1"}, []sdk.Predicate{{Name: "win"}}
	req := &sdk.InduceRequest{
		Knowledge: &sdk.Knowledge{
			Dialect: sdk.ASP, Concepts: []sdk.Concept{{Name: "colour", Classes: colours, Found: 1}}, Targets: win,
			Sources: []sdk.Source{{Name: "rules.lp", Text: "win :- colour(a,A), colour(b,B), beats(A,B)."}},
		},
		Bias:  sdk.Source{Name: "bias.las", Text: "#modeh(beats(const(colour), const(colour)))."},
		Noise: 0.01, Timeout: patience / 2,
	}
	shape := &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0}}, {Name: "b", Concepts: []int{0}}}}
	won, lost := &sdk.Observation{Predicates: win, True: []string{"win"}}, &sdk.Observation{Predicates: win}
	for n := range copies * 9 {
		a, b := n%3, n/3%3
		e := sdk.Example{Shape: shape, Observed: lost, Beliefs: slices.Repeat([]float32{0.01}, 6)}
		e.Beliefs[a], e.Beliefs[3+b] = 0.98, 0.98
		if fact := fmt.Sprintf("beats(%s,%s).", colours[a], colours[b]); fact == aboutNew || fact == aboutGiven {
			e.Observed = won
		}
		req.Evidence = append(req.Evidence, sdk.Evidence{Example: e, Weight: 1, LogChance: math.Log(0.5)})
	}
	return req
}

// An answer is a response whose rules are sorted, and printed in the usual way.
type answer struct{ *sdk.InduceResponse }

func (t *trial) induce(backend sdk.Backend, req *sdk.InduceRequest) answer {
	response := must(backend.(sdk.Inducer).Induce(t.ctx, req))
	succeed(response.Err())
	for _, h := range response.Hypotheses {
		for i, text := range h.Rules {
			rule, err := ilp.ParseRule(req.Knowledge.Dialect, text)
			expect(err == nil, "%q is no rule of the dialect %s: %v", text, req.Knowledge.Dialect, err)
			h.Rules[i] = must(ilp.FormatRule(req.Knowledge.Dialect, rule))
		}
		slices.Sort(h.Rules)
	}
	return answer{response}
}

func (a answer) best() []string {
	expect(len(a.Hypotheses) > 0, "it gives no hypothesis (%s) %s", a.Status(), strings.Join(a.Limits, "; "))
	return a.Hypotheses[0].Rules
}

func (a answer) expectEach(rule string, present bool) {
	a.best()
	for _, h := range a.Hypotheses {
		expect(slices.Contains(h.Rules, rule) == present, "for %q, it gives %q", rule, h.Rules)
	}
}
