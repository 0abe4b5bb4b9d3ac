package shortcut

import (
	"cmp"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// mostItems is how many items are proposed for labelling.
const mostItems = 8

// statesToLabel picks states, greedily, until each specimen misreads one of them.
func statesToLabel(specimens []relabelling) (wanted []int) {
	misreading := make([][]int, len(specimens[0])) // by state, the specimens that are left
	counts := make([]int, len(misreading))
	for i, r := range specimens {
		for _, from := range r.moved() {
			misreading[from] = append(misreading[from], i)
			counts[from]++
		}
	}
	for refuted := make([]bool, len(specimens)); slices.Max(counts) > 0; {
		best := slices.Index(counts, slices.Max(counts))
		wanted = append(wanted, best)
		for _, i := range misreading[best] {
			for _, from := range specimens[i].moved() {
				if !refuted[i] {
					counts[from]--
				}
			}
			refuted[i] = true
		}
	}
	slices.Sort(wanted)
	return wanted
}

func (s *search) advice(f *Finding, wanted []int) string {
	if slices.ContainsFunc(wanted, func(number int) bool { return len(s.space.states[number].classes) > 1 }) {
		return "a few items for " + f.concepts() + ", with each of their values and in varied combinations" + s.gaps(f)
	}
	var names []string
	for _, number := range wanted {
		names = append(names, s.describe(number, nil))
	}
	if len(names) == 1 {
		return "a few items that show " + names[0]
	}
	return "a few items of each of " + list(names)
}

// gaps names the values that no item is labelled with, among unidentified concepts that have labels.
func (s *search) gaps(f *Finding) string {
	var values []string
	for _, kind := range s.problem.Kinds {
		labels := distinctLabels(kind)
		for head, index := range kind.Concepts {
			concept, given := s.problem.Knowledge.Concepts[index], classesGiven(labels, head)
			for class := range int32(concept.Width()) {
				if len(given) > 0 && !given[class] && f.Affects(concept.Name) {
					values = append(values, describeClass(concept, class))
				}
			}
		}
	}
	if len(values) == 0 {
		return ""
	}
	return "; the labels so far lack " + list(values)
}

// A spot is a place in the training rows of one shape and outcome.
type spot struct {
	shape   *sdk.Shape
	view    *view
	outcome outcome
	slot    int
}

// itemsToLabel lists the unlabelled items whose rows make them likeliest to be in a wanted state.
func (s *search) itemsToLabel(wanted []int) (origins []string) {
	chances, taken := s.chances(wanted), s.fullyLabelled()
	type candidate struct {
		task.Item
		chance float64
	}
	var candidates []candidate
	for _, example := range s.examples {
		v := s.viewOf[example.Observed]
		seen := v.observed(example)
		for slot, item := range example.Items[:min(len(example.Items), mostItems)] {
			candidates = append(candidates, candidate{item, chances[spot{example.Shape, v, seen, slot}]})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.chance, a.chance) })
	for _, c := range candidates {
		if known := s.problem.Kinds[c.Kind].Origins; len(origins) < mostItems && !taken[c.Item] && int(c.Row) < len(known) {
			origins, taken[c.Item] = append(origins, known[c.Row].String()), true
		}
	}
	return origins
}

// chances gives each spot the share of its cells that have a wanted state there, by the last table to have it.
func (s *search) chances(wanted []int) map[spot]float64 {
	isWanted := make([]bool, len(s.space.states))
	for _, number := range wanted {
		isWanted[number] = true
	}
	chances := map[spot]float64{}
	for _, t := range s.tables {
		for slot, place := range t.places[:min(len(t.places), mostItems)] {
			all, hits := map[outcome]float64{}, map[outcome]float64{}
			for cell, states := range s.space.cells(t.kinds) {
				if all[t.got[cell]]++; isWanted[states[place]] {
					hits[t.got[cell]]++
				}
			}
			for got, count := range all {
				chances[spot{t.shape, t.view, got, slot}] = hits[got] / count
			}
		}
	}
	return chances
}

func (s *search) fullyLabelled() map[task.Item]bool {
	labelled := map[task.Item]bool{}
	for kind, k := range s.problem.Kinds {
		for _, item := range k.Labelled {
			labelled[task.Item{Kind: kind, Row: item.Row}] = !slices.Contains(item.Classes, task.Unlabelled)
		}
	}
	return labelled
}
