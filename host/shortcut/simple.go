package shortcut

import (
	"cmp"
	"slices"
)

// with returns a copy that reads one state otherwise.
func (r relabelling) with(from, to int) relabelling {
	changed := slices.Clone(r)
	changed[from] = to
	return changed
}

// moved lists the states that are misread.
func (r relabelling) moved() (states []int) {
	for from, to := range r {
		if from != to {
			states = append(states, from)
		}
	}
	return states
}

func distinct(all []relabelling) []relabelling {
	slices.SortFunc(all, slices.Compare)
	return slices.CompactFunc(all, slices.Equal)
}

func (s *solver) solves(r relabelling) bool {
	for from, to := range r {
		inGroup := func(o option) bool { return s.groups[o.state] == s.groups[to] }
		if !slices.Contains(s.allowed[from], to) || !slices.ContainsFunc(s.options[from], inGroup) ||
			slices.ContainsFunc(s.demands[from], func(d demand) bool { return !s.meets(d, r) }) {
			return false
		}
	}
	return true
}

// noteMerges notes that a state can be read as another of its group, which the count passes over.
// One reading, as far from the state as any, speaks for most of its classes.
func (s *solver) noteMerges() {
	truth := identity(len(s.image))
	for from, allowed := range s.allowed {
		merges := slices.DeleteFunc(slices.Clone(allowed), func(to int) bool { return to == from || s.groups[to] != s.groups[from] })
		if len(merges) == 0 {
			continue
		}
		farthest := slices.MaxFunc(merges, func(a, b int) int { return cmp.Compare(s.space.distance(from, a), s.space.distance(from, b)) })
		for _, to := range append([]int{farthest}, merges...) {
			s.note(from, to, func() relabelling { return truth.with(from, to) })
		}
	}
}

// distance counts the concepts in which two states differ.
func (p *space) distance(a, b int) (count int) {
	for head, class := range p.states[a].classes {
		if class != p.states[b].classes[head] {
			count++
		}
	}
	return count
}

// swapsAndMerges lists solutions that involve just two states, neighbours first.
func (s *solver) swapsAndMerges() (found []relabelling) {
	truth := identity(len(s.image))
	for gap := 1; gap < len(truth); gap++ {
		for a, b := 0, gap; b < len(truth) && s.work > 0 && len(found) < mostSimple; a, b = a+1, b+1 {
			for _, r := range []relabelling{truth.with(a, b).with(b, a), truth.with(a, b), truth.with(b, a)} {
				if s.work -= len(r); s.solves(r) {
					found = append(found, r)
				}
			}
		}
	}
	return found
}
