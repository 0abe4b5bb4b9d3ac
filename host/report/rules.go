package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abl/host/loop"
	"example.com/abl/host/refine"
)

// A round is an entry of the history, or several of one step that change no rule.
type round struct {
	First, Last    int
	Step           string
	Figures        string // of the last
	Added, Removed []string
	Rules          int
}

// rounds ends with the result, if that is not what the last round held.
func rounds(history []loop.Round, learned []string) (all []round) {
	var before []string
	for i, entry := range append(slices.Clip(history), loop.Round{Step: "result", Rules: learned}) {
		next := round{
			First: i + 1, Last: i + 1, Step: entry.Step, Figures: figuresText(entry.Figures), Rules: len(entry.Rules),
			Added: without(entry.Rules, before), Removed: without(before, entry.Rules),
		}
		before = entry.Rules
		switch last := len(all) - 1; {
		case next.Changes():
			all = append(all, next)
		case i == len(history):
		case last >= 0 && next.Step == training && all[last].Step == training && !all[last].Changes():
			all[last].Last, all[last].Figures = next.Last, next.Figures
		default:
			all = append(all, next)
		}
	}
	return all
}

// Changes reports whether the round adds or removes a rule.
func (r round) Changes() bool { return len(r.Added)+len(r.Removed) > 0 }

func without(rules, others []string) []string {
	return slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return slices.Contains(others, rule) })
}

func figuresText(figures []loop.Figure) string {
	var parts []string
	for _, f := range figures {
		parts = append(parts, fmt.Sprint(f.Name, " ", number(f.Value)))
	}
	return strings.Join(parts, " · ")
}

// A conflict has its revised rules cut where they depart from the old one.
type conflict struct {
	refine.Conflict
	Revisions []revision
}

type revision struct{ Kept, New string }

func conflicts(found []refine.Conflict) (all []conflict) {
	for _, c := range found {
		shown := conflict{Conflict: c}
		for _, rule := range c.Revised {
			added := strings.TrimPrefix(rule, strings.TrimSuffix(c.Old, "."))
			shown.Revisions = append(shown.Revisions, revision{strings.TrimSuffix(rule, added), added})
		}
		all = append(all, shown)
	}
	return all
}
