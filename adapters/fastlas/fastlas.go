// Package fastlas learns rules with the user's installation of FastLAS (Law, Russo, Bertino, Broda
// and Lobo, AAAI 2020), version 2.
package fastlas

import (
	"cmp"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/internal/las"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/process"
)

// System describes FastLAS.
var System = las.System{
	Tool: process.Tool{
		Name: "FastLAS", Option: "path", Variable: "ABL_FASTLAS", Files: []string{"FastLAS", "fastlas"},
		Advice: "get version 2 from github.com/spike-imperial/FastLAS, and set ABL_FASTLAS to it",
	},
	Needs:  "a clingo with Lua on PATH, such as that of Debian's package gringo",
	Render: render,
}

// New returns the adapter.
func New(log hclog.Logger) sdk.Inducer { return las.NewInducer(log, System) }

func render(task *las.Task) (*process.Command, error) {
	if len(task.Bias.Listed) > 0 {
		return nil, task.Refuse(task.Bias.Listed[0].Rule.Pos, "a listed rule (N ~ rule)")
	}
	if err := cmp.Or(checkRecursion(task), checkComparisons(task)); err != nil {
		return nil, err
	}
	w := &las.Writer{Task: task, Operators: []logic.Operator{logic.Modulo, logic.Power, logic.Absolute}}
	writeBias(w)
	text, err := w.Finish()
	// With more threads, which of two equal answers it gives depends on timing.
	args := []string{"--nopl", "--threads", "1", "task.las"}
	if isObserved(task) {
		args[0] = "--opl"
	}
	if !task.Bias.TypeAtoms {
		args = append(args, "--force-safety")
	}
	return &process.Command{Args: args, Files: map[string]string{"task.las": text}, Strays: "/tmp/fast_las_%d_"}, err
}

// isObserved reports whether the quick mode will do. On any other task it gives wrong answers, silently.
func isObserved(task *las.Task) bool {
	heads := task.Bias.Defines()
	isLearned := func(atom logic.Atom) bool { return slices.Contains(heads, atom.Predicate()) }
	isOther := func(atom logic.Atom) bool { return !isLearned(atom) }
	return !slices.ContainsFunc(task.Examples, func(e las.Example) bool {
		return e.Negative || slices.ContainsFunc(slices.Concat(e.Inclusions, e.Exclusions), isOther)
	}) && !slices.ContainsFunc(task.Rules(), func(rule logic.Rule) bool {
		return rule.Head == nil || isLearned(*rule.Head) || slices.ContainsFunc(rule.BodyAtoms(), isLearned)
	})
}

// checkComparisons refuses the modes that FastLAS accepts and then never uses.
func checkComparisons(task *las.Task) error {
	isOther := func(side logic.Term) bool {
		f, _ := side.(logic.Function)
		return f.Name != "var"
	}
	for _, mode := range task.Bias.Bodies {
		if c, ok := mode.Formula.(logic.Comparison); ok && (isOther(c.Left) || isOther(c.Right)) {
			return task.Refuse(mode.Pos, "a comparison of anything but two variables")
		}
	}
	return nil
}

// checkRecursion refuses recursion through what is learned, on which FastLAS does not finish.
func checkRecursion(task *las.Task) error {
	rules := slices.DeleteFunc(task.Rules(), func(rule logic.Rule) bool { return len(rule.Body) == 0 })
	graph := analysis.NewGraph(rules)
	reaches := func(atom logic.Atom, predicates ...sdk.Predicate) bool {
		reached := graph.Reachable(atom.Predicate())
		return slices.ContainsFunc(predicates, func(p sdk.Predicate) bool { return reached[p] })
	}
	heads := task.Bias.Defines()
	for _, mode := range task.Bias.Bodies {
		if atom, ok := mode.Formula.(logic.Atom); ok && reaches(atom, heads...) {
			return task.Refuse(mode.Pos, "a body mode that depends on what is learned")
		}
	}
	for _, rule := range rules {
		for _, atom := range rule.BodyAtoms() {
			if reaches(atom, analysis.HeadOf(rule)) && reaches(atom, heads...) {
				return task.Refuse(rule.Pos, "a recursive rule that depends on what is learned")
			}
		}
	}
	return nil
}
