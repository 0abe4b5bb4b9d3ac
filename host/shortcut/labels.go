package shortcut

import (
	"slices"

	"example.com/abl/host/task"
)

// labelsSuffice spares the search where labelled items teach every class. Among few states, a single
// item's target may confound several concepts, which only the search can tell.
func labelsSuffice(problem *task.Problem) bool {
	for _, kind := range problem.Kinds {
		labels, widths := distinctLabels(kind), widthsOf(problem, kind)
		if len(widths) > 1 && product(widths, mostAlone) <= mostAlone {
			return false
		}
		for head, width := range widths {
			if isConfounded(labels, head) || len(classesGiven(labels, head)) < width {
				return false
			}
		}
	}
	return true
}

func classesGiven(labels [][]int32, head int) map[int32]bool {
	classes := map[int32]bool{}
	for _, given := range labels {
		classes[given[head]] = true
	}
	delete(classes, task.Unlabelled)
	return classes
}

func distinctLabels(kind task.Kind) [][]int32 {
	var labels [][]int32
	for _, item := range kind.Labelled {
		if slices.Max(item.Classes) != task.Unlabelled {
			labels = append(labels, item.Classes)
		}
	}
	slices.SortFunc(labels, slices.Compare)
	return slices.CompactFunc(labels, slices.Equal)
}

// allowed lists, for each state, those that the labelled items let it be read as.
// A state that the constraints rule out stays as it is, since no item has it.
func (s *search) allowed() [][]int {
	p, possible := s.space, s.possibleStates()
	allowed := make([][]int, len(p.states))
	for kind := range s.problem.Kinds {
		labels := distinctLabels(s.problem.Kinds[kind])
		confounded := s.confounded(kind, labels)
		for from := p.first[kind]; from < p.first[kind+1]; from++ {
			kept := keptClasses(p.states[from].classes, labels, confounded)
			for to := p.first[kind]; to < p.first[kind+1]; to++ {
				if to == from || possible[from] && agrees(kept, p.states[to].classes) {
					allowed[from] = append(allowed[from], to)
				}
			}
		}
	}
	return allowed
}

// keptClasses returns those of a state's classes that labelled items teach. An item teaches its class
// for every state that has it, unless the concept is confounded: then only for states like its own.
func keptClasses(classes []int32, labels [][]int32, confounded []bool) []int32 {
	kept := slices.Repeat([]int32{task.Unlabelled}, len(classes))
	for _, given := range labels {
		alike := agrees(given, classes)
		for head, class := range given {
			if class == classes[head] && (alike || !confounded[head]) {
				kept[head] = class
			}
		}
	}
	return kept
}

// agrees reports whether classes have each one that is given.
func agrees(given, classes []int32) bool {
	return slices.EqualFunc(given, classes, func(a, b int32) bool { return a == task.Unlabelled || a == b })
}

// confounded says, for each concept of a kind, whether another concept or the target
// would predict it on all the labelled items, so that a network may learn that instead.
func (s *search) confounded(kind int, labels [][]int32) []bool {
	features := make([][]int32, len(labels))
	for i, given := range labels {
		features[i] = append(slices.Clone(given), s.targetOf(state{kind, given}))
	}
	confounded := make([]bool, len(s.problem.Kinds[kind].Concepts))
	for head := range confounded {
		confounded[head] = isConfounded(features, head)
	}
	return confounded
}

func isConfounded(features [][]int32, head int) bool {
	for rival := 0; len(features) > 0 && rival < len(features[0]); rival++ {
		if rival != head && predicts(features, rival, head) {
			return true
		}
	}
	return false
}

// targetOf numbers the target of an example that is one item in the state, or is task.Unlabelled.
func (s *search) targetOf(item state) int32 {
	number, listed := s.space.index[item.key()]
	if !listed || len(s.tables) == 0 || len(s.tables[0].places) > 1 || s.tables[0].kinds[0] != item.kind {
		return task.Unlabelled
	}
	return max(int32(s.tables[0].got[number-s.space.first[item.kind]]), task.Unlabelled)
}

func predicts(features [][]int32, rival, head int) bool {
	implied := map[int32]int32{}
	for _, item := range features {
		if item[head] == task.Unlabelled {
			continue
		}
		if earlier, seen := implied[item[rival]]; item[rival] == task.Unlabelled || seen && earlier != item[head] {
			return false
		}
		implied[item[rival]] = item[head]
	}
	return true
}

// possibleStates marks those that meet the constraints in some example. Short of complete tables, any may.
func (s *search) possibleStates() []bool {
	possible := slices.Repeat([]bool{len(s.shapes) == 0 || len(s.tabled) < len(s.shapes)}, len(s.space.states))
	for _, t := range s.tables {
		for cell, states := range s.space.cells(t.kinds) {
			for _, number := range states {
				possible[number] = possible[number] || t.got[cell] != violation
			}
		}
	}
	return possible
}
