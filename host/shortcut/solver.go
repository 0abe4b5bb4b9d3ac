package shortcut

import (
	"encoding/binary"
	"slices"
)

const (
	mostSteps  = 10_000_000 // of one search, each about a look at a cell
	mostSimple = 200        // swaps and merges
)

// A relabelling gives, for each state, the one that it is read as.
type relabelling []int

// A census is what a search found.
type census struct {
	count     float64       // with the true reading
	specimens []relabelling // between them, they change each class of each state that any relabelling changes
	complete  bool
}

// A demand is a cell of a table that wants an outcome.
type demand struct {
	*table
	states []int
	wanted outcome
	last   int // the greatest of the states
}

// An option is a reading of a state, which stands for all that no table tells from it.
type option struct{ state, weight int }

// A solver counts relabellings by backtracking over the states in order, with forward checking.
type solver struct {
	space   *space
	allowed [][]int
	groups  []int      // states that every table treats alike share a number
	options [][]option // that are left for each state
	demands [][]demand // that only the last state is missing from, once a state has its reading
	image   relabelling
	work    int // the steps that are left

	// With no table of three places, the options left say all there is to know of the states before.
	tallies   map[string]tally
	specimens []relabelling
	changed   [][]bool // by state and head
}

// A tally counts the ways to read the states from some point on, and keeps the first.
type tally struct {
	count float64
	first []int
}

func newSolver(p *space, allowed [][]int, tables []*table, work int) *solver {
	s := &solver{
		space: p, allowed: allowed, groups: groupStates(p, tables), work: work, image: identity(len(allowed)),
		demands: make([][]demand, len(allowed)),
	}
	for from := range allowed {
		s.options, s.changed = append(s.options, s.optionsOf(from)), append(s.changed, make([]bool, len(p.states[from].classes)))
	}
	if !slices.ContainsFunc(tables, func(t *table) bool { return len(t.kinds) > 2 }) {
		s.tallies = map[string]tally{}
	}
	for _, t := range tables {
		for cell, states := range p.cells(t.kinds) {
			if t.want[cell] != unobserved {
				s.add(demand{t, slices.Clone(states), t.want[cell], slices.Max(states)})
			}
		}
	}
	return s
}

func identity(states int) relabelling {
	r := make(relabelling, states)
	for i := range r {
		r[i] = i
	}
	return r
}

// groupStates numbers the states by what they get in every place of every table.
func groupStates(p *space, tables []*table) []int {
	got := make([][]byte, len(p.states))
	for _, t := range tables {
		for place := range t.kinds {
			for cell, states := range p.cells(t.kinds) {
				got[states[place]] = binary.AppendVarint(got[states[place]], int64(t.got[cell]))
			}
		}
	}
	groups, numbers := make([]int, len(got)), map[string]int{}
	for state, outcomes := range got {
		if _, known := numbers[string(outcomes)]; !known {
			numbers[string(outcomes)] = len(numbers)
		}
		groups[state] = numbers[string(outcomes)]
	}
	return groups
}

// optionsOf puts the true reading first, if it is allowed.
func (s *solver) optionsOf(from int) (options []option) {
	places := map[int]int{}
	if slices.Contains(s.allowed[from], from) {
		options, places[s.groups[from]] = []option{{state: from}}, 0
	}
	for _, to := range s.allowed[from] {
		place, known := places[s.groups[to]]
		if !known {
			place, places[s.groups[to]], options = len(options), len(options), append(options, option{state: to})
		}
		options[place].weight++
	}
	return options
}

func (s *solver) add(d demand) {
	before := -1
	for _, state := range d.states {
		if state < d.last {
			before = max(before, state)
		}
	}
	if before < 0 {
		s.options[d.last] = s.meeting(d)
	} else {
		s.demands[before] = append(s.demands[before], d)
	}
}

func (s *solver) meets(d demand, r relabelling) bool {
	s.work--
	cell := 0
	for place, state := range d.states {
		kind := d.kinds[place]
		cell = cell*s.space.size(kind) + r[state] - s.space.first[kind]
	}
	return d.got[cell] == d.wanted
}

// meeting returns the options of a demand's last state that meet it. It leaves the present ones as they are.
func (s *solver) meeting(d demand) []option {
	fails := func(o option) bool {
		s.image[d.last] = o.state
		return !s.meets(d, s.image)
	}
	if options := s.options[d.last]; slices.ContainsFunc(options, fails) {
		return slices.DeleteFunc(slices.Clone(options), fails)
	}
	return s.options[d.last]
}

func (s *solver) census() *census {
	if s.solves(identity(len(s.image))) { // the true reading, which fails when concepts are exchanged
		s.noteMerges()
	}
	count := s.countFrom(0).count
	return &census{count: count, specimens: s.specimens, complete: s.work > 0}
}

func (s *solver) countFrom(from int) tally {
	if from == len(s.image) {
		return tally{count: 1}
	}
	key := s.key(from)
	total, known := s.tallies[key]
	if known {
		return total
	}
	saved := slices.Clone(s.options[from:])
	for _, o := range s.options[from] {
		if s.work -= len(saved); s.work <= 0 {
			break
		}
		if rest := s.countWith(from, o.state); rest.count > 0 {
			readings := append([]int{o.state}, rest.first...)
			s.note(from, o.state, func() relabelling { return slices.Concat(s.image[:from], readings) })
			if total.count += float64(o.weight) * rest.count; total.first == nil {
				total.first = readings
			}
		}
		copy(s.options[from:], saved)
	}
	if key != "" {
		s.tallies[key] = total
	}
	return total
}

func (s *solver) countWith(from, to int) tally {
	s.image[from] = to
	for _, d := range s.demands[from] {
		if s.options[d.last] = s.meeting(d); len(s.options[d.last]) == 0 {
			return tally{}
		}
	}
	return s.countFrom(from + 1)
}

// key is empty where tallies cannot be shared.
func (s *solver) key(from int) string {
	if s.tallies == nil {
		return ""
	}
	var key []byte
	for _, options := range s.options[from:] {
		for _, o := range options {
			key = binary.AppendUvarint(key, uint64(o.state+1))
		}
		key = append(key, 0)
	}
	s.work -= len(key)
	return string(key)
}

// note keeps a relabelling if it changes a class of a state that none has changed yet.
func (s *solver) note(from, to int, whole func() relabelling) {
	isNews := false
	for head, class := range s.space.states[to].classes {
		if class != s.space.states[from].classes[head] && !s.changed[from][head] {
			s.changed[from][head], isNews = true, true
		}
	}
	if isNews {
		s.specimens = append(s.specimens, whole())
	}
}
