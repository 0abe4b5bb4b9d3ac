package ilp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// Popper 5's defaults, and our own limits.
const (
	popperVariables  = 6
	popperBody       = 10
	mostArguments    = 16
	mostDeclarations = 10_000 // of one kind
)

// popperDeclarations are the predicates of bias.pl that we honour. Singletons are always allowed.
var popperDeclarations = []sdk.Predicate{
	{Name: "head_pred", Arity: 2}, {Name: "body_pred", Arity: 2}, {Name: "type", Arity: 2}, {Name: "direction", Arity: 2},
	{Name: "max_vars", Arity: 1}, {Name: "max_body", Arity: 1}, {Name: "max_clauses", Arity: 1},
	{Name: "enable_recursion"}, {Name: "enable_pi"}, {Name: "non_datalog"}, {Name: "allow_singletons"},
}

// A popperBias is a bias.pl that is being read. It keeps its first error.
type popperBias struct {
	*Task
	rules    []logic.Rule            // those that the declarations follow from
	declared map[string][]logic.Atom // by name
	err      error
}

func (t *Task) readPopperBias(ctx context.Context, source sdk.Source) error {
	t.Bias = bias.New()
	b := popperBias{Task: t, declared: map[string][]logic.Atom{}}
	if err := b.readRules(source); err != nil {
		return err
	}
	err := Worlds(ctx, b.rules, []string{""}, popperDeclarations, func(_ int, world World) {
		for _, predicate := range popperDeclarations {
			for atom := range world.Atoms(predicate) {
				if b.declared[predicate.Name] = append(b.declared[predicate.Name], atom); len(b.declared[predicate.Name]) > mostDeclarations {
					b.fail(atom, "the bias has more than %d such declarations", mostDeclarations)
					return
				}
			}
		}
	})
	if err = cmp.Or(err, b.err); err != nil {
		return err
	}
	if t.Bias.Heads, t.Bias.Bodies = b.modes("head_pred"), b.modes("body_pred"); len(t.Bias.Heads) == 0 && b.err == nil {
		return mistake.Errorf("%s does not say what to learn; add head_pred(NAME,ARITY).", source.Name)
	}
	b.readSettings()
	return b.err
}

// readRules keeps the rules that declarations follow from. The others speak to Popper's generator.
func (b *popperBias) readRules(source sdk.Source) error {
	var program logic.Program
	p := logic.NewParser(source.Name, source.Text)
	for !p.Done() {
		start := *p
		if start.Peek().Text == "#metarule" {
			b.Bias.Read(p)
		} else if p.Statement(&program); start.Peek().Text == ":-" && isBeyondUs(p.Err()) {
			*p, program.Rules = start, program.Rules[:len(program.Rules)-1]
			b.ignore(p.Peek().Pos, "this constraint")
			for !p.Done() && p.Next().Text != "." { //nolint:revive // Next skips the constraint
			}
		}
	}
	if p.Err() != nil {
		return p.Err()
	}
	rules, err := program.Expand()
	needed := analysis.NewGraph(rules).Reachable(popperDeclarations...)
	ignored := map[sdk.Predicate]bool{}
	for _, rule := range rules {
		switch head := analysis.HeadOf(rule); {
		case needed[head]:
			b.rules = append(b.rules, rule)
		case rule.Head == nil:
			b.readConstraint(rule)
		case head.Name == "enable_negation":
			return rule.Pos.Errorf("enable_negation is not supported; define the negated predicates in bk.pl")
		case !ignored[head]:
			ignored[head] = true
			b.ignore(rule.Pos, head.String()+nearestDeclaration(rule))
		}
	}
	return err
}

// isBeyondUs tells a construct that our parser refuses from a typing mistake, which may hide a declaration.
func isBeyondUs(err error) bool { return err != nil && !strings.Contains(err.Error(), "syntax error") }

func nearestDeclaration(rule logic.Rule) string {
	var known []string
	for _, declaration := range popperDeclarations {
		known = append(known, declaration.String())
	}
	if advice := mistake.Suggest(rule.Head.Predicate().String(), known); advice != "" && len(rule.Body) == 0 {
		return " (" + strings.TrimPrefix(advice, "; ") + ")"
	}
	return ""
}

func (b *popperBias) ignore(pos logic.Position, what string) {
	b.note(pos, "%s is ignored, so the search may be wider than Popper's", what)
}

// singleForms are the usual ways to demand exactly one variable of a type.
var singleForms = []string{
	":- clause(C), #count{V : var_type(C,V,%s)} != 1.",
	":- clause(C), #count{V : clause_var(C,V), var_type(C,V,%s)} != 1.",
}

func (b *popperBias) readConstraint(rule logic.Rule) {
	for term := range logic.Subterms(rule.Terms()...) {
		for _, form := range singleForms {
			single, err := logic.ParseRule(fmt.Sprintf(form, term))
			if logic.IsIdentifier(term.String()) && err == nil && single.Canonical() == rule.Canonical() {
				b.Bias.Single = append(b.Bias.Single, term.String())
				return
			}
		}
	}
	b.ignore(rule.Pos, "this constraint")
}

