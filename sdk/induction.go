package sdk

import (
	"context"
	"errors"
	"math"
	"time"
)

// An Inducer learns the rules that a program lacks.
type Inducer interface {
	Backend
	// Induce searches the bias. A request without examples only checks it.
	Induce(ctx context.Context, req *InduceRequest) (*InduceResponse, error)
}

// An InduceRequest asks which rules, added to the knowledge, best explain the evidence.
type InduceRequest struct {
	Knowledge *Knowledge
	Bias      Source // in ILASP's notation; a concept's name is a type whose constants are its classes
	// Symbolic stands in for the evidence. With it, only Timeout and Transcripts of the rest are set.
	Symbolic *SymbolicTask
	Evidence []Evidence
	Noise    float64 // the share of targets that are taken to be wrong; above 0
	// Exclusive says that at most one target atom holds, and that one which a learned rule derives
	// suppresses those that the knowledge's own rules derive.
	Exclusive bool
	// Abstains says that the examples were chosen among those in which some target atom holds. A
	// labelling that meets the constraints and derives no atom of the observed predicates is then a
	// misreading, and gives the observation its chance. So an example's likelihood is
	// P(observation) + P(no atom) * exp(LogChance), and covering inputs that never occur gains nothing.
	Abstains bool
	// Preserve forbids a hypothesis that changes any answer for labels of given classes alone.
	Preserve  bool
	Pinned    []string // rules that every hypothesis contains
	Forbidden []string // rules that none does, up to the names of variables and the order of literals
	// Hints are rules of an earlier answer. They may speed the search, and are given no preference.
	Hints   []string
	Timeout time.Duration // after which the best so far is returned; 0 for none
	// Transcripts is a folder, for this call alone and not yet created, in which an adapter keeps
	// its solver's exact input and output. Empty keeps nothing.
	Transcripts string
}

// Evidence is an example to learn from.
type Evidence struct {
	Example
	Weight float64
	// LogChance is the log probability of the observation, were the target wrong.
	LogChance float64
}

// LogFit is the log probability of the observation when a share of the targets is wrong and the
// rest follow the program, which explains it with the given likelihood. Its weighted sum over
// the evidence, less the hypothesis's cost, is what induction maximises.
func (e *Evidence) LogFit(logLikelihood, noise float64) float64 {
	right, wrong := math.Log1p(-noise)+logLikelihood, math.Log(noise)+e.LogChance
	return max(right, wrong) + math.Log1p(math.Exp(-math.Abs(right-wrong)))
}

// An InduceResponse has the hypotheses found, best first. The host scores them again itself.
type InduceResponse struct {
	Outcome    Outcome
	Hypotheses []Hypothesis
	TimedOut   bool
	Limits     []string // limits that cut the search short, in words for the user
	Solver     string   // the name and version of the program that an adapter ran
	Failure    string   // with Crashed or NotInstalled: what happened and what to do, naming the solver
}

// Status says in a word or two how the search ended.
func (r *InduceResponse) Status() string {
	switch {
	case r.Outcome == Optimal:
		return "optimal"
	case r.Outcome == Infeasible:
		return "no solution"
	case r.Outcome == Crashed:
		return "crash"
	case r.Outcome == NotInstalled:
		return "not installed"
	case r.TimedOut:
		return "timeout"
	case r.Outcome == Feasible:
		return "best so far"
	}
	return "nothing found"
}

// Err is nil unless the solver crashed or is not installed.
func (r *InduceResponse) Err() error {
	if r.Outcome != Crashed && r.Outcome != NotInstalled {
		return nil
	}
	return errors.New(r.Status() + ": " + r.Failure)
}

// A Hypothesis is a set of rules, which may be empty.
type Hypothesis struct {
	Rules []string // in the dialect of the knowledge, each with its full stop
	Cost  float64  // description length: in nats, or for a symbolic task as the bias counts it
}
