// Package results holds what a comparison found: its runs, their statistics, and the tables made of them.
package results

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/host/internal/links"
	"example.com/abl/sdk/mistake"
)

// Format is the version of a comparison's folder, which File states.
const Format = 1

// File is the entry of a comparison's folder that holds the Comparison.
const File = "comparison.json"

// A Comparison is every run of a grid, and a row of statistics for each task and combination.
type Comparison struct {
	Format   int      `json:"format"`
	Grid     string   `json:"grid"`               // its file, at the time
	Varied   []string `json:"varied"`             // the keys of the settings that vary, in the grid's order
	Pooled   []string `json:"pooled,omitempty"`   // those of Varied that a row averages over, as it does over seeds
	Baseline Values   `json:"baseline,omitempty"` // by VariantKey and keys of Varied
	Show     []string `json:"show,omitempty"`     // the figures that the grid asks for; see Shown
	Build    string   `json:"build"`              // a digest of the abl that last worked on it
	Runs     []Run    `json:"runs"`
	Rows     []Row    `json:"rows"`
}

// VariantKey stands for the variant, among the keys of varied settings.
const VariantKey = "variant"

// Values has the values of some settings, as text, by key.
type Values map[string]string

// A Pairing is a task with a combination of settings.
type Pairing struct {
	Task    string `json:"task"`
	Variant string `json:"variant,omitempty"`
	Values  Values `json:"values,omitempty"`
}

// A Run is one pairing at one seed.
type Run struct {
	Pairing
	Seed uint64 `json:"seed"`
	// Folder is relative to the comparison's, with forward slashes. Unless the status is OK, it may not exist.
	Folder string `json:"folder"`
	// Symbolic says that the folder is as abl learn --out writes it, rather than abl run.
	Symbolic bool `json:"symbolic,omitempty"`
	Outcome
}

// An Outcome is how a run ended, and what it measured.
type Outcome struct {
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"` // what went wrong; or with OK, what was cut short
	// Figures are named by their place in result.json, as test.reasoning_accuracy is. A list gives its
	// length, and a truth value 0 or 1.
	Figures map[string]float64 `json:"figures,omitempty"`
	Rules   []string           `json:"rules,omitempty"` // that were learned
	Cost
	Steps map[string]Cost `json:"steps,omitempty"`
	Build string          `json:"build,omitempty"` // a digest of the abl that made it
}

// A Cost is wall time, and the most memory that a run's processes held together. A peak of 0 was not measured.
type Cost struct {
	Seconds float64 `json:"seconds"`
	PeakMB  float64 `json:"peak_mb"`
}

// Status is OK, or what went wrong.
type Status string

// The statuses.
const (
	OK          Status = "ok"
	TimedOut    Status = "timed out"
	OutOfMemory Status = "out of memory"
	NoAnswer    Status = "no answer"  // a learner ended without rules for a symbolic task
	Impossible  Status = "impossible" // the task or its settings were refused
	Failed      Status = "failed"
	Pending     Status = "pending" // it has not ended, or not begun
)

var statuses = []Status{OK, TimedOut, OutOfMemory, NoAnswer, Impossible, Failed, Pending}

// A Row sums up the runs of one pairing. Its figures and costs are of those that are OK.
type Row struct {
	Pairing
	Runs       []int               `json:"runs"` // indices into Comparison.Runs
	Counts     Counts              `json:"counts"`
	IsBaseline bool                `json:"is_baseline,omitempty"`
	Figures    map[string]Estimate `json:"figures"` // with Seconds and PeakMB among them
	Tests      map[string]Test     `json:"tests,omitempty"`
	Steps      map[string]Cost     `json:"steps,omitempty"` // the mean time and the highest peak
}

// The names of a run's whole cost, among a row's figures.
const (
	Seconds = "seconds"
	PeakMB  = "peak_mb"
)

// An Estimate is the mean of N values.
type Estimate struct {
	N    int     `json:"n"`
	Mean float64 `json:"mean"`
	// Margin is half the width of the 95% interval, by Student's t. One value has none.
	Margin *float64 `json:"margin,omitempty"`
}

// A Test is a paired t-test. Its Estimate is of a row's figure less the baseline's, at the seeds where both are OK.
type Test struct {
	Estimate
	// P is two-sided, and not corrected for the number of tests. It is nil for one pair, and for
	// differences that are all the same but not 0.
	P *float64 `json:"p,omitempty"`
}

// ErrNewer is wrapped by the error for a folder of a later format.
var ErrNewer = errors.New("use a newer abl")

// Read reads the comparison in a folder.
func Read(dir string) (*Comparison, error) {
	path := filepath.Join(dir, File)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, mistake.Errorf("%s holds no comparison: %w", dir, err)
	}
	c := &Comparison{}
	if err = json.Unmarshal(text, c); c.Format > Format { // which is read even if other fields do not fit
		return nil, mistake.Errorf("%s: this version of abl reads comparisons of format %d, not %d; %w", path, Format, c.Format, ErrNewer)
	}
	if err != nil {
		return nil, mistake.Errorf("%s is damaged: %w", path, err)
	}
	if c.Format < 1 {
		return nil, mistake.Errorf("%s is damaged: it states no format", path)
	}
	if slices.ContainsFunc(c.Runs, func(r Run) bool { return !filepath.IsLocal(r.Folder) }) {
		return nil, mistake.Errorf("%s is damaged: a run's folder lies outside %s", path, dir)
	}
	c.Summarise()
	return c, links.RefuseOutward(dir)
}

// Label names a pairing's combination in a few words. It is empty if nothing varies.
func (c *Comparison) Label(p Pairing) string {
	words := strings.Fields(p.Variant)
	for _, key := range c.Varied {
		if value, set := p.Values[key]; set {
			words = append(words, key+"="+value)
		}
	}
	return strings.Join(words, " ")
}

// A Heading is a figure's name, and its title in a table.
type Heading struct{ Name, Title string }

const agrees = "reference.agrees"

var usual = []Heading{
	{"test.perception_accuracy", "Perception"}, {"test.reasoning_accuracy", "Reasoning"}, {"test.rule_accuracy", "Rule accuracy"},
	{agrees, "Right"}, {"accuracy", "Accuracy"}, {"length", "Length"},
}

// Shown lists the figures that a table should show: those that the grid asks for, or else the usual
// ones that some run has. Seconds and PeakMB go with them in any case.
func (c *Comparison) Shown() (shown []Heading) {
	for _, name := range c.Show {
		shown = append(shown, Heading{name, name})
		if i := slices.IndexFunc(usual, func(h Heading) bool { return h.Name == name }); i >= 0 {
			shown[len(shown)-1] = usual[i]
		}
	}
	if len(shown) > 0 {
		return shown
	}
	return slices.DeleteFunc(slices.Clone(usual), func(h Heading) bool { return !c.Has(h.Name) })
}

// OfOtherBuilds counts the runs that were made by another build of abl than the present one.
func (c *Comparison) OfOtherBuilds() (count int) {
	for _, run := range c.Runs {
		if run.Build != "" && run.Build != c.Build {
			count++
		}
	}
	return count
}

// Has reports whether some row has a figure.
func (c *Comparison) Has(figure string) bool {
	return slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Figures[figure].N > 0 })
}
