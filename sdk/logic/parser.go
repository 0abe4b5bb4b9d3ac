package logic

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// A Parser reads tokens and trees from one source, so that languages which embed this one can
// be parsed too. It keeps its first error; from then on it is at the end of the text and
// returns placeholders, so callers need to check Err only once. A copy of a Parser is a
// bookmark to which it can be set back.
type Parser struct {
	lexer lexer
	token Token
	// The offsets of the last token taken.
	start, end int
	depth      int
	err        error
}

// NewParser starts at the beginning of text. Positions carry the file's name, which may be empty.
func NewParser(file, text string) *Parser {
	p := &Parser{lexer: newLexer(file, text)}
	p.Next()
	return p
}

// Err returns the first error.
func (p *Parser) Err() error { return p.err }

// Done reports whether the text has ended or an error has occurred.
func (p *Parser) Done() bool { return p.token.Kind == EndToken }

// Peek returns the next token without taking it.
func (p *Parser) Peek() Token { return p.token }

// Next takes a token.
func (p *Parser) Next() Token {
	taken := p.token
	if p.err == nil {
		p.start, p.end = taken.Offset, p.lexer.offset
		p.token, p.err = p.lexer.next()
	}
	return taken
}

// Accept takes the next token if it is the given one.
func (p *Parser) Accept(text string) bool {
	if p.token.Text != text {
		return false
	}
	p.Next()
	return true
}

// Expect takes the given token, or fails.
func (p *Parser) Expect(text string) {
	if !p.Accept(text) {
		p.expected(`"` + text + `"`)
	}
}

// ExpectBeforeText is Expect where a string that spans lines may follow.
func (p *Parser) ExpectBeforeText(text string) {
	p.lexer.spanning = true
	p.Expect(text)
	p.lexer.spanning = false
}

// Failf records an error, unless there is one already.
func (p *Parser) Failf(pos Position, format string, args ...any) {
	if p.err == nil {
		p.token, p.err = Token{}, pos.Errorf(format, args...)
	}
}

func (p *Parser) expected(what string) {
	if p.err != nil {
		return
	}
	text, pos := p.lexer.text, p.token.Pos
	hint := advice(text[p.start:], text[p.token.Offset:])
	if lines := strings.Count(text[p.end:p.token.Offset], "\n"); p.end > 0 && lines > 0 && p.Done() {
		pos.Line, pos.Column = pos.Line-lines, p.end-strings.LastIndexByte(text[:p.end], '\n')
	} else if lines > 0 && hint == "" && what == `"."` {
		hint = fmt.Sprintf("; line %d may lack a full stop or a comma", pos.Line-lines)
	}
	p.Failf(pos, "syntax error: expected %s, but found %s%s", what, p.token, hint)
}

func (p *Parser) refuse(pos Position, construct string) {
	p.Failf(pos, "%s %w", construct, ErrNeedsSolver)
}

func (p *Parser) at(texts ...string) bool { return slices.Contains(texts, p.token.Text) }

// separated reads one or more things with a separator between them.
func separated[T any](p *Parser, separator string, read func() T) []T {
	list := []T{read()}
	for p.Accept(separator) {
		list = append(list, read())
	}
	return list
}

// whole reads one thing that must fill the text.
func whole[T any](file, text string, read func(*Parser) T) (T, error) {
	p := NewParser(file, text)
	result := read(p)
	if !p.Done() {
		p.expected("nothing more")
	}
	if p.err != nil {
		var none T
		return none, p.err
	}
	return result, nil
}

// Parse reads a program. It checks the syntax alone.
func Parse(file, text string) (*Program, error) {
	return ParseSources(sdk.Source{Name: file, Text: text})
}

// ParseSources reads several sources as one program.
func ParseSources(sources ...sdk.Source) (*Program, error) {
	program := new(Program)
	for _, source := range sources {
		p := NewParser(source.Name, source.Text)
		for !p.Done() {
			p.Statement(program)
		}
		if p.err != nil {
			return nil, p.err
		}
	}
	return program, nil
}

// ParseRules reads several sources as one program, and expands it.
func ParseRules(sources ...sdk.Source) ([]Rule, error) {
	program, err := ParseSources(sources...)
	if err != nil {
		return nil, err
	}
	return program.Expand()
}

// ParseRule reads one rule, with its full stop.
func ParseRule(text string) (Rule, error) { return whole("", text, (*Parser).Rule) }

// ParseTerm reads one term.
func ParseTerm(text string) (Term, error) { return whole("", text, (*Parser).Term) }

// ParseAtom reads one atom.
func ParseAtom(text string) (Atom, error) { return whole("", text, (*Parser).Atom) }

// ParseLiterals reads atoms, each perhaps after "not", and separated by spaces, commas or full
// stops: `sum(7) carry`, `a, b.` or `not a`. Each literal's Formula is an Atom.
func ParseLiterals(text string) ([]Literal, error) {
	return whole("", text, func(p *Parser) (literals []Literal) {
		for !p.Done() {
			pos := p.token.Pos
			literals = append(literals, Literal{Pos: pos, Sign: p.sign(), Formula: p.Atom()})
			_ = p.Accept(",") || p.Accept(".")
		}
		return literals
	})
}
