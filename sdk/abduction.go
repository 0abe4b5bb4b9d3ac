package sdk

import (
	"context"
	"fmt"
)

// A Deducer reasons from labels to targets. Each request carries its knowledge, so a backend that
// caches must key by content. A request without cases or examples only checks the knowledge.
// One that is not also an Abducer declares the capability DeducesOnly.
type Deducer interface {
	Backend
	// Deduce returns one conclusion for each case, in order.
	Deduce(ctx context.Context, req *DeduceRequest) (*DeduceResponse, error)
}

// An Abducer also reasons from targets back to labels.
type Abducer interface {
	Deducer
	// Abduce returns one result for each example, in order. An example that no labelling
	// explains is Infeasible, and does not fail the batch.
	Abduce(ctx context.Context, req *AbduceRequest) (*AbduceResponse, error)
}

// A Case is an example whose labels are settled.
type Case struct {
	Shape  *Shape
	Labels []int32 // a class index for each label
}

// Atoms writes the case's labels as atoms. A yes/no concept that does not hold has none.
func (c *Case) Atoms(concepts []Concept) []string {
	atoms, labels := []string{}, c.Labels
	for _, slot := range c.Shape.Slots {
		for i, index := range slot.Concepts {
			switch concept := concepts[index]; {
			case len(concept.Classes) > 0:
				atoms = append(atoms, fmt.Sprintf("%s(%s,%s)", concept.Name, slot.Name, concept.Classes[labels[i]]))
			case labels[i] == 1:
				atoms = append(atoms, fmt.Sprintf("%s(%s)", concept.Name, slot.Name))
			}
		}
		labels = labels[len(slot.Concepts):]
	}
	return atoms
}

// A DeduceRequest asks what follows from labels.
type DeduceRequest struct {
	Knowledge *Knowledge
	Cases     []Case
}

// A DeduceResponse answers a DeduceRequest.
type DeduceResponse struct {
	Conclusions []Conclusion
}

// A Conclusion is what follows in one case.
type Conclusion struct {
	Targets  []string // the target atoms that hold, sorted
	Violated bool     // the labels break a constraint
}

// An AbduceRequest asks which labels explain what was observed. A labelling explains an example
// when it meets the constraints and gives exactly the observed atoms of the observed predicates.
type AbduceRequest struct {
	Knowledge  *Knowledge
	Examples   []Example
	Posteriors bool
	Best       int // how many of the most probable explanations to list
}

// An AbduceResponse answers an AbduceRequest.
type AbduceResponse struct {
	Results []Abduced
	// Notes tell the user why reasoning is slow or approximate. One about a rule starts with its file:line.
	Notes []string
}

// Abduced is what explains one example.
type Abduced struct {
	// Outcome is Optimal for an exact result, Feasible for an approximate one, and Infeasible
	// when no labelling of positive probability explains the example. It is Unknown when an
	// approximation found no explanation, and the rest is then as for Infeasible.
	Outcome Outcome
	// LogLikelihood is the log of the explanations' total probability; -Inf when Infeasible.
	LogLikelihood float64
	Posteriors    []float32     // laid out as Example.Beliefs; nil when Infeasible
	Best          []Explanation // most probable first, ties in a fixed order
}

// IsApproximate reports whether some labellings were left out.
func (a *Abduced) IsApproximate() bool { return a.Outcome == Feasible || a.Outcome == Unknown }

// An Explanation is a labelling, with its probability under the beliefs.
type Explanation struct {
	Labels         []int32
	LogProbability float64
}

// A Prover is an Abducer that can show why atoms hold. It declares the capability Proves.
type Prover interface {
	Abducer
	Prove(ctx context.Context, req *ProveRequest) (*ProveResponse, error)
}

// A ProveRequest asks for a proof of each target atom that holds in a case.
type ProveRequest struct {
	Knowledge *Knowledge
	Case      Case
}

// A ProveResponse has the proofs in the order of Conclusion.Targets.
type ProveResponse struct {
	Proofs []Proof
}

// A Proof is a well-founded derivation of a ground literal.
type Proof struct {
	Literal  string  `json:"literal"`
	Rule     string  `json:"rule,omitempty"`     // empty for a label, a given fact, a comparison or a negation
	Position string  `json:"position,omitempty"` // of the rule or fact, as file:line
	Premises []Proof `json:"premises,omitempty"`
}