// origin finds the fact that states a declaration, or else a rule that may derive it.
func (b *popperBias) origin(declaration logic.Atom) (pos logic.Position) {
	same := func(x, y logic.Term) bool { return logic.Compare(x, y) == 0 }
	for _, rule := range b.rules {
		switch {
		case rule.Head.Name != declaration.Name:
		case slices.EqualFunc(rule.Head.Args, declaration.Args, same):
			return rule.Pos
		case !logic.IsValue(rule.Head.Term()):
			pos = rule.Pos
		}
	}
	return pos
}

func (b *popperBias) fail(declaration logic.Atom, format string, args ...any) {
	if b.err == nil {
		b.err = b.origin(declaration).Errorf("%s: %s", declaration, fmt.Sprintf(format, args...))
	}
}

func (b *popperBias) number(declaration logic.Atom, least, most int) int {
	n, ok := declaration.Args[len(declaration.Args)-1].(logic.Number)
	if !ok || int(n) < least || int(n) > most {
		b.fail(declaration, "expected a number from %d to %d", least, most)
		return least
	}
	return int(n)
}

func (b *popperBias) modes(kind string) (modes []bias.Mode) {
	for _, declaration := range b.declared[kind] {
		name, arity := declaration.Args[0].String(), b.number(declaration, 0, mostArguments)
		if !logic.IsIdentifier(name) {
			b.fail(declaration, "a predicate's name starts with a lower-case letter, and has no quotes")
		}
		mode := bias.Mode{Pos: b.origin(declaration), Positive: kind == "body_pred"}
		for _, direction := range b.tuple("direction", name, arity) {
			mode.Directions = append(mode.Directions, bias.Direction(direction))
		}
		atom, types := logic.NewAtom(name), b.tuple("type", name, arity)
		for i := range arity {
			var typeName logic.Term = logic.Variable(bias.AnyType)
			if types != nil {
				typeName = logic.Constant(types[i])
			}
			atom.Args = append(atom.Args, logic.Function{Name: "var", Args: []logic.Term{typeName}})
		}
		mode.Formula = atom
		modes = append(modes, mode)
	}
	return modes
}

// tuple returns the types or the directions of a predicate, or nil if it has none.
func (b *popperBias) tuple(kind, name string, arity int) (words []string) {
	var others []logic.Atom
	for _, declaration := range b.declared[kind] {
		if f, _ := declaration.Args[0].(logic.Function); f.Name != name {
			continue
		}
		switch found := b.words(declaration); {
		case len(found) != arity:
			others = append(others, declaration)
		case words != nil && !slices.Equal(words, found):
			b.fail(declaration, "%s already has the %ss (%s); give each use a predicate of its own", name, kind, strings.Join(words, ","))
		default:
			words = found
		}
	}
	if words == nil && arity > 0 && len(others) > 0 {
		b.note(b.origin(others[0]), "%s does not fit %s/%d, which is left without %ss", others[0], name, arity, kind)
	}
	return words
}

func (b *popperBias) words(declaration logic.Atom) (words []string) {
	terms := declaration.Args[1:]
	if tuple, ok := terms[0].(logic.Function); ok && tuple.Name == "" {
		terms = tuple.Args
	}
	for _, term := range terms {
		word := term.String()
		if declaration.Name == "direction" && word != string(bias.In) && word != string(bias.Out) {
			b.fail(declaration, "a direction is in or out")
		} else if !logic.IsIdentifier(word) {
			b.fail(declaration, "a type is a lower-case name")
		}
		words = append(words, word)
	}
	return words
}

func (b *popperBias) setting(name string, otherwise, most int) int {
	declarations := b.declared[name]
	if len(declarations) == 0 {
		return otherwise
	}
	if len(declarations) > 1 {
		b.fail(declarations[1], "the bias also has %s; keep one", declarations[0])
	}
	return b.number(declarations[0], 1, most)
}

func (b *popperBias) readSettings() {
	const most = 1000
	has := func(name string) bool { return len(b.declared[name]) > 0 }
	modes := b.Bias
	modes.MaxVariables, modes.MaxBody = b.setting("max_vars", popperVariables, mostArguments), b.setting("max_body", popperBody, most)
	modes.OpenHeads = has("non_datalog")
	for _, head := range modes.Heads {
		modes.MaxVariables = max(modes.MaxVariables, len(head.Types()))
	}
	recursive := has("enable_recursion") || b.metarulesRecur()
	if recursive {
		b.allowRecursion()
	}
	clauses := b.setting("max_clauses", 0, most)
	if recursive || has("enable_pi") {
		modes.MaxClauses = clauses
	} else if clauses > 0 {
		b.note(b.origin(b.declared["max_clauses"][0]), "max_clauses is ignored without enable_recursion or enable_pi, as in Popper")
	}
	if has("enable_pi") {
		modes.Invented = max(clauses-1, 1)
	}
}
