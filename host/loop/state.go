package loop

import (
	"context"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/host/refine"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A Job is a problem, and the means to learn it.
type Job struct {
	Problem *task.Problem
	Seed    uint64

	Perception []sdk.Perceiver // for each kind
	Abduction  sdk.Abducer
	Novelty    sdk.Detector // needed when a concept may have new classes
	Induction  sdk.Inducer  // needed when there is a bias

	// Start says what Perception holds when there is nothing to resume.
	Start Start
	// Resume is the state of a checkpoint whose models Perception has loaded. Nil starts afresh.
	Resume *State
	// Checkpoint stores the state together with the models that Perception now holds.
	Checkpoint func(ctx context.Context, state *State) error
	// Review, if set, lets a person accept, reject or edit the rules before the main training.
	// It returns the rules to keep, which are then final.
	Review   func(ctx context.Context, proposal *Proposal) ([]string, error)
	Progress func(Event) // called often, so it must be quick
	Scratch  string      // a folder for models on trial
	Log      hclog.Logger

	// Timing, if set, is told each step that the clock is charged to, and "" between steps. It must be quick.
	Timing func(step string)
	// Shelf, if set, shares pretrained networks between jobs. Its keys cover the problem and the seed,
	// so it must itself keep apart jobs whose perception backends or their options differ.
	Shelf Shelf
}

// A Start is how far the networks have come before the loop begins.
type Start int

// The starts.
const (
	NoNetworks      Start = iota
	GrownNetworks         // trained, but for some fresh classes
	TrainedNetworks       // in every class, so that pretraining could only make them forget
)

// An Event tells how the work stands.
type Event struct {
	Step        string // "pretrain", "detect", "induce", "train"
	Done, Total int    // Total is 0 when unknown
	Figures     []Figure
	Rules       []string // learned so far
	// Note, if not empty, is a sentence that deserves a lasting line, such as a discovery.
	Note string
}

// State is what has been learned, and all that is needed to carry on. It is stored as JSON.
type State struct {
	Theory
	Stage       Stage              `json:"stage"`
	Legs        int                `json:"legs"`                // finished in the main cycle
	Stretches   int                `json:"stretches,omitempty"` // finished in the next leg
	NewClasses  []NewClass         `json:"new_classes,omitempty"`
	Unexplained []string           `json:"unexplained,omitempty"` // origins of the training examples that the result does not explain
	SetAside    []string           `json:"set_aside,omitempty"`   // sorted origins of the held-out examples whose targets are never taught
	Warnings    []string           `json:"warnings,omitempty"`
	History     []Round            `json:"history"`
	Seconds     map[string]float64 `json:"seconds"` // by step

	Approximated int  `json:"approximated,omitempty"` // training examples whose last abduction was not exact
	Inexact      bool `json:"inexact,omitempty"`      // some abduction so far was not
}

// A Theory is the logic's side of what has been learned.
type Theory struct {
	// Knowledge is the refined program, in one source, with the found classes among its concepts.
	Knowledge sdk.Knowledge     `json:"knowledge"`
	Rules     []string          `json:"rules"`
	Cost      float64           `json:"cost"` // of Rules, in nats
	Conflicts []refine.Conflict `json:"conflicts,omitempty"`
	Induction *Induction        `json:"induction,omitempty"` // the last search
	Noise     float64           `json:"noise"`               // estimated share of wrong targets
}

// Stage is the last part of the loop that was finished.
type Stage string

// The stages, in order.
const (
	Started    Stage = "started"
	Pretrained Stage = "pretrained"
	Discovered Stage = "discovered"
	Trained    Stage = "trained"
	Finished   Stage = "finished"
)

// A NewClass is a class that was found.
type NewClass struct {
	Concept string  `json:"concept"`
	Symbol  string  `json:"symbol"`
	Share   float64 `json:"share"` // of the concept's unlabelled items
}

// Induction says how a search for rules ended.
type Induction struct {
	Outcome  sdk.Outcome `json:"outcome"`
	Examples int         `json:"examples"`
	TimedOut bool        `json:"timed_out"`
	Limits   []string    `json:"limits,omitempty"`
}

// A Round is one entry of the history.
type Round struct {
	Step    string   `json:"step"`
	Rules   []string `json:"rules,omitempty"`
	Figures []Figure `json:"figures,omitempty"`
}

// A Proposal is a change to the program, with the evidence for it.
type Proposal struct {
	Before, After string // the whole program
	Rules         []string
	Conflicts     []refine.Conflict
	Evidence      []Figure
	// Try returns the error with which the run would end if these rules were kept.
	Try func(ctx context.Context, rules []string) error
}
