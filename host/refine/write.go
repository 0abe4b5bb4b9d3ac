package refine

import (
	"strings"

	"example.com/abl/sdk/logic"
)

// write returns the program's text with the revisions made, and every other byte kept.
func (r *resolution) write() string {
	var edits []logic.Edit
	for i, v := range r.revisions {
		edits = append(edits, v.edit(r.text, r.rules[i]))
	}
	return logic.ApplyEdits(r.text, edits) +
		section("The targets before revision, which learned rules read", r.shadows) +
		section("What learned rules derive, for other rules to give way to", r.signals)
}

func section(title string, rules []logic.Rule) string {
	if len(rules) == 0 {
		return ""
	}
	return "\n% " + title + "\n" + (&logic.Program{Rules: rules}).String()
}

// edit puts the revision in place of a rule, on lines of its own.
func (v *revision) edit(text string, old logic.Rule) logic.Edit {
	span := old.Span
	lines := v.lines(text[span.Start:span.End], old)
	before := text[strings.LastIndexByte(text[:span.Start], '\n')+1 : span.Start]
	indent := before[:len(before)-len(strings.TrimLeft(before, " \t"))]
	if before != indent {
		span.Start -= len(before) - len(strings.TrimRight(before, " \t"))
		lines = append([]string{""}, lines...)
	}
	if after, _, _ := strings.Cut(text[span.End:], "\n"); len(v.rules) == 0 && strings.TrimSpace(after) != "" {
		lines = append(lines, "") // or the comment would swallow the rest of the line
	}
	return logic.Edit{Span: span, Text: strings.Join(lines, "\n"+indent)}
}

// lines writes the revision under a comment. The rule as it was written survives, either in the
// copies or in that comment.
func (v *revision) lines(written string, old logic.Rule) []string {
	if len(v.rules) == 0 {
		return quote("% Removed, since the learned rules cover all that it did:", written)
	}
	stem := strings.TrimSuffix(old.String(), ".")
	extends := all(v.rules, func(rule logic.Rule) bool {
		return len(rule.Body) >= len(old.Body) && logic.Rule{Head: rule.Head, Body: rule.Body[:len(old.Body)]}.String() == stem+"."
	})
	lines := []string{"% Revised " + v.reason + "."}
	if !extends {
		lines = quote(lines[0]+" It was:", written)
	}
	for _, rule := range v.rules {
		text := rule.String()
		if extends && len(old.Body) > 0 {
			text = strings.TrimSuffix(written, ".") + strings.TrimPrefix(text, stem)
		}
		lines = append(lines, text)
	}
	return lines
}

func quote(comment, written string) []string {
	lines := []string{comment}
	for line := range strings.SplitSeq(written, "\n") {
		lines = append(lines, "%   "+line)
	}
	return lines
}
