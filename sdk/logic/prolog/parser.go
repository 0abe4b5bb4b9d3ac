package prolog

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// The limits of a clause, which keep every walk over it within the stack. A list is as deep as it is long.
const (
	maxDepth = 2000
	maxTerms = 200_000
)

type parser struct {
	lexer
	operators
	depth, terms int
	spare        []logic.Term // room for arguments, which saves an allocation for each fact
}

func newParser(file, text string) parser {
	p := parser{lexer: lexer{file: file, text: text}, operators: standard}
	p.offset = len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	p.advance()
	return p
}

// Clauses yields a source's clauses, and ends with the first error.
func Clauses(source sdk.Source) iter.Seq2[Clause, error] {
	return func(yield func(Clause, error) bool) {
		p := newParser(source.Name, source.Text)
		for p.token.kind != endOfText {
			if clause := p.clause(); p.err == nil && !yield(clause, nil) {
				return
			}
		}
		if p.err != nil {
			yield(Clause{}, p.err)
		}
	}
}

// Parse reads a program. It checks the syntax alone. An error is a mistake that starts with its position.
func Parse(file, text string) (clauses []Clause, err error) {
	for clause, err := range Clauses(sdk.Source{Name: file, Text: text}) {
		if err != nil {
			return nil, err
		}
		clauses = append(clauses, clause)
	}
	return clauses, nil
}

// ParseTerm reads one term, without a full stop.
func ParseTerm(text string) (logic.Term, error) {
	p := newParser("", text)
	term := p.term(clausePriority)
	if p.token.kind != endOfText {
		p.expected("nothing more")
	}
	return term, p.err
}

// ParseAtom reads one term that can be called.
func ParseAtom(text string) (logic.Atom, error) {
	term, err := ParseTerm(text)
	atom, ok := AtomOf(term)
	if err == nil && !ok {
		err = logic.Position{Column: 1}.Errorf("expected a predicate, but found %.40s", text)
	}
	return atom, err
}

func (p *parser) clause() Clause {
	const batch = 1024
	if len(p.spare) < 16 && len(p.text) > 16*batch {
		p.spare = make([]logic.Term, batch)
	}
	start := p.token.offset
	p.terms = 0
	clause := Clause{Pos: p.position(start), Head: p.term(clausePriority)}
	clause.Span = logic.Span{Start: start, End: p.offset}
	if p.token.kind == endOfText && p.err == nil {
		p.err = clause.Pos.Errorf("syntax error: this clause does not end with a full stop")
	} else if p.token.kind != fullStop {
		p.expected("an operator or a full stop")
	}
	if f, _ := clause.Head.(logic.Function); f.Name == ":-" && len(f.Args) == 2 {
		clause.Head, clause.Body = f.Args[0], conjuncts(f.Args[1])
	} else if (f.Name == ":-" || f.Name == "?-") && len(f.Args) == 1 {
		clause.Head, clause.Body = nil, conjuncts(f.Args[0])
		for _, goal := range clause.Body {
			p.obey(goal)
		}
	}
	if _, callable := AtomOf(clause.Head); clause.Head != nil && !callable && p.err == nil {
		p.err = clause.Pos.Errorf("a clause starts with a predicate, not with %.40s", FormatTerm(clause.Head))
	}
	p.advance()
	return clause
}

func conjuncts(term logic.Term) []logic.Term {
	if args, ok := match(term, ",", 2); ok {
		return append(conjuncts(args[0]), conjuncts(args[1])...)
	}
	return []logic.Term{term}
}

func (p *parser) expected(what string) {
	found := fmt.Sprintf("%.40q", p.token.text)
	if p.token.kind == endOfText {
		found = "the end of the text"
	}
	p.fail("expected %s, but found %s", what, found)
}

func (p *parser) at(mark byte) bool {
	return p.token.kind == punctuationToken && p.token.text[0] == mark
}

