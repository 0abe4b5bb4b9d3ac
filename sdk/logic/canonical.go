package logic

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// canonicalBudget bounds the orders of indistinguishable literals that Canonical tries.
const canonicalBudget = 5040

// Canonical returns a text that is the same for rules that differ only in the names of their
// variables, the order of their body's literals, or the direction of a comparison. Rules with
// the same text mean the same. (A body with more than seven literals that are alike but for
// their variables may have several texts.)
func (r Rule) Canonical() string {
	search := canonizer{budget: canonicalBudget}
	start, names := Rule{}, Substitution{}
	if r.Head != nil {
		names = numbered(names, r.Head.Terms())
		start.Head = new(r.Head.MapTerms(names.Replace))
	}
	var choices [][]Literal
	for _, literal := range r.Body {
		choices = append(choices, spellings(literal))
	}
	search.extend(start, names, choices)
	return search.best
}

// spellings lists the ways to write a literal that Canonical chooses among.
func spellings(literal Literal) []Literal {
	c, ok := literal.Formula.(Comparison)
	if !ok {
		return []Literal{literal}
	}
	flipped := Literal{Sign: literal.Sign, Formula: Comparison{c.Right, c.Op.Flip(), c.Left}}
	return []Literal{literal, flipped}
}

// numbered returns a copy of names that also numbers the variables of the terms.
func numbered(names Substitution, terms []Term) Substitution {
	extended := maps.Clone(names)
	for _, v := range Variables(terms...) {
		if extended[v] == nil {
			extended[v] = Variable("V" + strconv.Itoa(len(extended)))
		}
	}
	return extended
}

type canonizer struct {
	best   string
	budget int
}

// A continuation is a literal that could come next.
type continuation struct {
	index   int
	literal Literal
	text    string
	names   Substitution
}

// extend appends the literal that prints first, and tries each of them when several tie.
func (c *canonizer) extend(rule Rule, names Substitution, rest [][]Literal) {
	if len(rest) == 0 {
		if text := rule.String(); c.best == "" || text < c.best {
			c.best = text
		}
		c.budget--
		return
	}
	options := continuations(names, rest)
	for _, next := range options {
		if next.text != options[0].text || c.budget <= 0 {
			return
		}
		longer := Rule{Head: rule.Head, Body: append(slices.Clip(rule.Body), next.literal)}
		c.extend(longer, next.names, slices.Concat(rest[:next.index], rest[next.index+1:]))
	}
}

func continuations(names Substitution, rest [][]Literal) (options []continuation) {
	for i, choices := range rest {
		for _, literal := range choices {
			extended := numbered(names, literal.Terms())
			renamed := literal.MapTerms(extended.Replace)
			options = append(options, continuation{i, renamed, renamed.String(), extended})
		}
	}
	slices.SortStableFunc(options, func(a, b continuation) int { return cmp.Compare(a.text, b.text) })
	return options
}
