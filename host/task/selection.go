package task

// Selection is the setting abduction.select: which of an example's explanations are taught.
type Selection string

// The selections.
const (
	Posterior  Selection = "posterior"  // all, weighted by probability
	Confidence Selection = "confidence" // the most probable
	Hamming    Selection = "hamming"    // the one with the fewest changes
	Similarity Selection = "similarity" // among those, the one that fits the items' embeddings
)

// Hard reports whether a single explanation is taught.
func (s Selection) Hard() bool { return s == Confidence || s == Hamming || s == Similarity }

func (r *specReader) selection(abduction *node) Selection {
	return choose(r, abduction.get("select"), selections...)
}
