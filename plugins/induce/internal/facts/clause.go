package facts

import (
	"cmp"
	"slices"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// Variables is a set of a clause's variables.
type Variables uint32

// VariablesOf returns those of a literal.
func VariablesOf(literal bias.Literal) (set Variables) {
	for _, v := range literal.Variables {
		set |= 1 << v
	}
	return set
}

// Inputs returns the variables of a literal that its mode's directions need a value for.
func Inputs(pattern *bias.Pattern, literal bias.Literal) (set Variables) {
	for i, direction := range pattern.Mode.Directions {
		if direction == bias.In {
			set |= 1 << literal.Variables[i]
		}
	}
	return set
}

// Given returns the variables of a head that have values when its clause is called.
func Given(pattern *bias.Pattern, head bias.Literal) Variables {
	if len(pattern.Mode.Directions) == 0 {
		return VariablesOf(head)
	}
	return Inputs(pattern, head)
}

// Learns reports whether a pattern is an atom of a learned predicate.
func (t *Task) Learns(pattern *bias.Pattern) bool {
	atom, ok := pattern.Literal.Formula.(logic.Atom)
	return ok && slices.Contains(t.Learned, atom.Predicate())
}

// Detached reports whether a literal that shares no variable with a clause can be of use. It can
// if one that could not have come first may join them later, or if a rule must have its type.
func (t *Task) Detached() bool {
	joinsLate := func(p bias.Pattern) bool {
		onlyTests := !t.Bias.TypeAtoms && (!p.Binds() || !p.Mode.Positive)
		return len(p.Types) > 1 && (onlyTests || slices.Contains(p.Mode.Directions, bias.In))
	}
	lacksType := func(head bias.Pattern) bool {
		return slices.ContainsFunc(t.Bias.Single, func(name string) bool { return !slices.Contains(head.Types, name) })
	}
	return slices.ContainsFunc(t.Space.Bodies, joinsLate) || slices.ContainsFunc(t.Space.Heads, lacksType)
}

// RuleCost is the length of a rule with so many body literals.
func (t *Task) RuleCost(literals int) int { return t.Bias.HeadCost + literals*t.Bias.BodyCost }

// MaxVariables bounds those of a clause, as the bias does.
const MaxVariables = 16

// A Keyer tells clauses apart.
type Keyer struct {
	literals [][]byte
	key      []byte
}

// Key returns bytes, which the next call overwrites. Clauses with the same bytes differ only in
// the order of their bodies and the numbers of their variables. Those that differ only so nearly
// always have the same bytes.
func (k *Keyer) Key(head bias.Literal, body []bias.Literal) []byte {
	numbers := renumber(head, body)
	k.literals = slices.Grow(k.literals[:0], len(body))[:len(body)]
	for i, literal := range body {
		k.literals[i] = spell(k.literals[i][:0], literal, &numbers)
	}
	slices.SortFunc(k.literals, slices.Compare)
	k.key = spell(k.key[:0], head, &numbers)
	for _, literal := range k.literals {
		k.key = append(k.key, literal...)
	}
	return k.key
}

func kind(literal bias.Literal) int {
	if literal.Negated {
		return 2*literal.Pattern + 1
	}
	return 2 * literal.Pattern
}

func spell(text []byte, literal bias.Literal, numbers *[MaxVariables]byte) []byte {
	kind := kind(literal)
	text = append(text, byte(kind), byte(kind>>8), byte(kind>>16))
	for _, v := range literal.Variables {
		text = append(text, numbers[v])
	}
	return text
}

// renumber orders the variables by colours that sum up their surroundings (Weisfeiler and Leman, 1968).
func renumber(head bias.Literal, body []bias.Literal) (numbers [MaxVariables]byte) {
	var colours [MaxVariables]uint64
	count := 0
	for _, v := range head.Variables {
		colours[v], count = Mix(uint64(v)+1), max(count, v+1)
	}
	for range 3 {
		next := colours
		for _, literal := range body {
			colour := uint64(kind(literal))
			for _, v := range literal.Variables {
				colour = Mix(colour + colours[v] + 1)
			}
			for i, v := range literal.Variables {
				next[v], count = next[v]+colour*uint64(2*i+1), max(count, v+1)
			}
		}
		colours = next
	}
	for v := range count {
		for w := range count {
			if cmp.Or(cmp.Compare(colours[w], colours[v]), w-v) < 0 {
				numbers[v]++
			}
		}
	}
	return numbers
}

// Mix scatters the bits of a number.
func Mix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	x = (x ^ x>>31) * 0xbf58476d1ce4e5b9
	return x ^ x>>29
}
