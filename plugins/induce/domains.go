package induce

import (
	"slices"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// maxOpenAtoms bounds the ground heads, and ground comparisons, that a bias may stand for.
const maxOpenAtoms = 2_000_000

// domains numbers the values of variables. For each type that a head or a comparison has, it
// also collects those that a body atom can give a variable of the type: no safe clause has others.
type domains struct {
	terms   []logic.Term // by value
	numbers map[string]int32
	names   []string
	byType  map[string]*domain
	size    int // over all types
}

type domain struct {
	values []int32
	has    map[int32]bool
	fixed  map[int32]bool // those that every example offers
}

func newDomains(space *bias.Space) *domains {
	d := &domains{numbers: map[string]int32{}, byType: map[string]*domain{}}
	for _, pattern := range enumerated(space) {
		for _, name := range pattern.Types {
			if d.byType[name] == nil {
				d.names, d.byType[name] = append(d.names, name), &domain{has: map[int32]bool{}, fixed: map[int32]bool{}}
			}
		}
	}
	return d
}

// enumerated lists the patterns that are grounded for all values of their types.
func enumerated(space *bias.Space) []bias.Pattern {
	comparisons := slices.DeleteFunc(slices.Clone(space.Bodies), func(p bias.Pattern) bool { return p.Binds() })
	return slices.Concat(space.Heads, comparisons)
}

func (d *domains) number(term logic.Term) int32 {
	text := term.String()
	value, ok := d.numbers[text]
	if !ok {
		value = int32(len(d.terms))
		d.numbers[text], d.terms = value, append(d.terms, term)
	}
	return value
}

// offers calls visit for each value in a pattern's tuples whose type is collected.
func (d *domains) offers(pattern *bias.Pattern, tuples []int32, visit func(*domain, int32)) {
	for column, name := range pattern.Types {
		if of := d.byType[name]; of != nil && pattern.Binds() {
			for i := column; i < len(tuples); i += len(pattern.Types) {
				visit(of, tuples[i])
			}
		}
	}
}

func (d *domains) collect(pattern *bias.Pattern, tuples []int32, fixed bool) {
	d.offers(pattern, tuples, func(of *domain, value int32) {
		if !of.has[value] {
			of.has[value], of.values = true, append(of.values, value)
			d.size++
		}
		if fixed {
			of.fixed[value] = true
		}
	})
}

func (d *domains) check(space *bias.Space) error {
	total := 0.0
	for _, pattern := range enumerated(space) {
		count := 1.0
		for _, name := range pattern.Types {
			count *= float64(len(d.byType[name].values))
		}
		if total += count; total > maxOpenAtoms {
			return pattern.Mode.Pos.Errorf("the modes up to here stand for more than %d ground atoms; give their variables "+
				"types with fewer values, and let examples reuse the names of their objects", maxOpenAtoms)
		}
	}
	return nil
}
