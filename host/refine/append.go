package refine

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// Append joins the sources into one and adds the rules as they are, conflicts and all.
// It leaves out a rule that the program already has.
func Append(knowledge sdk.Knowledge, rules []string) sdk.Knowledge {
	var parts []string
	for _, source := range knowledge.Sources {
		text := strings.TrimRight(source.Text, "\n") + "\n"
		if len(knowledge.Sources) > 1 {
			text = fmt.Sprintf("%% From %q\n%s", filepath.Base(source.Name), text)
		}
		parts = append(parts, text)
	}
	if rules := missing(knowledge.Sources, rules); len(rules) > 0 {
		parts = append(parts, "% Learned rules\n"+strings.Join(rules, "\n")+"\n")
	}
	name := "knowledge.lp"
	if knowledge.Dialect == sdk.Prolog {
		name = knowledge.Sources[0].Name // from which it may load its neighbours
	}
	knowledge.Sources = []sdk.Source{{Name: name, Text: strings.Join(parts, "\n")}}
	return knowledge
}

// missing lists the rules that the sources lack, once each. What cannot be parsed is left for the
// reasoner to refuse.
func missing(sources []sdk.Source, texts []string) []string {
	if len(texts) == 0 {
		return nil
	}
	program, err := logic.ParseSources(sources...)
	if err != nil {
		return texts
	}
	var lacking []string
	present := program.Rules
	for _, text := range texts {
		rule, err := logic.ParseRule(text)
		if err != nil || !slices.ContainsFunc(present, sameAs(rule)) {
			lacking, present = append(lacking, strings.TrimSpace(text)), append(present, rule)
		}
	}
	return lacking
}

// sameAs tests for a rule, up to the names of its variables and the order of its body.
func sameAs(rule logic.Rule) func(logic.Rule) bool {
	canonical := rule.Canonical()
	return func(other logic.Rule) bool {
		return len(other.Body) == len(rule.Body) && head(other) == head(rule) && other.Canonical() == canonical
	}
}

func head(rule logic.Rule) sdk.Predicate { return analysis.HeadOf(rule) }

func derivesTarget(knowledge *sdk.Knowledge, rule logic.Rule) bool {
	return slices.Contains(knowledge.Targets, head(rule))
}
