// Package check finds what is wrong or suspicious in a task, without training.
package check

import (
	"fmt"
	"strings"

	"example.com/abl/host/shortcut"
	"example.com/abl/host/task"
	"example.com/abl/sdk/mistake"
)

// targetsShown caps the targets in the plain text of a report.
const targetsShown = 20

// A Report has the errors that stop a run, the warnings that do not, and some counts.
type Report struct {
	Errors     []task.Finding    `json:"errors"`
	Warnings   []task.Finding    `json:"warnings"`
	Definition *task.Definition  `json:"definition,omitempty"`
	Shortcuts  *shortcut.Finding `json:"shortcuts,omitempty"`
	Counts     *Counts           `json:"counts,omitempty"` // nil when the task could not be read
}

// Counts describes a task's data.
type Counts struct {
	Train    int           `json:"train_rows"`
	Test     int           `json:"test_rows"`
	Labelled int           `json:"labelled_items"`
	Targets  []TargetCount `json:"targets"` // among the training rows, commonest first
	Empty    int           `json:"empty_cells"`
	// Unexplained counts the training rows that no labelling explains. It is nil if errors,
	// or slow reasoning, kept that from being asked.
	Unexplained *int `json:"unexplained_rows,omitempty"`
}

// A TargetCount says how many rows observe the same thing.
type TargetCount struct {
	Target string `json:"target"`
	Rows   int    `json:"rows"`
}

// Failed returns the report of a task that could not be read.
func Failed(err error) *Report {
	return &Report{Errors: task.FindingsOf(err), Warnings: []task.Finding{}}
}

// Err returns the errors as one mistake, or nil if there are none.
func (r *Report) Err() error {
	if len(r.Errors) == 0 {
		return nil
	}
	return mistake.Mark(task.Mistakes(r.Errors))
}

// String prints the counts, a line for each finding, and a summary.
func (r *Report) String() string {
	var lines []string
	if r.Counts != nil {
		lines = r.Counts.lines()
	}
	if r.Definition != nil {
		lines = append(lines, r.Definition.String())
	}
	if r.Shortcuts != nil && !r.Shortcuts.Found() {
		lines = append(lines, "Note: "+r.Shortcuts.Message+".")
	}
	for _, warning := range r.Warnings {
		lines = append(lines, task.Finding{Position: warning.Position, Message: "warning: " + warning.Message}.String())
	}
	for _, fault := range r.Errors {
		lines = append(lines, task.Finding{Position: fault.Position, Message: "error: " + fault.Message}.String())
	}
	return strings.Join(append(lines, r.summary()), "\n") + "\n"
}

func (r *Report) summary() string {
	var parts []string
	if len(r.Errors) > 0 {
		parts = append(parts, quantity(len(r.Errors), "error"))
	}
	if len(r.Warnings) > 0 {
		parts = append(parts, quantity(len(r.Warnings), "warning"))
	}
	if len(parts) == 0 {
		return "Nothing is amiss."
	}
	return strings.Join(parts, ", ") + "."
}

// shortened keeps a target of hundreds of atoms to a line.
func shortened(target string) string {
	if start := fmt.Sprintf("%.100s", target); start != target {
		return start + "..."
	}
	return target
}

func (c *Counts) lines() []string {
	lines := []string{fmt.Sprintf("%s, %s, %s", quantity(c.Train, "training row"), quantity(c.Test, "test row"), quantity(c.Labelled, "labelled item"))}
	rest := 0
	for i, target := range c.Targets {
		if i < targetsShown {
			lines = append(lines, fmt.Sprintf("%8d  %s", target.Rows, shortened(target.Target)))
		} else {
			rest += target.Rows
		}
	}
	if rest > 0 {
		lines = append(lines, fmt.Sprintf("%8d  with %s", rest, quantity(len(c.Targets)-targetsShown, "other target")))
	}
	lines = append(lines, fmt.Sprintf("%8d  empty target cells", c.Empty))
	if c.Unexplained != nil {
		lines = append(lines, fmt.Sprintf("%8d  rows that no labelling explains", *c.Unexplained))
	}
	return lines
}

func quantity(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
