package horn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/mistake"
)

// writeBackground gives the solver only facts where it can. Then no code of the task's runs, and
// left recursion cannot loop.
func (t *Task) writeBackground(ctx context.Context, system string, req *sdk.InduceRequest) error {
	rules, err := ilp.Rules(req.Knowledge, t.Bias)
	switch {
	case err == nil:
		return t.writeFacts(ctx, system, rules)
	case !errors.Is(err, prolog.ErrNeedsProlog):
		return err
	case !req.Symbolic.Trusted:
		return mistake.Errorf("%w; %s would run the background outside any sandbox, so add --trust if you trust it", err, system)
	}
	t.writeProgram(req.Knowledge.Sources)
	return nil
}

func (t *Task) writeFacts(ctx context.Context, system string, rules []logic.Rule) error {
	isLearned := func(atom logic.Atom) bool { return atom.Predicate() == t.Head.Predicate() }
	for _, rule := range rules {
		if rule.Head != nil && isLearned(*rule.Head) || slices.ContainsFunc(rule.BodyAtoms(), isLearned) {
			return rule.Pos.Errorf("%s cannot learn %s, which the background defines or uses", system, t.Head.Predicate())
		}
	}
	var wanted []sdk.Predicate
	for _, body := range t.Bodies {
		wanted = append(wanted, body.Predicate())
	}
	return ilp.Worlds(ctx, rules, []string{""}, wanted, func(_ int, world ilp.World) {
		var text strings.Builder
		var useful []Relation
		for _, body := range t.Bodies {
			before := text.Len()
			for fact := range world.Atoms(body.Predicate()) {
				fmt.Fprintf(&text, "%s.\n", t.atom(body.Name, fact.Args))
				body.Repeats = body.Repeats || !body.Mode.AntiReflexive && hasRepeat(fact.Args)
			}
			if text.Len() > before {
				useful = append(useful, body)
			}
		}
		t.Bodies, t.Background = useful, text.String()
	})
}

func hasRepeat(args []logic.Term) bool {
	for i, arg := range args {
		if slices.ContainsFunc(args[:i], func(other logic.Term) bool { return logic.Compare(arg, other) == 0 }) {
			return true
		}
	}
	return false
}

// writeProgram passes trusted sources on as they are, so terms keep their structure.
func (t *Task) writeProgram(sources []sdk.Source) {
	t.constants = nil
	var text strings.Builder
	for _, source := range sources {
		fmt.Fprintln(&text, source.Text)
	}
	for _, body := range t.Bodies {
		args := Variables(len(body.Types))
		fmt.Fprintf(&text, "%s :- %s.\n", t.atom(body.Name, args), t.atom(body.Predicate().Name, args))
	}
	t.Background = text.String()
}

// Variables returns V0, V1, ...
func Variables(count int) []logic.Term {
	variables := make([]logic.Term, count)
	for i := range variables {
		variables[i] = logic.Variable("V" + strconv.Itoa(i))
	}
	return variables
}

func (t *Task) atom(name string, args []logic.Term) string {
	atom := logic.NewAtom(name, slices.Clone(args)...)
	for i, arg := range args {
		atom.Args[i] = t.Constant(arg)
	}
	return prolog.FormatAtom(atom)
}

// constants renames the terms that Prolog and clingo would not both read as plain data.
// Popper gives the background to both.
type constants struct {
	names map[string]logic.Term // by the text of the user's term
	terms []logic.Term
}

const constantPrefix = "abl_"

// Constant is the term that the solver sees for one of the user's.
func (t *Task) Constant(term logic.Term) logic.Term {
	c := t.constants
	if c == nil || isPlain(term) {
		return term
	}
	text := term.String()
	if c.names[text] == nil {
		if c.names == nil {
			c.names = map[string]logic.Term{}
		}
		c.names[text], c.terms = logic.Constant(constantPrefix+strconv.Itoa(len(c.terms))), append(c.terms, term)
	}
	return c.names[text]
}

func isPlain(term logic.Term) bool {
	switch term := term.(type) {
	case logic.Number:
		return true
	case logic.Function:
		name := term.Name
		return len(term.Args) == 0 && name != "" && name == prolog.FormatTerm(term) && logic.IsIdentifier(name) && !strings.HasPrefix(name, constantPrefix)
	}
	return false
}

// original undoes Constant.
func (c *constants) original(term logic.Term) logic.Term {
	if f, ok := term.(logic.Function); ok && c != nil {
		digits, renamed := strings.CutPrefix(f.Name, constantPrefix)
		if i, err := strconv.Atoi(digits); renamed && err == nil && i >= 0 && i < len(c.terms) {
			return c.terms[i]
		}
	}
	return term
}
