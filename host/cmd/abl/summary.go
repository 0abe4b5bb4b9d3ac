package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/host/refine"
	"example.com/abl/host/run"
	"example.com/abl/host/score"
)

// mostShown is how many unexplained examples a summary names.
const mostShown = 5

// A page is text in paragraphs.
type page struct{ strings.Builder }

func (p *page) linef(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// paragraphf starts a paragraph with its first line.
func (p *page) paragraphf(format string, args ...any) {
	if p.Len() > 0 {
		p.linef("")
	}
	p.linef(format, args...)
}

func summarise(result *run.Result, folder string) string {
	var p page
	p.figures(result.Test)
	p.grounds(result)
	if result.Definition != nil {
		p.paragraphf("%s", result.Definition)
	}
	p.inheritance(result)
	p.concepts(result)
	p.rules(result)
	p.conflicts(result.Conflicts)
	p.agreement(result.Reference)
	p.names(result.NewConcepts, folder)
	if result.Approximated > 0 {
		p.paragraphf("Training examples for which reasoning was approximate: %d", result.Approximated)
	}
	if count := len(result.Unexplained); count > 0 {
		p.paragraphf("Training examples that the result does not explain: %d", count)
		p.linef("  %s", strings.Join(result.Unexplained[:min(count, mostShown)], "\n  "))
		if count > mostShown {
			p.linef("  and the others in result.json")
		}
	}
	p.paragraphf("The run is in %s, and its program in %s.", folder, filepath.Join(folder, "knowledge.lp"))
	if result.Remembered > 0 {
		p.linef("Its memory.json holds %d of your items, for --from; delete that before you share the run.", result.Remembered)
	}
	if count := len(result.Warnings); count > 0 {
		p.linef("Warnings: %d, kept in result.json.", count)
	}
	return p.String()
}

func (p *page) figures(test *score.Test) {
	if test == nil {
		p.paragraphf("The task has no test set, so there are no figures.")
		return
	}
	p.paragraphf("On the test set (%d examples, %d true labels)", test.Examples, test.Labels)
	show := func(name string, share *float64) {
		if share != nil {
			p.linef("  %-20s %6.2f%%", name+" accuracy", 100**share)
		}
	}
	show("perception", test.Perception)
	show("reasoning", test.Reasoning)
	show("rule", test.Rule)
}

func (p *page) concepts(result *run.Result) {
	if len(result.NewConcepts) > 0 {
		p.paragraphf("New concepts")
	}
	for _, found := range result.NewConcepts {
		if found.Concept == "" {
			p.linef("  %s: a target that holds in %.1f%% of the training examples", found.Symbol, 100*found.Share)
			continue
		}
		p.linef("  %s: a class of %s, %.1f%% of the unlabelled items%s", found.Symbol, found.Concept, 100*found.Share, trueName(result.Test, found.Symbol))
	}
}

func trueName(test *score.Test, symbol string) string {
	if test == nil || test.Matched[symbol] == "" {
		return ""
	}
	return fmt.Sprintf(" (the test set calls it %s)", test.Matched[symbol])
}

func (p *page) inheritance(result *run.Result) {
	if result.From == nil {
		return
	}
	p.paragraphf("Carried on from %s", result.From.Path)
	for _, concept := range slices.Sorted(maps.Keys(result.From.Classes)) {
		for _, symbol := range result.From.Classes[concept] {
			p.linef("  %s: a class of %s%s", symbol, concept, trueName(result.Test, symbol))
		}
	}
	for _, rule := range result.From.Rules {
		p.linef("  %s", rule)
	}
}

func (p *page) rules(result *run.Result) {
	switch {
	case len(result.LearnedRules) > 0:
		p.paragraphf("Learned rules\n  %s", strings.Join(result.LearnedRules, "\n  "))
	case result.Induction != nil:
		p.paragraphf("No rule was learned, so the program is unchanged.")
	}
	if search := result.Induction; search != nil && search.TimedOut {
		p.linef("  The search for rules was cut short by induction.timeout.")
	}
}

func (p *page) conflicts(conflicts []refine.Conflict) {
	for _, conflict := range conflicts {
		if conflict.Position == "" {
			p.paragraphf("Conflict among the learned rules")
		} else {
			p.paragraphf("Conflict with the rule at %s", conflict.Position)
		}
		p.linef("  learned  %s", conflict.Learned)
		if witness := conflict.Witness; len(witness.Targets) > 0 {
			p.linef("  witness  %s gives %s", input(witness.Labels, witness.Context), strings.Join(witness.Targets, " and "))
		} else {
			p.linef("  witness  none, but the reasoner could not rule the conflict out")
		}
		p.linef("  - %s", conflict.Old)
		for _, rule := range conflict.Revised {
			p.linef("  + %s", rule)
		}
		if len(conflict.Revised) == 0 {
			p.linef("  (removed, since it could never apply again)")
		}
	}
}

func (p *page) agreement(reference *score.Agreement) {
	switch {
	case reference == nil:
	case reference.Agrees == nil:
		p.paragraphf("The program was not compared with the reference: %s.", reference.Reason)
	case *reference.Agrees:
		p.paragraphf("The program agrees with the reference on every labelling.")
	case reference.Counterexample == nil:
		p.paragraphf("The program differs from the reference: %s.", reference.Reason)
	default:
		example := reference.Counterexample
		p.paragraphf("The program differs from the reference on %s", input(example.Labels, example.Context))
		p.linef("  learned    %s\n  reference  %s", verdict(example.Learned), verdict(example.Reference))
	}
}

func input(labels []string, context string) string {
	if context == "" {
		return strings.Join(labels, " ")
	}
	return strings.Join(labels, " ") + " with " + strings.Join(strings.Fields(context), " ")
}

func verdict(v score.Verdict) string {
	switch {
	case v.Violated:
		return "breaks a constraint"
	case len(v.Targets) == 0:
		return "none"
	}
	return strings.Join(v.Targets, " ")
}
