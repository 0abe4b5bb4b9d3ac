package shortcut

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
)

const (
	nothingFound = "the search for classes that the targets cannot tell apart found none, but was cut short"
	mostListed   = 12    // names in a sentence
	mostMoves    = 3     // in an example
	mostCounted  = 1e300 // JSON has no infinity
	mostDigits   = 1e12  // up to which a count is written out
)

// A Finding says what a task leaves open. Without anything Unidentified, it says only why nothing is certain.
type Finding struct {
	Unidentified []Unidentified `json:"unidentified"`
	// Relabellings counts the readings of the items that fit the supervision, the true one included.
	Relabellings float64  `json:"relabellings,omitempty"`
	Count        Accuracy `json:"count,omitempty"`
	Example      string   `json:"example,omitempty"`
	Items        []string `json:"worth_labelling,omitempty"`
	CutShort     bool     `json:"cut_short"`          // more may be unidentified, or, for an estimate, less
	Deferred     bool     `json:"deferred,omitempty"` // it depends on rules that are still to be learned
	Message      string   `json:"message"`
}

// Accuracy says how far a count can be trusted.
type Accuracy string

// The accuracies.
const (
	Exact    Accuracy = "exact"
	Estimate Accuracy = "estimate" // from some of the labellings, so it may be too high
	AtLeast  Accuracy = "at least"
)

// Unidentified is a concept that a network may get wrong at no cost.
type Unidentified struct {
	Concept string   `json:"concept"`
	Classes []string `json:"classes,omitempty"` // that may be misread; a yes/no concept lists none
}

// Found reports whether there is a finding, and it leaves something unidentified.
func (f *Finding) Found() bool { return f != nil && len(f.Unidentified) > 0 }

// Affects reports whether a concept is unidentified.
func (f *Finding) Affects(concept string) bool {
	return f != nil && slices.ContainsFunc(f.Unidentified, func(u Unidentified) bool { return u.Concept == concept })
}

// Caution is a sentence for whatever shows the labels of a run, or "" if it needs none.
func (f *Finding) Caution() string {
	if !f.Found() {
		return ""
	}
	return fmt.Sprintf("the run's targets and labels did not identify %s, so those labels may not mean what they say, even where the answer is right", f.concepts())
}

func (f *Finding) concepts() string {
	var names []string
	for _, u := range f.Unidentified {
		names = append(names, u.Concept)
	}
	return list(names)
}

func (s *search) conclude(found *census) *Finding {
	f := &Finding{Unidentified: s.unidentified(found.specimens), CutShort: !found.complete || !s.exhaustive()}
	if !f.Found() {
		f.Message = nothingFound
		return f
	}
	switch f.Relabellings = min(found.count, mostCounted); {
	case !found.complete || !s.space.whole || found.count > mostCounted:
		f.Count = AtLeast
	case f.CutShort:
		f.Count = Estimate
	default:
		f.Count = Exact
	}
	wanted := statesToLabel(found.specimens)
	f.Example, f.Items = s.example(found.specimens), s.itemsToLabel(wanted)
	lines := []string{
		"the targets cannot tell apart " + f.subject() + ", so a run may learn a shortcut: right targets from wrong labels",
		f.quantity() + " relabellings fit equally well, and only one is true; for example, " + f.Example,
		"to settle it, add another target, state the frequencies, or label " + s.advice(f, wanted),
	}
	if len(f.Items) > 0 {
		lines = append(lines, "worth labelling first: "+strings.Join(f.Items, ", "))
	}
	if f.CutShort {
		lines = append(lines, "the search was cut short: there are too many labellings to try them all")
	}
	f.Message = strings.Join(lines, "\n  ")
	return f
}