func (p *parser) accept(mark byte) bool {
	found := p.at(mark)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(mark byte) {
	if !p.accept(mark) {
		p.expected(strconv.Quote(string(mark)))
	}
}

func (p *parser) term(most int) logic.Term { return p.expression(most, false) }

// argument follows SWI-Prolog in taking any operator but the comma and the bar.
func (p *parser) argument() logic.Term { return p.expression(clausePriority, true) }

func (p *parser) expression(most int, inList bool) logic.Term {
	outer := p.depth
	p.descend()
	left, priority := p.primary(most, inList)
	for p.token.kind == nameToken || !inList && (p.at(',') || p.at('|')) {
		name := p.token.text
		op, ok := p.infix[name]
		if !ok || op.priority > most || priority > op.left {
			break
		}
		p.advance()
		p.descend()
		left, priority = apply(name, left, p.expression(op.right, inList)), op.priority
	}
	p.depth = outer
	return left
}

func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		p.fail("this term is nested more than %d deep; split it up", maxDepth)
	}
}

func (p *parser) primary(most int, inList bool) (term logic.Term, priority int) {
	if p.terms++; p.terms > maxTerms {
		p.fail("a clause may have at most %d terms, counting the members of lists", maxTerms)
	}
	switch t := &p.token; {
	case t.kind == nameToken || t.kind == quotedToken:
		return p.named(most, inList)
	case t.kind == valueToken:
		term = t.value
		p.advance()
	case t.kind == variableToken:
		term = logic.Variable(t.text)
		p.advance()
	case p.accept('('):
		term = p.term(clausePriority)
		p.expect(')')
	case p.accept('['):
		term = p.list()
	case p.accept('{'):
		term = p.braces()
	default:
		p.expected("a term")
		term = emptyList
	}
	return term, 0
}

func (p *parser) named(most int, inList bool) (logic.Term, int) {
	name, bare, end := p.token.text, p.token.kind == nameToken, p.offset
	p.advance()
	adjacent := p.token.offset == end
	switch {
	case adjacent && p.accept('('):
		return p.compound(name), 0
	case bare && name == "-" && adjacent && p.token.kind == valueToken && classes[p.token.text[0]] == digit:
		number := negated(p.token.value)
		p.advance()
		return number, 0
	case bare && p.startsTerm():
		if op, ok := p.prefix[name]; ok {
			return apply(name, p.expression(min(op.right, most), inList)), min(op.priority, most)
		}
	}
	return atomTerm(name), 0
}

func negated(number logic.Term) logic.Term {
	return numberTerm("-" + FormatTerm(number))
}

// startsTerm tells a prefix operator from the atom of the same name.
func (p *parser) startsTerm() bool {
	switch p.token.kind {
	case endOfText, fullStop:
		return false
	case punctuationToken:
		return p.at('(') || p.at('[') || p.at('{')
	case nameToken:
		_, infix := p.infix[p.token.text]
		_, prefix := p.prefix[p.token.text]
		return prefix || !infix || strings.HasPrefix(p.text[p.offset:], "(")
	default:
		return true
	}
}

func (p *parser) compound(name string) logic.Term {
	if name == "" && p.accept(')') {
		return logic.Function{}
	}
	args := p.arguments()
	p.expect(')')
	return logic.Function{Name: name, Args: args}
}

func (p *parser) arguments() []logic.Term {
	var few [8]logic.Term
	read := few[:0]
	for more := true; more; more = p.accept(',') {
		read = append(read, p.argument())
	}
	if len(p.spare) < len(read) {
		p.spare = make([]logic.Term, len(read))
	}
	args := p.spare[:len(read):len(read)]
	p.spare = p.spare[copy(args, read):]
	return args
}

func (p *parser) list() logic.Term {
	if p.accept(']') {
		return emptyList
	}
	elements, tail := p.arguments(), emptyList
	if p.accept('|') {
		tail = p.argument()
	}
	p.expect(']')
	return prepend(elements, tail)
}

func (p *parser) braces() logic.Term {
	if p.accept('}') {
		return atomTerm("{}")
	}
	inner := p.term(clausePriority)
	p.expect('}')
	return apply("{}", inner)
}
