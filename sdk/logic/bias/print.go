package bias

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// String prints a declaration a line, as Parse reads them.
func (b *Bias) String() string {
	var text strings.Builder
	for _, declaration := range b.declarations() {
		text.WriteString(declaration.text + "\n")
	}
	return text.String()
}

// Source prints the bias with each mode and rule on the line that it came from, so that a message
// about the text points into the user's file.
func (b *Bias) Source(name string) sdk.Source {
	declarations := b.declarations()
	slices.SortStableFunc(declarations, func(a, b declaration) int {
		return cmp.Compare(cmp.Or(a.line, math.MaxInt), cmp.Or(b.line, math.MaxInt))
	})
	var text strings.Builder
	line := 1
	for _, declaration := range declarations {
		next := cmp.Or(declaration.line, line+1)
		text.WriteString(strings.Repeat("\n", next-line) + declaration.text + " ")
		line = next
	}
	return sdk.Source{Name: name, Text: text.String()}
}

type declaration struct {
	line int // 0 if unknown
	text string
}

func (b *Bias) declarations() (all []declaration) {
	add := func(line int, format string, args ...any) {
		all = append(all, declaration{line, fmt.Sprintf(format, args...)})
	}
	for _, mode := range b.Heads {
		add(mode.Pos.Line, "#modeh(%s).", mode)
	}
	for _, mode := range b.Bodies {
		add(mode.Pos.Line, "#modeb(%s).", mode)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Constants)) {
		for _, value := range b.Constants[name] {
			add(0, "#constant(%s, %s).", name, value)
		}
	}
	for _, setting := range b.settings() {
		add(0, "%s.", setting)
	}
	for _, listed := range b.Listed {
		add(listed.Rule.Pos.Line, "%d ~ %s", listed.Length, listed.Rule)
	}
	for _, metarule := range b.Metarules {
		add(metarule.Rule.Pos.Line, "%s", metarule)
	}
	return all
}

// settings lists #maxv, and the other declarations that hold for every rule where they are set.
func (b *Bias) settings() []string {
	settings := []string{fmt.Sprintf("#maxv(%d)", b.MaxVariables)}
	for _, limit := range b.limits() {
		if *limit.value != 0 {
			settings = append(settings, fmt.Sprintf("%s(%d)", limit.directive, *limit.value))
		}
	}
	for _, name := range b.Single {
		settings = append(settings, "#single("+name+")")
	}
	if b.TypeAtoms {
		settings = append(settings, "#type_atoms")
	}
	if b.OpenHeads {
		settings = append(settings, "#open_heads")
	}
	if b.HeadCost != 1 || b.BodyCost != 1 {
		settings = append(settings, fmt.Sprintf("#costs(%d, %d)", b.HeadCost, b.BodyCost))
	}
	return settings
}

// SymbolicOnly returns the first declaration that means nothing to a learner from perception, or "".
func (s *Space) SymbolicOnly() string {
	if len(s.bias.Metarules) > 0 {
		return "#metarule"
	}
	for _, setting := range s.bias.settings() {
		if name, _, _ := strings.Cut(setting, "("); name != "#maxv" && name != "#max_body" && name != "#single" {
			return name
		}
	}
	return ""
}

// String prints what stands between the brackets of #modeh or #modeb.
func (m Mode) String() string {
	text := m.Formula.String()
	if m.Recall > 0 {
		text = fmt.Sprintf("%d, %s", m.Recall, text)
	}
	var options []string
	for name, set := range m.flags() {
		if *set {
			options = append(options, name)
		}
	}
	slices.Sort(options)
	if len(m.Directions) > 0 {
		words := make([]string, len(m.Directions))
		for i, direction := range m.Directions {
			words[i] = string(direction)
		}
		options = append(options, "directions("+strings.Join(words, ",")+")")
	}
	if len(options) > 0 {
		text += ", (" + strings.Join(options, ", ") + ")"
	}
	return text
}