func (s *search) unidentified(specimens []relabelling) []Unidentified {
	concepts, misread := s.problem.Knowledge.Concepts, map[[2]int]bool{}
	for _, r := range specimens {
		for _, from := range r.moved() {
			truth := s.space.states[from]
			for head, class := range s.space.states[r[from]].classes {
				if class != truth.classes[head] {
					misread[[2]int{s.problem.Kinds[truth.kind].Concepts[head], int(truth.classes[head])}] = true
				}
			}
		}
	}
	all := []Unidentified{}
	for index, concept := range concepts {
		u := Unidentified{Concept: concept.Name}
		for class, term := range concept.Classes {
			if misread[[2]int{index, class}] {
				u.Classes = append(u.Classes, term)
			}
		}
		if len(u.Classes) > 0 || misread[[2]int{index, 0}] || misread[[2]int{index, 1}] {
			all = append(all, u)
		}
	}
	return all
}

func (f *Finding) subject() string {
	var parts, yesOrNo []string
	for _, u := range f.Unidentified {
		switch len(u.Classes) {
		case 0:
			yesOrNo = append(yesOrNo, u.Concept)
		case 1:
			parts = append(parts, fmt.Sprintf("the class %s of %s and another", u.Classes[0], u.Concept))
		default:
			parts = append(parts, fmt.Sprintf("the classes %s of %s", list(u.Classes), u.Concept))
		}
	}
	if len(yesOrNo) > 0 {
		parts = append(parts, "items with and without "+list(yesOrNo))
	}
	return strings.Join(parts, ", nor ")
}

func (f *Finding) quantity() string {
	number, prefix := fmt.Sprintf("%.0f", f.Relabellings), map[Accuracy]string{Estimate: "about ", AtLeast: "at least "}[f.Count]
	if f.Relabellings > mostDigits {
		number, prefix = fmt.Sprintf("%.1e", f.Relabellings), cmp.Or(prefix, "about ")
	}
	return prefix + number
}

// example describes the plainest of the relabellings.
func (s *search) example(specimens []relabelling) string {
	r := slices.MinFunc(specimens, func(a, b relabelling) int { return len(a.moved()) - len(b.moved()) })
	moved := r.moved()
	var moves []string
	for _, from := range moved[:min(len(moved), mostMoves)] {
		moves = append(moves, s.describe(from, nil)+" as "+s.describe(r[from], s.space.states[from].classes))
	}
	if rest := len(moved) - len(moves); rest > 0 {
		moves = append(moves, fmt.Sprintf("so on for %d more", rest))
	}
	if s.canCopyTarget() {
		return "every output could just follow the target, or a network could read " + list(moves)
	}
	return "a network could read " + list(moves)
}

// canCopyTarget reports whether one state for each of two targets will do, the two differing in every concept.
func (s *search) canCopyTarget() bool {
	p := s.space
	if !s.alone() || !s.exhaustive() || len(s.problem.Kinds) > 1 || len(p.states[0].classes) == 1 {
		return false
	}
	solver := s.solverFor(straight, s.allowed(), mostSteps)
	for a := range p.states {
		b, copied := len(p.states)-1-a, make(relabelling, len(p.states)) // for yes/no concepts, b is the opposite of a
		for from, group := range solver.groups {
			if copied[from] = b; group == solver.groups[a] {
				copied[from] = a
			}
		}
		if solver.groups[a] != solver.groups[b] && p.distance(a, b) == len(p.states[a].classes) && solver.solves(copied) {
			return true
		}
	}
	return false
}

// describe names the classes of a state, but for those that it shares with some others.
func (s *search) describe(number int, others []int32) string {
	item := s.space.states[number]
	var words []string
	for head, class := range item.classes {
		if others == nil || others[head] != class {
			words = append(words, describeClass(s.problem.Knowledge.Concepts[s.problem.Kinds[item.kind].Concepts[head]], class))
		}
	}
	if len(words) == 1 {
		return words[0]
	}
	return "{" + list(words) + "}"
}

func describeClass(concept sdk.Concept, class int32) string {
	switch {
	case len(concept.Classes) > 0:
		return concept.Name + " " + concept.Classes[class]
	case class == 0:
		return "not " + concept.Name
	}
	return concept.Name
}

// list joins words as a sentence would, and shortens a long list.
func list(words []string) string {
	if rest := len(words) - mostListed; rest > 1 {
		words = append(slices.Clone(words[:mostListed]), fmt.Sprint(rest, " others"))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}
