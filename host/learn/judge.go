package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/swipl"
)

// A judge scores hypotheses on a task.
type judge struct {
	*ilp.Task
	background  []logic.Rule
	needsProlog error // why there are no such rules
	engine      *swipl.Engine

	observed []sdk.Predicate // those of the examples' atoms
	contexts []string
	members  [][]int // the examples of each context
	empty    *score  // of no rules at all
}

// A score is how a hypothesis fares.
type score struct {
	rules []logic.Rule // as they were run
	texts []string
	// The uncovered examples: those for which too little is derived, and the others.
	missed, wrong []int
	undecided     int // atoms on which Prolog passed its limits, and which count as not derived
	length        int
	penalty       int // the weights of the uncovered examples
	broken        int // how many of them are hard
}

func (s *score) uncovered() int { return len(s.missed) + len(s.wrong) }

func (j *judge) prepare(ctx context.Context) (err error) {
	if j.background, err = ilp.Rules(&j.Knowledge, j.Bias); errors.Is(err, prolog.ErrNeedsProlog) {
		j.needsProlog = err
	} else if err != nil {
		return err
	}
	for _, rule := range j.background {
		if rule.Head != nil && j.Bias.Invents(rule.Head.Predicate()) {
			return rule.Pos.Errorf("%s is a name that the learner may invent; rename it", rule.Head.Name)
		}
	}
	j.contexts, j.members = ilp.Contexts(j.Symbolic.Examples)
	if err := j.findObserved(); err != nil {
		return err
	}
	j.empty, err = j.score(ctx, nil)
	return err
}

func (j *judge) close() {
	if j.engine != nil {
		j.engine.Close()
	}
}

// atoms yields every inclusion and exclusion.
func (j *judge) atoms(yield func(string) bool) {
	for i := range j.Symbolic.Examples {
		for _, atoms := range [...][]string{j.Symbolic.Examples[i].Inclusions, j.Symbolic.Examples[i].Exclusions} {
			for _, atom := range atoms {
				if !yield(atom) {
					return
				}
			}
		}
	}
}

func (j *judge) findObserved() error {
	var room [16]string
	for text := range j.atoms {
		name, args, plain := prolog.SplitPlain(text, room[:0])
		predicate := sdk.Predicate{Name: name, Arity: len(args)}
		if !plain {
			atom, err := ilp.ParseAtom(j.Knowledge.Dialect, text)
			if err != nil {
				return err
			}
			predicate = atom.Predicate()
		}
		if !slices.Contains(j.observed, predicate) {
			j.observed = append(j.observed, predicate)
		}
	}
	return nil
}

// score runs Prolog clauses in the order in which they will be printed.
func (j *judge) score(ctx context.Context, rules []logic.Rule) (*score, error) {
	s := &score{rules: rules, texts: []string{}}
	if j.Knowledge.Dialect == sdk.Prolog {
		s.rules = runnable(rules, j.Bias, j.needsProlog == nil)
	}
	for _, rule := range s.rules {
		text, err := ilp.FormatRule(j.Knowledge.Dialect, rule)
		if err != nil {
			return nil, err
		}
		s.texts, s.length = append(s.texts, text), s.length+j.Bias.Length(rule)
	}
	if j.needsProlog != nil {
		return s, j.prove(ctx, s, j.needsProlog)
	}
	err := j.derive(ctx, s)
	if err != nil && ctx.Err() == nil && j.Knowledge.Dialect == sdk.Prolog {
		// Prolog can run what the grounder cannot, such as a variable that only the caller binds.
		err = j.prove(ctx, s, err)
	}
	return s, err
}

func (j *judge) derive(ctx context.Context, s *score) error {
	rules, err := j.program(s.rules)
	if err != nil {
		return err
	}
	done := 0
	err = ilp.Worlds(ctx, rules, j.contexts, j.observed, func(context int, world ilp.World) {
		done++
		derived := map[string]bool{}
		for _, predicate := range j.observed {
			for atom := range world.Atoms(predicate) {
				derived[ilp.FormatAtom(j.Knowledge.Dialect, atom)] = true
			}
		}
		for _, i := range j.members[context] {
			j.mark(s, i, derived, world.Violated())
		}
	})
	if err != nil && j.contexts[done] != "" {
		return fmt.Errorf("%w (in the example at %s)", err, j.Describe(j.members[done][0]))
	}
	slices.Sort(s.missed)
	slices.Sort(s.wrong)
	return err
}

func (j *judge) prove(ctx context.Context, s *score, because error) (err error) {
	if j.engine == nil {
		if j.engine, err = swipl.Start(ctx, j.Knowledge.Sources, j.Symbolic.Trusted); err != nil {
			j.engine = nil
			return fmt.Errorf("%w, but %w", because, err)
		}
	}
	goals := slices.Collect(j.atoms)
	verdicts, err := j.engine.Prove(j.Bias.Defines(), s.texts, goals)
	derived := map[string]bool{}
	for i, verdict := range verdicts {
		if derived[goals[i]] = verdict == swipl.Proved; verdict == swipl.Undecided {
			s.undecided++
		}
	}
	for i := range j.Symbolic.Examples {
		j.mark(s, i, derived, false)
	}
	return err
}

func (j *judge) mark(s *score, i int, derived map[string]bool, violated bool) {
	e := &j.Symbolic.Examples[i]
	short := slices.ContainsFunc(e.Inclusions, func(atom string) bool { return !derived[atom] })
	excess := violated || slices.ContainsFunc(e.Exclusions, func(atom string) bool { return derived[atom] })
	switch matches := !short && !excess; {
	case matches != e.Negative:
		return
	case short && !excess:
		s.missed = append(s.missed, i)
	default:
		s.wrong = append(s.wrong, i)
	}
	if s.penalty += e.Weight; e.Hard() {
		s.broken++
	}
}

// solves reports whether a hypothesis is an answer at all.
func (j *judge) solves(s *score) bool {
	return s.broken == 0 && (j.Bias.MaxPenalty == 0 || s.length+s.penalty <= j.Bias.MaxPenalty)
}

// compare puts the better of two hypotheses first.
func (j *judge) compare(a, b *score) int {
	if j.Symbolic.PreferExact {
		return cmp.Or(cmp.Compare(a.penalty, b.penalty), cmp.Compare(a.length, b.length))
	}
	return cmp.Or(cmp.Compare(a.broken, b.broken), cmp.Compare(a.length+a.penalty, b.length+b.penalty))
}
