package las

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/abl/sdk/logic"
)

// ownVariable starts the names of the variables that we make up.
const ownVariable = "Abl"

// What both systems read as a name, and as a variable.
var (
	plainName     = regexp.MustCompile(`^[a-z]\w*$`)
	plainVariable = regexp.MustCompile(`^[A-Z]\w*$`)
)

// A Writer prints a task in the part of clingo's language that a system reads. It keeps its first refusal.
type Writer struct {
	*Task
	// Operators are those that the system reads, beside + - * and /.
	Operators []logic.Operator

	text strings.Builder
	err  error
}

// Linef adds a line.
func (w *Writer) Linef(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

// Fail records an error, unless there is one already.
func (w *Writer) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Finish adds the background and the examples, and returns the whole task.
func (w *Writer) Finish() (string, error) {
	for _, rule := range w.Background {
		w.Linef("%s", w.Rule(rule))
	}
	for i, e := range w.Examples {
		kind, weight := "pos", ""
		if e.Negative {
			kind = "neg"
		}
		if e.Weight > 0 {
			weight = fmt.Sprint("@", e.Weight)
		}
		var context []string
		for _, rule := range e.Context {
			context = append(context, w.Rule(rule))
		}
		w.Linef("#%s(e%d%s, {%s}, {%s}, {%s}).", kind, i+1, weight, w.atoms(e.Inclusions), w.atoms(e.Exclusions), strings.Join(context, " "))
	}
	return w.text.String(), w.err
}

func (w *Writer) atoms(atoms []logic.Atom) string {
	var texts []string
	for _, atom := range atoms {
		texts = append(texts, w.Literal(logic.Literal{Formula: atom}))
	}
	return strings.Join(texts, ", ")
}

// Rule prints a rule, and renames any variable that these systems would not read as one.
func (w *Writer) Rule(rule logic.Rule) string {
	names := logic.Substitution{}
	for i, variable := range rule.Variables() {
		if !plainVariable.MatchString(string(variable)) || strings.HasPrefix(string(variable), ownVariable) {
			names[variable] = logic.Variable(fmt.Sprint(ownVariable, i))
		}
	}
	rule = rule.MapTerms(names.Replace)
	var head string
	if rule.Head != nil {
		head = w.Literal(logic.Literal{Pos: rule.Pos, Formula: *rule.Head})
	}
	if len(rule.Body) == 0 {
		return head + "."
	}
	var body []string
	for i, literal := range rule.Body {
		body = append(body, w.Literal(nameAnonymous(literal, i)))
	}
	return strings.TrimSpace(head + " :- " + strings.Join(body, ", ") + ".")
}

// nameAnonymous names each _ of the nth literal, unless that is negated.
func nameAnonymous(literal logic.Literal, n int) logic.Literal {
	count := 0
	return literal.MapTerms(func(term logic.Term) logic.Term {
		if variable, ok := term.(logic.Variable); ok && variable == logic.Anonymous && literal.Sign == logic.Positive {
			count++
			return logic.Variable(fmt.Sprintf("%s%d_%d", ownVariable, n, count))
		}
		return term
	})
}

// Literal prints an atom or a comparison.
func (w *Writer) Literal(literal logic.Literal) string {
	if literal.Sign == logic.NotNot {
		return w.refuse(literal.Pos, "double negation")
	}
	switch f := literal.Formula.(type) {
	case logic.Atom:
		if f.Negative {
			return w.refuse(literal.Pos, "classical negation")
		}
		text := w.Term(literal.Pos, logic.Function{Name: f.Name, Args: f.Args})
		if literal.Sign == logic.Not {
			return "not " + text
		}
		return text
	case logic.Comparison:
		if literal.Sign == logic.Not {
			f.Op = f.Op.Negate()
		}
		return fmt.Sprintf("%s %s %s", w.Term(literal.Pos, f.Left), f.Op, w.Term(literal.Pos, f.Right))
	case logic.Aggregate:
		return w.refuse(literal.Pos, "the aggregate "+string(f.Op))
	}
	return w.refuse(literal.Pos, "the literal "+literal.String())
}

// Term prints a term.
func (w *Writer) Term(pos logic.Position, term logic.Term) string {
	switch t := term.(type) {
	case logic.Number, logic.String:
		return t.String()
	case logic.Variable:
		if t != logic.Anonymous {
			return t.String()
		}
		return w.refuse(pos, "_ in a negated literal")
	case logic.Function:
		if plainName.MatchString(t.Name) || t.Name == "" && len(t.Args) > 1 {
			return t.Name + w.arguments(pos, t.Args)
		}
	case logic.Interval:
		return w.operand(pos, t.Low) + ".." + w.operand(pos, t.High)
	case logic.Binary:
		return w.binary(pos, t)
	case logic.Unary:
		if _, symbolic := t.Operand.(logic.Function); t.Op == logic.Minus && !symbolic {
			return "0 - " + w.operand(pos, t.Operand)
		}
		if slices.Contains(w.Operators, t.Op) {
			return "|" + w.Term(pos, t.Operand) + "|"
		}
	}
	return w.refuse(pos, "the term "+term.String())
}

func (w *Writer) arguments(pos logic.Position, args []logic.Term) string {
	if len(args) == 0 {
		return ""
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = w.Term(pos, arg)
	}
	return "(" + strings.Join(texts, ",") + ")"
}

func (w *Writer) binary(pos logic.Position, b logic.Binary) string {
	left, right := w.operand(pos, b.Left), w.operand(pos, b.Right)
	switch {
	case slices.Contains([]logic.Operator{logic.Plus, logic.Minus, logic.Times, logic.Divide}, b.Op), slices.Contains(w.Operators, b.Op):
		return fmt.Sprintf("%s %s %s", left, b.Op, right)
	case b.Op == logic.Modulo && !strings.Contains(left+right, ".."):
		return fmt.Sprintf("%s - ((%[1]s / %s) * %[2]s)", left, right)
	}
	return w.refuse(pos, "the operator "+string(b.Op))
}

// operand brackets all arithmetic, because FastLAS ranks its operators otherwise than clingo does.
func (w *Writer) operand(pos logic.Position, term logic.Term) string {
	switch term.(type) {
	case logic.Binary, logic.Unary, logic.Interval:
		return "(" + w.Term(pos, term) + ")"
	}
	return w.Term(pos, term)
}

func (w *Writer) refuse(pos logic.Position, what string) string {
	w.Fail(w.Refuse(pos, what))
	return ""
}
