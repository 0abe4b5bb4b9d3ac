package bias

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// The limits of a space.
const (
	maxPatterns = 20_000  // heads, or body literals, once constants are filled in
	maxLiterals = 200_000 // the same, once variables are chosen too
)

// A Space is the clauses that a bias allows, for given concepts.
type Space struct {
	Heads, Bodies []Pattern
	Listed        []Listed
	MaxVariables  int

	bias           *Bias
	headCost       float64
	bodyChoices    float64 // how many body literals there are
	shortestListed int
	symmetric      map[string]bool // by the outline of a body literal
}

// A Pattern is a mode with its constants filled in.
type Pattern struct {
	Mode *Mode
	// Literal has the variables V1, V2, ... from left to right, and Types has their types.
	Literal logic.Literal
	Types   []string

	outline string
}

// Binds reports whether the pattern can give its variables values, which a comparison cannot.
func (p *Pattern) Binds() bool {
	_, isAtom := p.Literal.Formula.(logic.Atom)
	return isAtom
}

// Variables lists those of the pattern's literal.
func (p *Pattern) Variables() []logic.Term {
	variables := make([]logic.Term, len(p.Types))
	for i := range variables {
		variables[i] = variable(i)
	}
	return variables
}

func variable(i int) logic.Variable { return logic.Variable("V" + strconv.Itoa(i+1)) }

// Space fills in the constants. A concept's name is a type whose constants are its classes.
func (b *Bias) Space(concepts []sdk.Concept) (*Space, error) {
	constants, err := b.constantsWith(concepts)
	if err != nil {
		return nil, err
	}
	s := &Space{Listed: b.Listed, MaxVariables: b.MaxVariables, bias: b, shortestListed: maxNumber, symmetric: map[string]bool{}}
	if s.Heads, _, err = b.patterns(b.Heads, constants); err != nil {
		return nil, err
	}
	if s.Bodies, s.bodyChoices, err = b.patterns(b.Bodies, constants); err != nil {
		return nil, err
	}
	s.headCost = math.Log(2 * float64(max(len(s.Roots())+len(s.Listed), 1)))
	for _, pattern := range s.Bodies {
		if pattern.Mode.Symmetric {
			s.symmetric[pattern.outline] = true
		}
	}
	var rules []logic.Rule
	for _, listed := range b.Listed {
		s.shortestListed, rules = min(s.shortestListed, listed.Length), append(rules, listed.Rule)
	}
	_, err = logic.Constants{}.Expand(rules) // only here are their pools counted together
	return s, err
}

func (b *Bias) constantsWith(concepts []sdk.Concept) (map[string][]logic.Term, error) {
	constants := map[string][]logic.Term{}
	seen := map[[2]string]bool{}
	add := func(name string, term logic.Term) {
		if key := [2]string{name, term.String()}; !seen[key] {
			seen[key], constants[name] = true, append(constants[name], term)
		}
	}
	for _, concept := range concepts {
		for _, class := range concept.Classes {
			term, err := logic.ParseTerm(class)
			if err != nil {
				return nil, mistake.Errorf("class %q of %s: %w", class, concept.Name, err)
			}
			add(concept.Name, term)
		}
	}
	for name, terms := range b.Constants {
		for _, term := range terms {
			add(name, term)
		}
	}
	return constants, nil
}

// patterns expands the modes, and counts the literals that they stand for.
func (b *Bias) patterns(modes []Mode, constants map[string][]logic.Term) (patterns []Pattern, choices float64, err error) {
	for i := range modes {
		mode := &modes[i]
		count := 1.0
		for _, name := range mode.types(true) {
			if len(constants[name]) == 0 {
				return nil, 0, mode.Pos.Errorf("type %s has no constants: name a concept, or add #constant(%s, value)%s",
					name, name, mistake.Suggest(name, slices.Sorted(maps.Keys(constants))))
			}
			count *= float64(len(constants[name]))
		}
		choices += count * b.spellings(mode)
		if float64(len(patterns))+count > maxPatterns || choices > maxLiterals {
			return nil, 0, mode.Pos.Errorf("the modes up to here stand for too many literals (the limit is %d, "+
				"and %d with variables chosen); use fewer constants, or a lower #maxv", maxPatterns, maxLiterals)
		}
		for n := range int(count) {
			patterns = append(patterns, mode.pattern(n, constants))
		}
	}
	return patterns, choices, nil
}

// spellings bounds the ways to choose a mode's variables and sign.
func (b *Bias) spellings(mode *Mode) float64 {
	variables := float64(max(b.MaxVariables, 1))
	ways := math.Pow(variables, float64(len(mode.types(false))))
	if mode.AntiReflexive {
		ways -= variables
	}
	if mode.negatable() {
		return 2 * ways
	}
	return ways
}

func (m *Mode) negatable() bool {
	_, isAtom := m.Formula.(logic.Atom)
	return isAtom && !m.Positive
}

// pattern makes the nth choice of constants.
func (m *Mode) pattern(n int, constants map[string][]logic.Term) Pattern {
	pattern := Pattern{Mode: m}
	pattern.Literal = m.fill(func(p placeholder) logic.Term {
		if !p.constant {
			pattern.Types = append(pattern.Types, p.typeName)
			return variable(len(pattern.Types) - 1)
		}
		values := constants[p.typeName]
		value := values[n%len(values)]
		n /= len(values)
		return value
	})
	pattern.outline = outline(pattern.Literal)
	return pattern
}

// Cost is a clause's description length in nats. The code names a head, then each body literal,
// and says after each whether more follow; the order of the body is free. Over all clauses,
// exp(-Cost) sums to at most one, so the more a bias offers, the more a clause must explain.
func (s *Space) Cost(c Clause) float64 {
	orders, _ := math.Lgamma(float64(len(c.Body) + 1))
	return s.headCost + float64(len(c.Body))*s.literalCost() - orders
}

func (s *Space) literalCost() float64 { return math.Log(2 * max(s.bodyChoices, 1)) }

// ListedCost is a listed rule's description length in nats. It is proportional to the length
// given, at a rate that keeps the sum of exp(-cost) over the listed rules below one.
func (s *Space) ListedCost(listed Listed) float64 {
	return float64(listed.Length) * max(s.headCost/float64(s.shortestListed), s.literalCost())
}
