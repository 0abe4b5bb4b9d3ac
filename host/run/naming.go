package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/abl/host/rename"
	"example.com/abl/host/task"
	"example.com/abl/host/witness"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// A Naming asks to name a class that a run found, or a target that only its learned rules derive.
type Naming struct {
	Run          string
	Symbol, Name string // as a table writes them
	// Force gives a class the name even if the program then answers differently, with a warning.
	Force bool
}

// Rename makes a naming throughout the run folder.
func (h Host) Rename(ctx context.Context, naming *Naming) error {
	return folder(naming.Run).whileClaimed(func() error { return h.rename(ctx, naming) })
}

func (h *Host) rename(ctx context.Context, naming *Naming) error {
	f, err := h.Open(naming.Run)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.folder.refuseIncomplete(f.last); err != nil {
		return err
	}
	if naming.isLastOf(f.last.Renamings) {
		return nil
	}
	renaming, err := f.plan(naming)
	if err != nil {
		return err
	}
	if err := f.guardAnswers(ctx, renaming, naming.Force); err != nil {
		return err
	}
	return f.folder.rename(f.last, renaming)
}

// isLastOf reports whether the naming has just been made, as when it is repeated after a kill.
func (n *Naming) isLastOf(made []rename.Renaming) bool {
	return len(made) > 0 && task.ClassName(made[len(made)-1].Old) == n.Symbol && task.ClassName(made[len(made)-1].New) == n.Name
}

// plan finds what the symbol stands for, and refuses a name that is taken.
func (f *Finished) plan(naming *Naming) (rename.Renaming, error) {
	if f.State.Knowledge.Opaque() {
		return rename.Renaming{}, mistake.Errorf("only a program that the default reasoner can read can be renamed")
	}
	program, err := logic.ParseSources(f.State.Knowledge.Sources...)
	if err != nil {
		return rename.Renaming{}, err
	}
	if naming.Name == "" || naming.Name != strings.TrimSpace(naming.Name) {
		return rename.Renaming{}, mistake.Errorf("a name cannot be empty, or start or end with a space")
	}
	var symbols []string
	for _, concept := range f.State.Knowledge.Concepts {
		for _, class := range f.last.Legacy.Classes[concept.Name] {
			if symbols = append(symbols, task.ClassName(class)); task.ClassName(class) == naming.Symbol {
				r := rename.Renaming{Old: class, New: logic.TermOfName(naming.Name).String()}
				return r, f.refuseClassName(r, concept, rename.UsesIn(program))
			}
		}
	}
	for _, target := range f.State.Knowledge.Targets {
		name := strings.TrimPrefix(target.Name, "-")
		if !f.last.Legacy.Defines(program, target) {
			continue
		}
		if symbols = append(symbols, name); name == naming.Symbol || target.String() == naming.Symbol {
			r := rename.Renaming{Old: name, New: naming.Name, Target: true, Arity: target.Arity}
			return r, f.refuseTargetName(r, rename.UsesIn(program))
		}
	}
	if len(symbols) == 0 {
		return rename.Renaming{}, mistake.Errorf("%s found no class and defined no target, so it has nothing to rename", f.folder)
	}
	return rename.Renaming{}, mistake.Errorf("%s is not a class that %s found, nor a target that it defined; those are %s", naming.Symbol, f.folder, strings.Join(symbols, ", "))
}

func isInteger(term string) bool {
	_, is := logic.TermOfName(term).(logic.Number)
	return is
}

// refuseClassName lets an integer be in the program already, since any program may count.
func (f *Finished) refuseClassName(r rename.Renaming, concept sdk.Concept, uses rename.Uses) error {
	alike := func(class string) bool {
		return class != r.Old && strings.EqualFold(task.ClassName(class), task.ClassName(r.New))
	}
	lists := func(other sdk.Concept) bool { return slices.Contains(other.Classes, r.New) }
	inUse := uses.Terms[r.New] || slices.ContainsFunc(f.State.Knowledge.Concepts, lists) || slices.Contains(f.manifest.Layout.Slots, r.New)
	switch {
	case isInteger(r.Old):
		return mistake.Errorf("the class %s cannot be renamed again, since nothing tells it from the number %[1]s in the program", r.Old)
	case task.IsFoundClass(r.New):
		return mistake.Errorf("names such as %s are kept for classes that have none yet; choose another", r.New)
	case slices.ContainsFunc(concept.Classes, alike):
		return mistake.Errorf("%s already has the class %s; choose another name", concept.Name, concept.Classes[slices.IndexFunc(concept.Classes, alike)])
	case inUse && !isInteger(r.New):
		return mistake.Errorf("the program already uses %s; choose another name", r.New)
	}
	return nil
}

func (f *Finished) refuseTargetName(r rename.Renaming, uses rename.Uses) error {
	knowledge := &f.State.Knowledge
	taken := slices.Concat(slices.Collect(maps.Keys(uses.Predicates)), knowledge.Targets, []sdk.Predicate{task.ItemPredicate, task.ClassPredicate})
	for _, concept := range knowledge.Concepts {
		taken = append(taken, task.ConceptPredicate(concept))
	}
	switch {
	case !logic.IsIdentifier(r.New):
		return mistake.Errorf("a target is a predicate, so its name must be a lower-case identifier, which %q is not", r.New)
	case slices.ContainsFunc(taken, func(p sdk.Predicate) bool { return strings.TrimPrefix(p.Name, "-") == r.New }):
		return mistake.Errorf("the program already has a predicate %s; choose another name", r.New)
	}
	return nil
}

// guardAnswers exists because a class's name decides its place in comparisons, and whether arithmetic has a value.
func (f *Finished) guardAnswers(ctx context.Context, r rename.Renaming, force bool) error {
	if r.Target {
		return nil
	}
	found, err := f.changedAnswer(ctx, r)
	var harm string
	switch {
	case errors.Is(err, witness.ErrUndecided):
		harm = fmt.Sprintf("the name %s may change the program's answers: %v", r.New, err)
	case err != nil || found == nil:
		return err
	default:
		input := strings.Join(slices.Concat(found.Atoms(f.State.Knowledge.Concepts), strings.Fields(found.Shape.Context)), " ")
		harm = fmt.Sprintf("the name %s changes the program's answer for %s, since rules compare, compute with or mention it", r.New, input)
	}
	if !force {
		return mistake.Errorf("%s; choose another name, or pass --force if that is meant", harm)
	}
	f.host.log().Warn(harm + "; the figures in " + resultFile + " are from before")
	return nil
}

func (f *Finished) changedAnswer(ctx context.Context, r rename.Renaming) (*sdk.Case, error) {
	renamed, err := r.Knowledge(f.State.Knowledge)
	if err != nil {
		return nil, err
	}
	shapes := []*sdk.Shape{f.manifest.Layout.Shape()}
	switch problem, err := f.Problem(ctx); {
	case mistake.Is(err):
		f.host.log().Warn(fmt.Sprintf("%v, so the name is checked only on examples that fill every slot and have no context", err))
	case err != nil:
		return nil, err
	default:
		shapes = task.DistinctShapes(problem.Train)
	}
	learned, err := f.Model(ctx, nil)
	if err != nil {
		return nil, err
	}
	rival := witness.Rival{Sources: renamed.Sources, Classes: map[string]string{r.Old: r.New}}
	return witness.Differ(ctx, learned.Abduction, learned.Knowledge, rival, shapes)
}
