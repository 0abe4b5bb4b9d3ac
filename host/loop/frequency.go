package loop

import "example.com/abl/sdk/vectors"

const balancingRounds = 20

// matchFrequencies rescales the targets of each concept whose frequencies the task gives, until its
// classes have those shares of the lesson (Sinkhorn and Knopp, 1967). A class that the logic
// has ruled out for an item stays so.
func (l *learner) matchFrequencies(kind int, taught *lesson) {
	if l.Problem.Frequencies == nil {
		return
	}
	scales := make([]float32, taught.targets.Columns)
	for range balancingRounds {
		copy(scales, taught.classWeights())
		known := false
		for head, weights := range taught.byHead(scales) {
			shares, total := l.Problem.Frequencies[l.Problem.Kinds[kind].Concepts[head]], vectors.Sum(weights)
			known = known || shares != nil
			for class, weight := range weights {
				if weights[class] = 1; shares != nil {
					weights[class] = (float32(shares[class])*total + 1) / (weight + 1)
				}
			}
		}
		if !known {
			return
		}
		taught.reshape(func(column int, p float32) float32 { return p * scales[column] })
	}
}
