package task

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk"
)

// FrequenciesKey is the setting that says how common the classes are.
const FrequenciesKey = "frequencies"

// roundingSlack is how far from 1 the shares may add up, as 0.33 three times does.
const roundingSlack = 0.025

// readFrequencies waits for loading, since a definition or an earlier run may add concepts and classes.
func (s *Spec) readFrequencies() ([][]float64, error) {
	r, names := &specReader{spec: s}, conceptNames(s.concepts)
	frequencies := make([][]float64, len(names))
	for _, entry := range r.entries(s.root.get(FrequenciesKey)) {
		switch concept := slices.Index(names, entry.key); {
		case concept < 0:
			r.Addf(entry.position, "there is no concept %q%s%s", entry.key, s.Definition.advice(), suggestion{entry.key, names})
		case s.new[concept].Possible():
			r.Addf(entry.position, "%s may have new classes, whose frequencies nobody knows; remove these, or set new to none", entry.key)
		default:
			frequencies[concept] = r.distribution(entry, s.concepts[concept])
		}
	}
	return frequencies, r.err()
}

func (r *specReader) distribution(n *node, concept sdk.Concept) []float64 {
	var shares []float64
	switch width := concept.Width(); {
	case n.text == "uniform":
		return slices.Repeat([]float64{1 / float64(width)}, width)
	case len(concept.Classes) == 0:
		yes := r.share(n, concept.Name)
		return []float64{1 - yes, yes}
	case n.form == mappingForm:
		shares = r.sharesByClass(n, concept)
	case n.form == listForm && len(n.children) == width:
		for i, child := range n.children {
			shares = append(shares, r.share(child, concept.Classes[i]))
		}
	default:
		r.Addf(n.position, "the frequencies of %s are uniform, a list of %d shares, or a share for each class, as in {%s: 0.2, ...}",
			concept.Name, width, concept.Classes[0])
	}
	return r.normalised(n, shares)
}

func (r *specReader) sharesByClass(n *node, concept sdk.Concept) []float64 {
	shares := make([]float64, len(concept.Classes))
	for _, child := range n.children {
		if class := slices.Index(concept.Classes, classTerm(child.key)); class >= 0 {
			shares[class] = r.share(child, child.key)
		} else {
			r.Addf(child.position, "%s has no class %q%s", concept.Name, child.key, suggestion{child.key, concept.Classes})
		}
	}
	if missing := slices.Index(shares, 0); missing >= 0 && len(r.findings) == 0 {
		r.Addf(n.position, "the frequencies of %s leave out the class %s; give every class its share", concept.Name, concept.Classes[missing])
	}
	return shares
}

// share reads 0.25 or 25%.
func (r *specReader) share(n *node, of string) float64 {
	digits, percent := strings.CutSuffix(n.text, "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if percent {
		share /= 100
	}
	if err != nil || math.IsNaN(share) || share <= 0 || share >= 1 {
		r.Addf(n.position, "the frequency of %s must be a share of the items above 0 and below 1, such as 0.25 or 25%%", of)
	}
	return share
}

func (r *specReader) normalised(n *node, shares []float64) []float64 {
	total := 0.0
	for _, share := range shares {
		total += share
	}
	if math.Abs(total-1) > roundingSlack && len(r.findings) == 0 {
		r.Addf(n.position, "the frequencies of %s add up to %.4g, but must add up to 1", n.key, total)
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}
