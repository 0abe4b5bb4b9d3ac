// Package reduce gives any induction task to an ILP system that takes only some. It turns a request
// into symbolic ones that the system can express, and lifts their answers back.
//
// Soft labels become crisp, merged, weighted examples (crisp.go), which is all that a system with
// contexts and unobserved predicates needs. For any other, the ground atoms of the learned
// predicates are abduced (opening.go), the confident ones become plain examples over tables of
// facts (plain.go), and the rules that come back are kept if they pay on the crisp examples (ask.go).
package reduce

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// A Learner is an ILP system, as its adapter offers it.
type Learner struct {
	Name    string      // for messages
	Dialect sdk.Dialect // of the plain tasks that Solve gets
	// Capabilities are the system's own. Weights says that it tolerates wrong examples.
	Capabilities []sdk.Capability
	// Solve is given symbolic requests only. One in Prolog reaches it as it is, and so does any
	// other if it has Contexts and Unobserved. Otherwise the request is plain: the background is
	// ground facts over constants; there is one head mode; modes are typed, positive and have only
	// variables; and each example includes or excludes one atom of the head.
	Solve func(context.Context, *sdk.InduceRequest) (*sdk.InduceResponse, error)
}

// Declared lists the capabilities of Induce, for the adapter's description.
func (l *Learner) Declared() []sdk.Capability {
	all := append(slices.Clone(l.Capabilities), sdk.Symbolic, sdk.SoftLabels, sdk.Weights, sdk.Contexts, sdk.Unobserved, sdk.Negation)
	slices.Sort(all)
	return slices.Compact(all)
}

func (l *Learner) can(capability sdk.Capability) bool {
	return slices.Contains(l.Capabilities, capability)
}

// Induce answers a request by calls of Solve. The first that crashes ends it, with that outcome.
func (l *Learner) Induce(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	started, direct := time.Now(), l.can(sdk.Contexts) && l.can(sdk.Unobserved)
	switch {
	case req.Symbolic != nil && (direct || req.Knowledge.Dialect == sdk.Prolog):
		return l.Solve(ctx, req)
	case direct:
		return l.induceDirectly(ctx, req)
	case req.Timeout == 0:
		return l.induceFromAtoms(ctx, req, time.Time{})
	}
	return l.induceFromAtoms(ctx, req, started.Add(req.Timeout))
}

func (l *Learner) induceDirectly(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	t, err := newTask(ctx, req)
	if err != nil {
		return nil, err
	}
	response, err := l.Solve(ctx, t.request())
	if err != nil || response.Err() != nil {
		return response, err
	}
	for i, hypothesis := range response.Hypotheses {
		var kept []bias.Admitted
		for _, text := range hypothesis.Rules {
			rule, err := logic.ParseRule(text)
			if err != nil {
				return nil, fmt.Errorf("%s gave the rule %q: %w", l.Name, text, err)
			}
			if admitted, ok := t.admit(rule); ok {
				kept = append(kept, admitted)
			}
		}
		response.Hypotheses[i] = t.hypothesis(kept)
	}
	if response.Outcome == sdk.Optimal {
		response.Outcome = sdk.Feasible // it is the optimum for crisp labels only
	}
	response.Limits = append(response.Limits, t.limits...)
	return response, nil
}
