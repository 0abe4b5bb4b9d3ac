package learn

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/host/supervisor"
	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// A need is a capability, and the part of the task that asks for it.
type need struct {
	capability sdk.Capability
	reason     string
}

type needs []need

// add keeps the first reason for each capability.
func (n *needs) add(capability sdk.Capability, where any, what string) {
	if !slices.ContainsFunc(*n, func(known need) bool { return known.capability == capability }) {
		*n = append(*n, need{capability, fmt.Sprint(where, ": ", what)})
	}
}

// needsOf lists all but what the background needs.
func needsOf(task *ilp.Task) needs {
	n := needs{{sdk.Symbolic, "the task has no perception"}}
	learned := task.Bias.Defines()
	for _, mode := range task.Bias.Bodies {
		atom, isAtom := mode.Formula.(logic.Atom)
		if isAtom && slices.Contains(learned, atom.Predicate()) {
			n.add(sdk.Recursion, mode.Pos, "a body may call the learned "+atom.Predicate().String())
		}
		if isAtom && !mode.Positive {
			n.add(sdk.Negation, mode.Pos, "a body may negate "+atom.Predicate().String())
		}
	}
	for _, metarule := range task.Bias.Metarules {
		n.add(sdk.Metarules, metarule.Rule.Pos, "the metarule "+metarule.Name)
	}
	if task.Bias.Invented > 0 {
		n.add(sdk.Invention, "the bias", "predicates may be invented")
	}
	n.addFirst(task, sdk.Contexts, "has a context", func(e sdk.CrispExample) bool { return e.Context != "" })
	if !task.Symbolic.PreferExact {
		n.addFirst(task, sdk.Weights, "may be wrong", func(e sdk.CrispExample) bool { return !e.Hard() })
	}
	unobserved := func(atom string) bool {
		name, _, _ := strings.Cut(atom, "(")
		return !slices.ContainsFunc(learned, func(p sdk.Predicate) bool { return p.Name == name })
	}
	n.addFirst(task, sdk.Unobserved, "is about a predicate that is not learned", func(e sdk.CrispExample) bool {
		return slices.ContainsFunc(e.Inclusions, unobserved) || slices.ContainsFunc(e.Exclusions, unobserved)
	})
	return n
}

func (n *needs) addFirst(task *ilp.Task, capability sdk.Capability, what string, asks func(sdk.CrispExample) bool) {
	if i := slices.IndexFunc(task.Symbolic.Examples, asks); i >= 0 {
		n.add(capability, task.Describe(i), "the example "+what)
	}
}

func lacking(plugin *supervisor.Plugin, all needs) needs {
	return slices.DeleteFunc(slices.Clone(all), func(n need) bool { return plugin.Description.Can(n.capability) })
}

func (s *session) refuseUnable(ctx context.Context, all needs) error {
	var lines []string
	for _, n := range lacking(s.plugin, all) {
		lines = append(lines, fmt.Sprintf("  it lacks %s (%s)", n.capability, n.reason))
	}
	if len(lines) == 0 {
		return nil
	}
	var capabilities []sdk.Capability
	for _, n := range all {
		capabilities = append(capabilities, n.capability)
	}
	advice := "No installed plugin would do."
	if able := s.plugins.Able(ctx, sdk.Induction, capabilities); len(able) > 0 {
		advice = "Use " + s.chooser + " " + strings.Join(able, " or ") + "."
	}
	return mistake.Errorf("%s cannot express this task:\n%s\n%s", s.plugin.Name, strings.Join(lines, "\n"), advice)
}
