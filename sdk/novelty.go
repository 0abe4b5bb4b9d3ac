package sdk

import "context"

// A Detector finds the unlabelled items that belong to no known class.
type Detector interface {
	Backend
	Detect(ctx context.Context, req *DetectRequest) (*DetectResponse, error)
}

// A Sample is what a network made of some items, for one concept.
type Sample struct {
	Embeddings Matrix
	// Probabilities has a column for each known class. For a detector that Contrasts,
	// one more follows: the probability that the item is unlabelled.
	Probabilities Matrix
	Labels        []int32 // empty for unlabelled items
}

// A DetectRequest compares unlabelled items with labelled ones.
type DetectRequest struct {
	Reference Sample // labelled items that the network was trained on
	Holdout   Sample // labelled items that it met only as it met the pool
	Pool      Sample // unlabelled items
	Classes   int    // known classes
	MaxGroups int
	Seed      uint64
}

// A DetectResponse marks and groups the pool. It is only a proposal: the host keeps a group
// as a class if the targets bear it out.
type DetectResponse struct {
	Scores []float32 // for each item of the pool; higher is more novel
	Share  float64   // the part of the pool that seems new; 0 when there is no sign of any
	Marked []int32   // the items of the pool that are most surely new, or the best suspects
	// Groupings[k-1] divides Marked into k groups, numbered from 0, for k up to MaxGroups.
	// It stops short where too few items are marked.
	Groupings [][]int32
}
