package direct

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/sdk/logic/bias"
)

// A language knows the literals that can be added to a clause. Goroutines may share it.
type language struct {
	*facts.Task
	complements []func() *facts.Relation // by body pattern
	detached    bool
	// merges says that two variables which are always equal may as well be one.
	merges bool

	menus  memo[*menu]
	tables memo[*table]
}

func newLanguage(t *facts.Task) *language {
	l := &language{Task: t, detached: t.Detached(), merges: true}
	var types []string
	for i, pattern := range t.Space.Bodies {
		l.complements = append(l.complements, sync.OnceValue(func() *facts.Relation { return t.Complement(i) }))
		l.merges = l.merges && !pattern.Mode.AntiReflexive && (pattern.Binds() || len(pattern.Types) != 2)
		types = append(types, pattern.Types...)
	}
	if slices.Contains(types, bias.AnyType) && len(slices.Compact(types)) > 1 {
		l.merges = false
	}
	return l
}

// A memo makes the value for each key once.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, build func() T) T {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(build))
	}
	return value.(func() T)()
}

// A menu has the moves of all clauses whose variables have the same types.
type menu struct {
	probes  []*probe
	partial bool // some literal was left out, for its relation is too large
}

// A probe is up to 64 moves that read the same places of a row. One look-up in its table says which hold.
type probe struct {
	places  []int
	moves   []move
	negated uint64
	table   func() *table
}

// A move adds a literal to a clause.
type move struct {
	bias.Literal
	call
	binds, needs facts.Variables
	// determined says that the literal has new variables, to which it gives at most one value each.
	determined bool
}

func (l *language) menu(types []string) *menu {
	return l.menus.get(strings.Join(types, " "), func() *menu {
		m, open := new(menu), map[uint64]*probe{}
		for _, literal := range l.Space.Extensions(bias.Clause{Types: types}) {
			if l.Learns(&l.Space.Bodies[literal.Pattern]) {
				continue
			}
			c := l.call(literal, len(types))
			read, columns := c.reads(len(types))
			if m.partial = m.partial || c.relation == nil; c.relation == nil || read == 0 && !l.detached {
				continue
			}
			if open[read] == nil || len(open[read].moves) == 64 {
				open[read] = l.newProbe(facts.Ones(read))
				m.probes = append(m.probes, open[read])
			}
			open[read].add(l.move(literal, c, columns, len(types)))
		}
		return m
	})
}

// reads returns the places that have values already, and their columns.
func (c call) reads(known int) (places, columns uint64) {
	for column, place := range c.places {
		if place <= known {
			places, columns = places|1<<place, columns|1<<column
		}
	}
	return places, columns
}

func (l *language) move(literal bias.Literal, c call, columns uint64, known int) move {
	pattern := &l.Space.Bodies[literal.Pattern]
	m := move{Literal: literal, call: c, needs: facts.Inputs(pattern, literal)}
	if l.Bias.TypeAtoms || pattern.Binds() && !literal.Negated {
		m.binds = facts.VariablesOf(literal)
	}
	added := variablesAfter(literal, known) - known
	m.determined = l.merges && added > 0 && added+len(facts.Ones(columns)) == len(c.places) && c.relation.Index(columns).Functional
	return m
}

func (l *language) newProbe(places []int) *probe {
	p := &probe{places: places}
	p.table = sync.OnceValue(func() *table {
		var key strings.Builder
		for _, m := range p.moves {
			fmt.Fprintf(&key, "%p%v", m.relation, p.outline(m))
		}
		return l.tables.get(key.String(), p.newTable)
	})
	return p
}

func (p *probe) add(m move) {
	if m.negated {
		p.negated |= 1 << len(p.moves)
	}
	p.moves = append(p.moves, m)
}

// outline says for each column of a move which of the probe's places it reads, or else, as a
// negative number, which column first has the same new variable.
func (p *probe) outline(m move) []int {
	outline := make([]int, len(m.places))
	for column, place := range m.places {
		if outline[column] = slices.Index(p.places, place); outline[column] < 0 {
			outline[column] = ^slices.Index(m.places, place)
		}
	}
	return outline
}

// A table has, for some values of a probe's places, the moves whose relations have a tuple that fits.
type table struct {
	keys  *facts.Keys
	masks []uint64
}

func (p *probe) newTable() *table {
	t := &table{keys: facts.NewKeys(len(p.places))}
	for bit, m := range p.moves {
		var columns, firsts []int
		for _, place := range p.places {
			columns = append(columns, slices.Index(m.places, place))
		}
		for _, place := range m.places {
			firsts = append(firsts, slices.Index(m.places, place))
		}
		for n := range int32(m.relation.Len()) {
			if tuple := m.relation.Tuple(n); repeats(tuple, firsts) {
				t.set(t.keys.Add(tuple, columns), bit)
			}
		}
	}
	return t
}

// repeats reports whether each column has the value of the first with its variable.
func repeats(tuple []int32, firsts []int) bool {
	for column, first := range firsts {
		if tuple[column] != tuple[first] {
			return false
		}
	}
	return true
}

func (t *table) set(key int32, bit int) {
	if int(key) == len(t.masks) {
		t.masks = append(t.masks, 0)
	}
	t.masks[key] |= 1 << bit
}
