package task

import (
	"maps"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A Legacy is what a run, and those that it carried on from, have added to the user's task.
// It holds changes rather than a program, so that the user may go on editing theirs.
type Legacy struct {
	Classes    map[string][]string `json:"classes"`    // found, by concept
	Added      []string            `json:"added"`      // the learned rules, and those that revision wrote
	Revised    []string            `json:"revised"`    // the user's rules that these replace
	Superseded []string            `json:"superseded"` // rules that one run added and a later one replaced
}

func (l *Legacy) unnamed(concept string) []string {
	return slices.DeleteFunc(slices.Clone(l.Classes[concept]), func(class string) bool { return !IsFoundClass(class) })
}

// Defines reports whether a predicate of a refined program has rules, and none from the user.
func (l *Legacy) Defines(program *logic.Program, predicate sdk.Predicate) bool {
	derives := func(rule logic.Rule) bool { return rule.Head != nil && rule.Head.Predicate() == predicate }
	wasDerived := slices.ContainsFunc(l.Revised, func(text string) bool {
		rule, err := logic.ParseRule(text)
		return err == nil && derives(rule)
	})
	rules := slices.DeleteFunc(slices.Clone(program.Rules), func(rule logic.Rule) bool { return !derives(rule) })
	added, err := parseRuleSet(l.Added)
	return err == nil && !wasDerived && len(rules) > 0 && len(added.lacking(rules)) == 0
}

// A ruleSet holds rules by their canonical text.
type ruleSet map[string]bool

func newRuleSet(rules []logic.Rule) ruleSet {
	set := ruleSet{}
	for _, rule := range rules {
		set[rule.Canonical()] = true
	}
	return set
}

func parseRuleSet(texts ...[]string) (ruleSet, error) {
	program, err := logic.Parse(inheritedSource, strings.Join(slices.Concat(texts...), "\n"))
	if err != nil {
		return nil, err
	}
	return newRuleSet(program.Rules), nil
}

func (s ruleSet) has(text string) bool {
	rule, err := logic.ParseRule(text)
	return err == nil && s[rule.Canonical()]
}

func (s ruleSet) without(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), s.has)
}

// lacking lists the rules that are not in the set.
func (s ruleSet) lacking(rules []logic.Rule) (texts []string) {
	for _, rule := range rules {
		if !s[rule.Canonical()] {
			texts = append(texts, rule.String())
		}
	}
	return texts
}

// Legacy adds what was learned from the task to what it inherited.
func (t *Task) Legacy(learned *sdk.Knowledge) (*Legacy, error) {
	before, err := Rules(&t.Problem.Knowledge)
	if err != nil {
		return nil, err
	}
	after, err := Rules(learned)
	if err != nil {
		return nil, err
	}
	old, kept := t.Spec.Inherited(), newRuleSet(after.Rules)
	inherited, err := parseRuleSet(old.Added)
	if err != nil {
		return nil, err
	}
	next := &Legacy{
		Classes:    map[string][]string{},
		Added:      slices.DeleteFunc(slices.Concat(old.Added, newRuleSet(before.Rules).lacking(after.Rules)), func(text string) bool { return !kept.has(text) }),
		Revised:    kept.without(slices.Concat(old.Revised, inherited.without(kept.lacking(before.Rules)))),
		Superseded: kept.without(slices.Concat(old.Superseded, old.Added)),
	}
	maps.Copy(next.Classes, old.Classes)
	for _, concept := range learned.Concepts {
		if concept.Found > 0 {
			next.Classes[concept.Name] = slices.Concat(old.Classes[concept.Name], concept.Classes[len(concept.Classes)-concept.Found:])
		}
	}
	return next, nil
}

const inheritedSource = "the earlier run's rules"

// inheritRules makes those of the earlier run's changes that the sources do not have yet.
func (l *loader) inheritRules(s *Spec) {
	legacy := s.earlier.Legacy
	program, err := logic.ParseSources(l.knowledge.Sources...)
	if err != nil {
		return // it is in the log
	}
	present := newRuleSet(program.Rules)
	if gone := present.without(legacy.Revised); len(gone) > 0 && !slices.ContainsFunc(slices.Concat(legacy.Added, legacy.Superseded), present.has) {
		l.Addf(s.Position("knowledge"), "the earlier run revised the rule %q, which this program lacks; "+
			"to change such a rule, edit a copy of the run's knowledge.lp and name that here", gone[0])
	}
	replaced, err := parseRuleSet(legacy.Revised, legacy.Superseded)
	if err != nil {
		l.Addf(s.Position(FromKey), "the earlier run is damaged: %v", err)
		return
	}
	for i, source := range l.knowledge.Sources {
		l.knowledge.Sources[i].Text = commentOut(source, replaced)
	}
	forbidden, _ := parseRuleSet(s.Rules.Forbidden) // which were parsed when they were read
	if added := forbidden.without(present.without(legacy.Added)); len(added) > 0 {
		text := strings.Join(added, "\n") + "\n"
		if _, err := logic.Parse(inheritedSource, text); err != nil {
			l.Addf(s.Position(FromKey), "the earlier run is damaged: %v", err)
		}
		l.knowledge.Sources = append(l.knowledge.Sources, sdk.Source{Name: inheritedSource, Text: text})
	}
}

// commentOut removes some rules from a source, and leaves the others on their lines.
func commentOut(source sdk.Source, replaced ruleSet) string {
	program, err := logic.Parse(source.Name, source.Text)
	if err != nil {
		return source.Text
	}
	var edits []logic.Edit
	for _, rule := range program.Rules {
		if !replaced[rule.Canonical()] {
			continue
		}
		// Inside a block comment, a % still hides the rest of its line.
		shown := strings.ReplaceAll(rule.String(), "%", "")
		breaks := strings.Repeat("\n", strings.Count(source.Text[rule.Span.Start:rule.Span.End], "\n"))
		edits = append(edits, logic.Edit{Span: rule.Span, Text: "%* Revised in an earlier run: " + shown + " *%" + breaks})
	}
	return logic.ApplyEdits(source.Text, edits)
}
