package logic

import (
	"fmt"
	"strconv"
	"strings"
)

// How tightly each form binds, loosest first.
const (
	intervalLevel = iota + 1
	xorLevel
	orLevel
	andLevel
	sumLevel
	productLevel
	powerLevel
	unaryLevel
)

// binaryLevel is 0 for anything but an infix operator.
func binaryLevel(op Operator) int {
	switch op {
	case "..":
		return intervalLevel
	case BitXor:
		return xorLevel
	case BitOr:
		return orLevel
	case BitAnd:
		return andLevel
	case Plus, Minus:
		return sumLevel
	case Times, Divide, Modulo:
		return productLevel
	case Power:
		return powerLevel
	}
	return 0
}

// operand prints a term, in brackets if it binds more loosely than least.
func operand(term Term, least int) string {
	level := unaryLevel
	switch t := term.(type) {
	case Binary:
		level = binaryLevel(t.Op)
	case Interval:
		level = intervalLevel
	}
	if level < least {
		return "(" + term.String() + ")"
	}
	return term.String()
}

func join[T fmt.Stringer](parts []T, separator string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.String()
	}
	return strings.Join(texts, separator)
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func (n Number) String() string   { return strconv.Itoa(int(n)) }
func (s String) String() string   { return `"` + escaper.Replace(string(s)) + `"` }
func (v Variable) String() string { return string(v) }
func (e Extreme) String() string  { return string(e) }
func (p Pool) String() string     { return "(" + join(p.Alternatives, ";") + ")" }

func (f Function) String() string {
	if f.Name != "" && len(f.Args) == 0 {
		return f.Name
	}
	return string(f.appendTo(make([]byte, 0, 64)))
}

// appendTo takes linear time even for a Prolog list, which is as deep as it is long.
func (f Function) appendTo(text []byte) []byte {
	if text = append(text, f.Name...); f.Name != "" && len(f.Args) == 0 {
		return text
	}
	text = append(text, '(')
	for i, arg := range f.Args {
		if i > 0 {
			text = append(text, ',')
		}
		if inner, ok := arg.(Function); ok {
			text = inner.appendTo(text)
		} else {
			text = append(text, arg.String()...)
		}
	}
	if f.Name == "" && len(f.Args) == 1 {
		text = append(text, ',')
	}
	return append(text, ')')
}

func (u Unary) String() string {
	if u.Op == Absolute {
		return "|" + u.Operand.String() + "|"
	}
	return string(u.Op) + operand(u.Operand, unaryLevel)
}

func (b Binary) String() string {
	level := binaryLevel(b.Op)
	if b.Op == Power {
		return operand(b.Left, level+1) + string(b.Op) + operand(b.Right, level)
	}
	return operand(b.Left, level) + string(b.Op) + operand(b.Right, level+1)
}

func (i Interval) String() string {
	return i.Low.String() + ".." + operand(i.High, intervalLevel+1)
}

func (a Atom) String() string {
	if len(a.Pooled) == 0 {
		return a.Term().String()
	}
	lists := []string{join(a.Args, ",")}
	for _, args := range a.Pooled {
		lists = append(lists, join(args, ","))
	}
	return a.Predicate().Name + "(" + strings.Join(lists, ";") + ")"
}

func (c Comparison) String() string { return fmt.Sprintf("%s %s %s", c.Left, c.Op, c.Right) }
func (b Boolean) String() string    { return "#" + strconv.FormatBool(bool(b)) }

func (e Element) String() string {
	if len(e.Condition) == 0 && len(e.Tuple) > 0 {
		return join(e.Tuple, ",")
	}
	return strings.TrimSpace(join(e.Tuple, ",") + " : " + join(e.Condition, ", "))
}

func (a Aggregate) String() string {
	text := fmt.Sprintf("%s { %s }", a.Op, join(a.Elements, "; "))
	for i, guard := range a.Guards {
		if i == 0 && (len(a.Guards) == 2 || guard.Op == Equal) {
			text = fmt.Sprintf("%s %s %s", guard.Bound, guard.Op.Flip(), text)
		} else {
			text = fmt.Sprintf("%s %s %s", text, guard.Op, guard.Bound)
		}
	}
	return text
}

func (c Conditional) String() string {
	return c.Consequent.String() + " : " + join(c.Condition, ", ")
}

func (l Literal) String() string {
	return strings.Repeat("not ", int(l.Sign)) + l.Formula.String()
}

func (r Rule) String() string {
	if r.Head != nil && len(r.Body) == 0 {
		return r.Head.String() + "."
	}
	var text strings.Builder
	if r.Head != nil {
		text.WriteString(r.Head.String() + " ")
	}
	separator := ":- "
	for _, literal := range r.Body {
		text.WriteString(separator + literal.String())
		separator = ", "
		if _, ok := literal.Formula.(Conditional); ok {
			separator = "; " // a comma would continue the condition
		}
	}
	if len(r.Body) == 0 {
		text.WriteString(separator)
	}
	return text.String() + "."
}

func (d Definition) String() string { return fmt.Sprintf("#const %s = %s.", d.Name, d.Value) }
func (d Directive) String() string  { return d.Text }

// String prints a statement a line, without comments.
func (p *Program) String() string {
	var text strings.Builder
	for _, part := range []string{join(p.Definitions, "\n"), join(p.Rules, "\n"), join(p.Directives, "\n")} {
		if part != "" {
			text.WriteString(part + "\n")
		}
	}
	return text.String()
}
