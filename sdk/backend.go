// Package sdk is what the author of a backend imports: the services, their plain Go types,
// and Serve, which offers a backend to the host over go-plugin and gRPC.
//
// Calls are coarse: a context, one request, one response, a whole batch. The host makes one
// call at a time to a backend, and neither side keeps or changes the other's slices.
// An error made with package mistake tells the host that the user's input is at fault.
package sdk

import (
	"context"
	"slices"
)

// A Backend is the part that every service shares.
type Backend interface {
	// Describe may be called before Configure.
	Describe(ctx context.Context) (*Description, error)
	// Configure is called once, before any work. It refuses options that it cannot honour.
	Configure(ctx context.Context, config *Config) error
}

// Service names a role in the loop, and the section of task.yaml that configures it.
type Service string

// The services.
const (
	Perception Service = "perception"
	Novelty    Service = "novelty"
	Abduction  Service = "abduction"
	Induction  Service = "induction"
	Graph      Service = "graph"
)

// A Capability is something optional that a backend can do, or asks for.
type Capability string

// The capabilities, by service.
const (
	// Perception.
	Embeds     Capability = "embed"      // Predict can return embeddings
	Grows      Capability = "grow"       // Grow works
	EmbedsText Capability = "embed-text" // the backend is a TextEmbedder
	Exports    Capability = "export"     // the backend is an Exporter

	// Novelty. The host first teaches the network an extra class, given to every unlabelled item.
	Contrasts Capability = "contrast"

	// Abduction.
	Posteriors   Capability = "posteriors"    // Abduce can return each label's posterior
	Proves       Capability = "prove"         // the backend is a Prover
	DeducesOnly  Capability = "deduce-only"   // Abduce is never called: the host searches, as package search does
	OwnKnowledge Capability = "own-knowledge" // reads no program, so a task needs none

	// Induction.
	Negation   Capability = "negation"    // learns bodies with negated literals
	Recursion  Capability = "recursion"   // learns recursive rules
	Weights    Capability = "weights"     // honours weights, and tolerates wrong targets
	Contexts   Capability = "contexts"    // examples may carry their own facts
	SoftLabels Capability = "soft-labels" // labels may be distributions
	Unobserved Capability = "unobserved"  // learns predicates that examples do not observe
	Preserves  Capability = "preserve"    // proves that it keeps to Preserve, so the host need not
	Symbolic   Capability = "symbolic"    // takes a SymbolicTask
	FullProlog Capability = "full-prolog" // takes background with lists, cuts or built-in predicates
	Metarules  Capability = "metarules"   // keeps to the bias's metarules
	Invention  Capability = "invention"   // invents predicates
)

// A Description is what a backend says of itself.
type Description struct {
	Name         string       `json:"name"`
	Version      string       `json:"version"`
	Service      Service      `json:"service"`
	Summary      string       `json:"summary"`
	Options      []Option     `json:"options"`
	Capabilities []Capability `json:"capabilities"`
	// Programs are the paths of the outside programs or modules that it would run with its default
	// options. A comparison repeats the backend's runs when one of them changes.
	Programs []string `json:"-"`

	// A backend may add these once it is configured.
	Device  string `json:"device,omitempty"`  // where it really computes: cpu, cuda:0
	Runtime string `json:"runtime,omitempty"` // the library that it computes with, and its version
}

// Can reports whether the backend has the capability.
func (d *Description) Can(capability Capability) bool {
	return slices.Contains(d.Capabilities, capability)
}

// An Option is one key that a backend accepts in its section of task.yaml.
type Option struct {
	Name    string `json:"name"`
	Default any    `json:"default"` // a JSON value
	Help    string `json:"help"`
	// RunsCode says that the value can make the backend run a program, so a task needs --trust to set it.
	RunsCode bool `json:"runs_code,omitempty"`
	// Path says that the value names a file or folder. The host makes it absolute.
	Path bool `json:"path,omitempty"`
	// Local says that the value suits one machine and that a saved model does without it. It is
	// left out when a finished run is opened, which may be elsewhere.
	Local bool `json:"local,omitempty"`
}

// Effort trades time for accuracy.
type Effort string

// The levels of effort.
const (
	Fast     Effort = "fast"
	Default  Effort = "default"
	Thorough Effort = "thorough"
)

// Config is how a run sets a backend up.
type Config struct {
	Options map[string]any // JSON values, only those that the user set
	Effort  Effort
	Threads int    // at least 1; results must not depend on it
	Scratch string // a private folder, removed when the backend stops
	Trusted bool   // the user passed --trust, so a program may run code of its own
}

// Outcome says how a search ended. An error, by contrast, means that it could not run.
type Outcome string

// The outcomes. The zero value claims nothing.
const (
	Unknown    Outcome = ""           // stopped early with nothing to show
	Feasible   Outcome = "feasible"   // has an answer; a better one may exist
	Optimal    Outcome = "optimal"    // has an answer and proved that none is better
	Infeasible Outcome = "infeasible" // proved that no answer exists

	// Only an inducer that runs another program ends in these ways.
	Crashed      Outcome = "crashed"       // the solver failed, passed a limit on memory or output, or printed nonsense
	NotInstalled Outcome = "not-installed" // the solver, or something that it needs, was not found
)

// A Matrix holds rows of Columns values each, end to end.
type Matrix struct {
	Columns int
	Values  []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, columns int) Matrix {
	return Matrix{Columns: columns, Values: make([]float32, rows*columns)}
}

// Rows is the number of rows.
func (m Matrix) Rows() int {
	if m.Columns == 0 {
		return 0
	}
	return len(m.Values) / m.Columns
}

// Row returns a view of one row.
func (m Matrix) Row(i int) []float32 {
	end := (i + 1) * m.Columns
	return m.Values[i*m.Columns : end : end]
}
