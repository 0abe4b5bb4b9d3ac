package sdk

// A SymbolicTask is induction without perception. A hypothesis must cover every hard example, and
// the best one has the least sum of its length and the weights of the examples that it leaves
// uncovered. The knowledge has only sources and a dialect.
type SymbolicTask struct {
	Examples []CrispExample
	// PreferExact says that nobody knows whether the examples are noisy: a compact hypothesis
	// that covers them all beats any that does not, even if it is longer than their weights pay
	// for. A learner that has to choose beforehand takes them all to be hard.
	PreferExact bool
	// Trusted lets background in full Prolog run outside SWI-Prolog's sandbox.
	Trusted bool
}

// A CrispExample is an example as ILASP has them. It matches when the knowledge, the hypothesis and
// its context break no constraint, and derive every inclusion and no exclusion. A positive example
// is covered when it matches, and a negative one when it does not.
//
// So Popper's pos(a) and neg(a) are both positive, with a as the one inclusion or exclusion.
// Atoms and contexts are in the dialect of the knowledge.
type CrispExample struct {
	ID                     string // may be empty
	Inclusions, Exclusions []string
	Context                string // rules of this example alone
	Weight                 int    // what it costs to leave it uncovered; 0 for a hard example
	Negative               bool
}

// Hard reports whether every hypothesis must cover the example.
func (e *CrispExample) Hard() bool { return e.Weight == 0 }
