package bias

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// String prints a declaration a line, as Parse reads them.
func (b *Bias) String() string {
	var text strings.Builder
	line := func(format string, args ...any) { text.WriteString(fmt.Sprintf(format, args...) + "\n") }
	for _, mode := range b.Heads {
		line("#modeh(%s).", mode)
	}
	for _, mode := range b.Bodies {
		line("#modeb(%s).", mode)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Constants)) {
		for _, value := range b.Constants[name] {
			line("#constant(%s, %s).", name, value)
		}
	}
	line("#maxv(%d).", b.MaxVariables)
	for _, limit := range b.limits() {
		if *limit.value != 0 {
			line("%s(%d).", limit.directive, *limit.value)
		}
	}
	for _, name := range b.Single {
		line("#single(%s).", name)
	}
	if b.TypeAtoms {
		line("#type_atoms.")
	}
	if b.HeadCost != 1 || b.BodyCost != 1 {
		line("#costs(%d, %d).", b.HeadCost, b.BodyCost)
	}
	for _, listed := range b.Listed {
		line("%d ~ %s", listed.Length, listed.Rule)
	}
	for _, metarule := range b.Metarules {
		line("%s", metarule)
	}
	return text.String()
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
