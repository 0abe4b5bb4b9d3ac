package logic

import (
	"math"
	"strconv"
	"strings"
)

// maxDepth is how deeply terms may nest in a source.
const maxDepth = 1000

// Term reads a term.
func (p *Parser) Term() Term { return p.infix(intervalLevel) }

// infix reads a term whose operators bind at least as tightly as least.
func (p *Parser) infix(least int) Term {
	outer := p.depth
	term := p.prefix()
	for binaryLevel(Operator(p.token.Text)) >= least {
		p.deepen() // a chain of operators is a deep tree too
		switch op := Operator(p.Next().Text); op {
		case "..":
			term = Interval{term, p.infix(intervalLevel + 1)}
		case Power:
			term = Binary{op, term, p.infix(powerLevel)}
		default:
			term = Binary{op, term, p.infix(binaryLevel(op) + 1)}
		}
	}
	p.depth = outer
	return term
}

func (p *Parser) deepen() {
	if p.depth++; p.depth > maxDepth {
		p.Failf(p.token.Pos, "terms are nested more than %d deep", maxDepth)
	}
}

func (p *Parser) prefix() Term {
	p.deepen()
	switch {
	case p.Accept("~"):
		return Unary{Complement, p.prefix()}
	case !p.Accept("-"):
		return p.primary()
	case p.token.Kind == NumberToken:
		return p.number("-")
	}
	term := p.prefix()
	if n, ok := term.(Number); ok && n != math.MinInt32 {
		return -n
	}
	return Unary{Minus, term}
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n")

func (p *Parser) primary() Term {
	switch token := p.token; {
	case token.Kind == NumberToken:
		return p.number("")
	case token.Kind == VariableToken:
		return Variable(p.Next().Text)
	case token.Kind == StringToken:
		return String(unescaper.Replace(p.Next().Text[1 : len(token.Text)-1]))
	case token.Kind == IdentifierToken && token.Text != "not":
		return p.function()
	case p.Accept("("):
		return p.pool(")", p.tuple)
	case p.Accept("|"):
		return Unary{Absolute, p.pool("|", p.Term)}
	case p.Accept("#inf") || p.Accept("#infimum"):
		return Infimum
	case p.Accept("#sup") || p.Accept("#supremum"):
		return Supremum
	case p.at("@"):
		p.refuse(token.Pos, "a call of an external @function")
	}
	p.expected("a term")
	return Number(0)
}

func (p *Parser) number(sign string) Term {
	token := p.Next()
	n, err := strconv.ParseInt(sign+token.Text, 0, 32)
	leadingZero := len(token.Text) > 1 && token.Text[0] == '0' && isDigit(token.Text[1])
	if err != nil || leadingZero || strings.Contains(token.Text, "_") {
		p.Failf(token.Pos, "%s is not an integer of 32 bits without leading zeros", token)
	}
	if rest := p.lexer.text[p.end:]; len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		p.Failf(token.Pos, "numbers must be integers; write a fraction as a term, such as (3,2)")
	}
	return Number(n)
}

func (p *Parser) function() Term {
	name := p.Next().Text
	if !p.Accept("(") {
		return Constant(name)
	}
	return p.pool(")", func() Term {
		if p.at(")", ";") {
			return Constant(name)
		}
		return Function{name, separated(p, ",", p.Term)}
	})
}

// pool reads alternatives up to a closing bracket.
func (p *Parser) pool(closing string, read func() Term) Term {
	term := read()
	if p.Accept(";") {
		term = Pool{append([]Term{term}, separated(p, ";", read)...)}
	}
	p.Expect(closing)
	return term
}

func (p *Parser) tuple() Term {
	var args []Term
	for !p.at(")", ";") {
		args = append(args, p.Term())
		if p.Accept(",") {
			continue
		}
		if len(args) == 1 {
			return args[0]
		}
		break
	}
	return Function{Args: args}
}

// Atom reads an atom.
func (p *Parser) Atom() Atom {
	start, outer := p.token, p.depth
	atom := p.atomFrom(start, p.prefix())
	p.depth = outer
	return atom
}

// atomFrom takes the term that has just been read, from the given token on, as an atom.
func (p *Parser) atomFrom(start Token, term Term) Atom {
	atom, ok := AtomOf(term)
	if p.err != nil || ok && start.Kind == IdentifierToken {
		return atom
	}
	switch written := p.lexer.text[start.Offset:p.end]; {
	case !ok:
		p.Failf(start.Pos, "syntax error: expected an atom, which starts with a lower-case letter, but found %.40q%s",
			written, advice(written, p.lexer.text[p.token.Offset:]))
	case strings.ContainsAny(strings.TrimSpace(strings.TrimPrefix(written, "-"))[:1], "(-"):
		p.Failf(start.Pos, `syntax error: an atom takes no brackets around it, and one sign at most; write "not p(X)", and one rule for each case`)
	}
	return atom
}
