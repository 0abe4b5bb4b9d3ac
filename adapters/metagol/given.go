package metagol

import (
	"fmt"
	"slices"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/prolog"
)

// A translation turns one of the user's metarules into Metagol's, with variables of our own naming.
type translation struct {
	metarule
	task  *horn.Task
	names []string
}

func fromGiven(task *horn.Task, rule logic.Rule) (metarule, error) {
	t := &translation{task: task}
	head, err := t.predicate(*rule.Head, rule.Pos)
	if err != nil {
		return metarule{}, err
	}
	t.head = list(head, t.arguments(*rule.Head)...)
	for _, sign := range []logic.Sign{logic.Positive, logic.Not} { // a negation needs its arguments bound
		for _, literal := range rule.Body {
			if literal.Sign != sign {
				continue
			}
			if err := t.add(literal); err != nil {
				return metarule{}, err
			}
		}
	}
	return t.metarule, nil
}

func (t *translation) add(literal logic.Literal) error {
	atom := literal.Formula.(logic.Atom)
	predicate, err := t.predicate(atom, literal.Pos)
	if err != nil {
		return err
	}
	t.predicates = append(t.predicates, predicate)
	if literal.Sign == logic.Positive {
		t.body = append(t.body, list(predicate, t.arguments(atom)...))
		return nil
	}
	if !bias.IsOpen(atom.Name) && predicate == t.task.Head.Name {
		return literal.Pos.Errorf("Metagol cannot negate %s, which it learns", atom.Predicate())
	}
	t.require("body_pred(%s/%d)", predicate, len(atom.Args))
	t.body = append(t.body, list(negation, append([]string{predicate}, t.arguments(atom)...)...))
	return nil
}

func (t *translation) predicate(atom logic.Atom, pos logic.Position) (string, error) {
	if bias.IsOpen(atom.Name) {
		return t.choose(t.variable("P", atom.Name)), nil
	}
	for _, relation := range append(slices.Clip(t.task.Bodies), t.task.Head) {
		if relation.Predicate() == atom.Predicate() {
			return relation.Name, nil
		}
	}
	return "", pos.Errorf("the metarule names %s, which has no mode or holds of nothing", atom.Predicate())
}

func (t *translation) arguments(atom logic.Atom) (args []string) {
	for _, arg := range atom.Args {
		if name, open := bias.OpenConstant(arg); open {
			args = append(args, t.choose(t.variable("K", string(name))))
		} else if name, isVariable := arg.(logic.Variable); isVariable {
			args = append(args, t.variable("V", string(name)))
		} else {
			args = append(args, prolog.FormatTerm(t.task.Constant(arg)))
		}
	}
	return args
}

func (t *translation) variable(kind, name string) string {
	if name == string(logic.Anonymous) {
		return name
	}
	if !slices.Contains(t.names, name) {
		t.names = append(t.names, name)
	}
	return fmt.Sprint(kind, slices.Index(t.names, name))
}
