package ilp

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/mistake"
)

// readPopper reads a folder with bk.pl, exs.pl and bias.pl.
func readPopper(ctx context.Context, folder string) (*Task, error) {
	var sources []sdk.Source
	for _, name := range []string{"bk.pl", "exs.pl", "bias.pl"} {
		source, err := readSource(filepath.Join(folder, name))
		if err != nil {
			return nil, mistake.Errorf("%w; a Popper folder holds bk.pl, exs.pl and bias.pl", err)
		}
		sources = append(sources, source)
	}
	return ParsePopper(ctx, sources[0], sources[1], sources[2])
}

// ParsePopper reads the files of a Popper folder, but for the background, which Rules checks.
// Nothing in them says whether examples may be wrong, so each weighs 1 and PreferExact is set.
func ParsePopper(ctx context.Context, background, examples, declarations sdk.Source) (*Task, error) {
	t := &Task{
		Format: "Popper", Knowledge: sdk.Knowledge{Dialect: sdk.Prolog, Sources: []sdk.Source{background}},
		Symbolic: sdk.SymbolicTask{PreferExact: true}, biasFile: declarations.Name, exampleFile: examples.Name,
	}
	if err := t.readPopperBias(ctx, declarations); err != nil {
		return nil, err
	}
	if err := t.readPopperExamples(examples); err != nil {
		return nil, err
	}
	return t, nil
}

// A popperExamples is an exs.pl that is being read.
type popperExamples struct {
	*Task
	atoms []string        // which the examples share, to save an allocation for each
	known []sdk.Predicate // that an example may be about
}

func (t *Task) readPopperExamples(source sdk.Source) error {
	expected := strings.Count(source.Text, ").")
	t.Symbolic.Examples, t.lines = make([]sdk.CrispExample, 0, expected), make([]int, 0, expected)
	e := popperExamples{Task: t, atoms: make([]string, 0, expected), known: t.Bias.Defines()}
	lines, rest := e.readPlain(source.Text)
	if err := e.readAny(sdk.Source{Name: source.Name, Text: strings.Repeat("\n", lines) + rest}); err != nil {
		return err
	}
	if !slices.ContainsFunc(t.Symbolic.Examples, func(e sdk.CrispExample) bool { return len(e.Inclusions) > 0 }) {
		return mistake.Errorf("%s has no positive example; write them as pos(f(a)).", source.Name)
	}
	return nil
}

func (e *popperExamples) add(line int, atom string, positive bool) {
	e.atoms = append(e.atoms, atom)
	example := sdk.CrispExample{Weight: 1, Exclusions: slices.Clip(e.atoms[len(e.atoms)-1:])}
	if positive {
		example.Inclusions, example.Exclusions = example.Exclusions, nil
	}
	e.addExample(line, example)
}

// readPlain reads lines for as long as they need no parser, which is ten times quicker.
func (e *popperExamples) readPlain(text string) (lines int, rest string) {
	var args []string
	for ; text != ""; lines, text = lines+1, rest {
		var line string
		line, rest, _ = strings.Cut(text, "\n")
		if line = strings.TrimSpace(line); line == "" || line[0] == '%' {
			continue
		}
		sign, inner, _ := strings.Cut(line, "(")
		atom, closed := strings.CutSuffix(strings.ReplaceAll(inner, ", ", ","), ").")
		name, split, plain := prolog.SplitPlain(atom, args[:0])
		if args = split; sign != "pos" && sign != "neg" || !closed || !plain || !slices.Contains(e.known, sdk.Predicate{Name: name, Arity: len(args)}) {
			break
		}
		e.add(lines+1, atom, sign == "pos")
	}
	return lines, text
}

func (e *popperExamples) readAny(source sdk.Source) error {
	for clause, err := range prolog.Clauses(source) {
		if err != nil {
			return err
		}
		if clause.Head == nil && !slices.ContainsFunc(clause.Body, func(goal logic.Term) bool { return !prolog.IsDeclaration(goal) }) {
			continue
		}
		atom, positive, err := exampleOf(clause)
		if err != nil {
			return err
		}
		if !slices.Contains(e.known, atom.Predicate()) {
			if e.known = append(e.known, atom.Predicate()); !e.backgroundDefines(atom.Predicate()) {
				return clause.Pos.Errorf("the example is about %s, but the bias has head_pred for %v", atom.Predicate(), e.Bias.Defines())
			}
		}
		e.add(clause.Pos.Line, prolog.FormatAtom(atom), positive)
	}
	return nil
}

func exampleOf(clause prolog.Clause) (atom logic.Atom, positive bool, err error) {
	head, _ := clause.Head.(logic.Function)
	if head.Name != "pos" && head.Name != "neg" || len(head.Args) != 1 || len(clause.Body) > 0 {
		return atom, false, clause.Pos.Errorf("expected a fact pos(...) or neg(...); list examples one by one, and put the rest in bk.pl")
	}
	atom, callable := prolog.AtomOf(head.Args[0])
	if !callable || !logic.IsValue(head.Args[0]) {
		return atom, false, clause.Pos.Errorf("an example is an atom without variables, not %.60s; quote a name that starts with a capital",
			prolog.FormatTerm(head.Args[0]))
	}
	return atom, head.Name == "pos", nil
}

// backgroundDefines leaves any error in the background for Rules to report.
func (t *Task) backgroundDefines(predicate sdk.Predicate) bool {
	for clause, err := range prolog.Clauses(t.Knowledge.Sources[0]) {
		if err != nil || clause.Defines() == predicate {
			return true
		}
	}
	return false
}
