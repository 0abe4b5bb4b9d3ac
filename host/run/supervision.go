package run

import "example.com/abl/host/task"

// Supervision is what a run was told, beside the rules.
type Supervision struct {
	Rows          int            `json:"rows"`    // of the training table that observe something
	Targets       []string       `json:"targets"` // the predicates
	Items         int            `json:"items"`   // that the run learned from
	LabelledItems int            `json:"labelled_items"`
	Labels        map[string]int `json:"labels"`      // by concept; those remembered from an earlier run count too
	Frequencies   []string       `json:"frequencies"` // the concepts whose frequencies were stated
}

func supervisionOf(problem *task.Problem) *Supervision {
	s, concepts := &Supervision{Labels: map[string]int{}, Frequencies: []string{}}, problem.Knowledge.Concepts
	for _, example := range problem.Train {
		if example.Observed != nil && example.Weight > 0 {
			s.Rows++
		}
	}
	for _, target := range problem.Knowledge.Targets {
		s.Targets = append(s.Targets, target.String())
	}
	for _, kind := range problem.Kinds {
		s.Items, s.LabelledItems = s.Items+kind.Items.Count, s.LabelledItems+len(kind.Labelled)
		for head, concept := range kind.Concepts {
			s.Labels[concepts[concept].Name] += labelsOf(kind, head)
		}
	}
	for concept, shares := range problem.Frequencies {
		if shares != nil {
			s.Frequencies = append(s.Frequencies, concepts[concept].Name)
		}
	}
	return s
}

func labelsOf(kind task.Kind, head int) (count int) {
	for _, item := range kind.Labelled {
		if item.Classes[head] != task.Unlabelled {
			count++
		}
	}
	return count
}
