package scaffold

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// mostValues bounds the words that a column of targets is taken to choose among.
const mostValues = 100

func term(name string) string { return logic.TermOfName(name).String() }

func listTerms(names []string) string { return list(each(names, term)) }

// Reads is an atom by which a rule reads a slot. The class is for a concept that has classes.
func (c *Concept) Reads(slot, class string) string {
	if c.YesOrNo {
		return fmt.Sprintf("%s(%s)", c.Name, slot)
	}
	return fmt.Sprintf("%s(%s, %s)", c.Name, slot, class)
}

// Patterns shows the form of rules for each target, with the task's own names.
func (d *Draft) Patterns() (lines []string) {
	concept, class := d.mainConcept(), "some_class"
	if len(concept.Classes) > 0 {
		class = term(concept.Classes[0])
	}
	first, last := d.Slots[0].Name, d.Slots[len(d.Slots)-1].Name
	for _, goal := range d.Goals {
		switch words := d.Words(); {
		case goal.Arity == 0 && first != last:
			lines = append(lines, fmt.Sprintf("%s :- %s, %s.", goal.Name, concept.Reads(first, "C"), concept.Reads(last, "C")))
		case goal.Arity == 0:
			lines = append(lines, fmt.Sprintf("%s :- %s.", goal.Name, concept.Reads(first, class)))
		case goal.Arity > 1 || len(words) > 0:
			value := append(words, "some_value")[0]
			lines = append(lines, fmt.Sprintf("%s(%s) :- %s.", goal.Name, list(slices.Repeat([]string{value}, goal.Arity)), concept.Reads(first, class)))
		case concept.YesOrNo:
			lines = append(lines, fmt.Sprintf("%s(N) :- N = #count { S : %s }.", goal.Name, concept.Reads("S", "")))
		default:
			lines = append(lines, fmt.Sprintf("worth(%s, 1).", class),
				fmt.Sprintf("%s(N) :- N = #sum { W,S : %s, worth(C,W) }.", goal.Name, concept.Reads("S", "C")))
		}
	}
	return lines
}

// Words lists the bare values of the targets that are not numbers, as terms.
func (d *Draft) Words() (words []string) {
	for _, role := range d.Observed {
		if len(d.atomsIn(role.Column)) == 0 && arityOfValues(role.Column) == 1 {
			words = append(words, where(role.Classes(), func(value string) bool { return !strings.ContainsAny(value[:1], "-0123456789") })...)
		}
	}
	return each(words[:min(len(words), mostValues)], term)
}

// Modes offers, for a new class, the sorts of fact that the rules have about the known ones.
func (d *Draft) Modes() (lines []string) {
	types := map[place]string{}
	for _, concept := range d.Concepts {
		for at := range d.program.classPlaces(concept.Name) {
			types[at] = concept.Name
		}
	}
	var done []sdk.Predicate
	for _, rule := range d.program.rules {
		if rule.Head != nil && len(rule.Body) == 0 && !slices.Contains(done, rule.Head.Predicate()) {
			done = append(done, rule.Head.Predicate())
			lines = append(lines, d.mode(rule.Head.Predicate(), types)...)
		}
	}
	return lines
}

// mode gives nothing for a predicate that has no class as an argument.
func (d *Draft) mode(predicate sdk.Predicate, types map[place]string) (lines []string) {
	var arguments []string
	aboutClasses := false
	for i := range predicate.Arity {
		at := place{predicate, i}
		name, isClass := types[at]
		if aboutClasses = aboutClasses || isClass; !isClass {
			name = fmt.Sprint(strings.TrimPrefix(predicate.Name, "-"), "_", i+1)
			lines = append(lines, fmt.Sprintf("#constant(%s, %s).", name, choices(d.program.namesAt(map[place]bool{at: true}))))
		}
		arguments = append(arguments, "const("+name+")")
	}
	if !aboutClasses {
		return nil
	}
	return slices.Insert(lines, 0, fmt.Sprintf("#modeh(%s(%s)).", predicate.Name, list(arguments)))
}

// choices widens some integers to a range around them, as a new class may have a number of its own.
func choices(names []string) string {
	names = slices.SortedFunc(slices.Values(names), inOrder)
	if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !isInteger(name) }) {
		low, _ := strconv.Atoi(names[0])
		high, _ := strconv.Atoi(names[len(names)-1])
		if low, high = min(0, 2*low), max(0, 2*high); high-low <= mostInRange {
			return fmt.Sprint(low, "..", high)
		}
	}
	return "(" + strings.Join(each(names, term), "; ") + ")"
}
