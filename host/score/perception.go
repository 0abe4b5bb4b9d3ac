package score

import (
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A confusion compares one concept's true classes with those that were perceived.
// Both start with the classes that the task lists.
type confusion struct {
	listed  int
	truths  []string // the true classes, as terms
	counts  [][]int  // by true class, then by perceived class
	partner []int    // the perceived class that stands for each true one, or unmatched
}

func newConfusion(concept sdk.Concept, unlisted []string) *confusion {
	c := &confusion{listed: concept.Width() - concept.Found, truths: []string{"false", "true"}}
	if len(concept.Classes) > 0 {
		c.truths = slices.Concat(concept.Classes[:c.listed], unlisted)
	}
	for range c.truths {
		c.counts = append(c.counts, make([]int, concept.Width()))
	}
	return c
}

// match pairs unlisted classes with found ones so that most labels are right.
// A pair that shares no item is no match.
func (c *confusion) match(found int) {
	var overlap [][]int
	for truth, row := range c.counts {
		if truth < c.listed {
			c.partner = append(c.partner, truth)
		} else {
			overlap = append(overlap, row[c.listed:])
		}
	}
	for row, column := range assign(overlap, found) {
		if column == unmatched || overlap[row][column] == 0 {
			c.partner = append(c.partner, unmatched)
		} else {
			c.partner = append(c.partner, c.listed+column)
		}
	}
}

// tally counts the items of a true class, and those of them that were perceived right.
func (c *confusion) tally(truth int) (right, all int) {
	for perceived, count := range c.counts[truth] {
		all += count
		if perceived == c.partner[truth] {
			right = count
		}
	}
	return right, all
}

// compareLabels fills the confusions, and matches the found classes.
func (s *scorer) compareLabels(perceived []sdk.Example) {
	concepts := s.model.Knowledge.Concepts
	for i, concept := range concepts {
		var unlisted []string
		if i < len(s.key.Unlisted) {
			unlisted = s.key.Unlisted[i]
		}
		s.confusions = append(s.confusions, newConfusion(concept, unlisted))
	}
	s.countLabels(perceived)
	s.trueTerms = map[string]string{}
	for i, c := range s.confusions {
		c.match(concepts[i].Found)
		for truth, partner := range c.partner {
			if partner >= c.listed {
				s.trueTerms[concepts[i].Classes[partner]] = c.truths[truth]
			}
		}
	}
}

func (s *scorer) countLabels(perceived []sdk.Example) {
	counted := map[task.Item]bool{}
	for i, example := range s.key.Test {
		beliefs := perceived[i].Beliefs
		for slot, item := range example.Items {
			truth := s.truth[item]
			for head, concept := range example.Shape.Slots[slot].Concepts {
				width := s.model.Knowledge.Concepts[concept].Width()
				if truth != nil && !counted[item] && truth[head] != task.Unlabelled {
					s.confusions[concept].counts[truth[head]][model.Likeliest(beliefs[:width])]++
				}
				beliefs = beliefs[width:]
			}
			counted[item] = true
		}
	}
}

func (s *scorer) perceptionFigures() *Test {
	test := &Test{Concepts: map[string]float64{}, Recall: map[string]map[string]float64{}, Matched: map[string]string{}}
	rightLabels := 0
	for i, c := range s.confusions {
		recall, rightHere, allHere := map[string]float64{}, 0, 0
		for truth, term := range c.truths {
			if right, all := c.tally(truth); all > 0 {
				recall[task.ClassName(term)] = *share(right, all)
				rightHere, allHere = rightHere+right, allHere+all
			}
		}
		if name := s.model.Knowledge.Concepts[i].Name; allHere > 0 {
			test.Recall[name], test.Concepts[name] = recall, *share(rightHere, allHere)
		}
		rightLabels, test.Labels = rightLabels+rightHere, test.Labels+allHere
	}
	test.Perception, test.Confusion = share(rightLabels, test.Labels), s.confusionFigures()
	for symbol, term := range s.trueTerms {
		test.Matched[symbol] = task.ClassName(term)
	}
	return test
}
