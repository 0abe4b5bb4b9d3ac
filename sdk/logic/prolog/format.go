package prolog

import (
	"strings"

	"example.com/abl/sdk/logic"
)

// FormatTerm prints a term without arithmetic so that it reads back the same, as an argument too.
func FormatTerm(term logic.Term) string {
	var out strings.Builder
	writeTerm(&out, term)
	return out.String()
}

// FormatAtom prints an atom. Classical negation becomes a part of the predicate's name.
func FormatAtom(atom logic.Atom) string {
	return FormatTerm(logic.Function{Name: atom.Predicate().Name, Args: atom.Args})
}

func writeTerm(out *strings.Builder, term logic.Term) {
	switch t := term.(type) {
	case logic.Function:
		writeFunction(out, t)
	case logic.String:
		if isConstant(string(t)) {
			enclose(out, string(t), '"')
		} else {
			writeName(out, string(t))
		}
	case logic.Variable:
		out.WriteString(strings.ReplaceAll(string(t), "'", "_prime"))
	case logic.Number:
		out.WriteString(t.String())
	case logic.Unary:
		writeTerm(out, apply(string(t.Op), t.Operand))
	default:
		writeName(out, t.String())
	}
}

func writeFunction(out *strings.Builder, f logic.Function) {
	if text, ok := wrapped(f, numberName); ok {
		out.WriteString(text)
	} else if text, ok := wrapped(f, stringName); ok {
		enclose(out, text, '"')
	} else if f.Name == consName && len(f.Args) == 2 || f.Name == nilName && len(f.Args) == 0 {
		writeList(out, f)
	} else if writeName(out, f.Name); len(f.Args) > 0 || f.Name == "" {
		out.WriteByte('(')
		writeTerms(out, f.Args)
		out.WriteByte(')')
	}
}

// wrapped returns the text of a string or of a number that has a reserved name.
func wrapped(f logic.Function, name string) (string, bool) {
	if f.Name != name || len(f.Args) != 1 {
		return "", false
	}
	text, ok := f.Args[0].(logic.String)
	return string(text), ok && (name != numberName || text != "" && strings.Trim(string(text), "0123456789.e+-") == "")
}

func writeName(out *strings.Builder, name string) {
	if isPlain(name) {
		out.WriteString(name)
	} else {
		enclose(out, name, '\'')
	}
}

func writeTerms(out *strings.Builder, terms []logic.Term) {
	for i, term := range terms {
		if i > 0 {
			out.WriteByte(',')
		}
		writeTerm(out, term)
	}
}

func writeList(out *strings.Builder, list logic.Term) {
	elements, tail := Elements(list)
	out.WriteByte('[')
	writeTerms(out, elements)
	if tail != nil {
		out.WriteByte('|')
		writeTerm(out, tail)
	}
	out.WriteByte(']')
}
