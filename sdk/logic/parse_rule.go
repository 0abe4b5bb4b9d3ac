package logic

import (
	"errors"
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// ErrNeedsSolver marks the parts of clingo's language that this package refuses.
var ErrNeedsSolver = errors.New("needs a full ASP solver; rewrite it with stratified rules or, if no rules are to be learned, set abduction.plugin=clingo")

// maxLiterals bounds a body, since ordering its joins takes quadratic time.
const maxLiterals = 1000

// Statement reads a rule or a directive into the program.
func (p *Parser) Statement(into *Program) {
	switch start := p.token; start.Text {
	case "#const":
		into.Definitions = append(into.Definitions, p.definition())
	case "#show", "#defined", "#program":
		into.Directives = append(into.Directives, p.directive())
	case "#include":
		p.Failf(start.Pos, "#include is not supported; list the file under knowledge in a task, or else copy its rules here")
	case "#theory":
		p.Failf(start.Pos, "#theory is not supported")
	case "#script", "#external", "#minimize", "#minimise", "#maximize", "#maximise",
		"#heuristic", "#edge", "#project":
		p.refuse(start.Pos, start.Text)
	default:
		into.Rules = append(into.Rules, p.Rule())
	}
}

func (p *Parser) definition() Definition {
	start := p.Next()
	name := p.token.Text
	if !IsIdentifier(name) {
		p.expected("a lower-case name")
	}
	p.Next()
	p.Expect("=")
	value := p.Term()
	if !isSingle(value) || slices.ContainsFunc(slices.Collect(Subterms(value)), isVariable) {
		p.Failf(start.Pos, "the value of #const %s must be one term without variables", name)
	}
	if p.Expect("."); p.at("[") {
		p.Failf(p.token.Pos, "[default] and [override] are not supported; define each #const once")
	}
	return Definition{Pos: start.Pos, Span: Span{start.Offset, p.end}, Name: name, Value: value}
}

func (p *Parser) directive() Directive {
	start := p.Next()
	directive := Directive{Pos: start.Pos, Name: start.Text}
	switch {
	case start.Text == "#program":
		if !p.Accept("base") {
			p.Failf(start.Pos, "a #program other than base is not supported, since only a script would ground it")
		}
	case !p.at("."):
		directive.Predicate = signature(p.Term())
		if start.Text == "#show" && p.Accept(":") {
			p.body()
		}
	}
	if start.Text == "#defined" && directive.Predicate == nil {
		p.Failf(start.Pos, "#defined takes name/arity")
	}
	p.Expect(".")
	directive.Span = Span{start.Offset, p.end}
	directive.Text = p.lexer.text[start.Offset:p.end]
	return directive
}

// signature reads the term name/arity as a predicate, and any other as nil.
func signature(term Term) *sdk.Predicate {
	division, _ := term.(Binary)
	atom, isAtom := AtomOf(division.Left)
	arity, isNumber := division.Right.(Number)
	if division.Op != Divide || !isAtom || !isNumber || len(atom.Args) > 0 {
		return nil
	}
	return &sdk.Predicate{Name: atom.Predicate().Name, Arity: int(arity)}
}

// Rule reads a rule, with its full stop.
func (p *Parser) Rule() Rule {
	start := p.token
	rule := Rule{Pos: start.Pos}
	if !p.at(":-") && !p.Accept("#false") {
		rule.Head = p.head()
	}
	if p.Accept(":-") {
		rule.Body = p.body()
	}
	p.Expect(".")
	rule.Span = Span{start.Offset, p.end}
	return rule
}

func (p *Parser) head() *Atom {
	start := p.token
	switch {
	case p.at(":~"):
		p.refuse(start.Pos, "a weak constraint")
	case p.at("not"):
		p.refuse(start.Pos, `"not" in a rule's head`)
	case p.at("&"):
		p.Failf(start.Pos, "a theory atom is not supported")
	case p.atAggregate():
		p.refuse(start.Pos, "a choice rule")
	case p.at("#true"):
		p.refuse(start.Pos, "#true as a rule's head")
	case start.Kind == DirectiveToken && !p.at("#inf", "#sup"):
		p.Failf(start.Pos, "unknown directive %s%s", start, advice(p.lexer.text[start.Offset:]))
	}
	term := p.Term()
	if p.at("<") && strings.HasPrefix(p.lexer.text[p.token.Offset:], "<- ") {
		p.expected(`":-"`)
	}
	switch _, compared := p.relation(); {
	case p.atAggregate():
		p.refuse(start.Pos, "a choice rule")
	case compared:
		p.refuse(start.Pos, "a comparison in a rule's head")
	case p.at(";", "|", ","):
		p.refuse(start.Pos, "a disjunction in a rule's head")
	case p.at(":") && advice(p.lexer.text[p.token.Offset:]) == "":
		p.refuse(start.Pos, "a condition in a rule's head")
	}
	return new(p.atomFrom(start, term))
}

func (p *Parser) body() (body []Literal) {
	if p.at(".") {
		return nil
	}
	for more := true; more; more = p.Accept(",") || p.Accept(";") {
		literal := p.literal(true)
		if !is[Aggregate](literal.Formula) && p.at(":") {
			literal = Literal{Pos: literal.Pos, Formula: Conditional{literal, p.condition()}}
		}
		body = append(body, literal)
	}
	if len(Rule{Body: body}.Literals()) > maxLiterals {
		p.Failf(body[0].Pos, "this body has more than %d literals; use variables, or split the rule", maxLiterals)
	}
	return body
}

// condition reads a colon and the literals after it, if there is one.
func (p *Parser) condition() []Literal {
	if !p.Accept(":") || p.at(";", "}", ".") {
		return nil
	}
	return separated(p, ",", p.Literal)
}

// Literal reads an atom, a comparison or a Boolean, with its sign.
func (p *Parser) Literal() Literal { return p.literal(false) }

func (p *Parser) literal(mayAggregate bool) Literal {
	pos := p.token.Pos
	return Literal{Pos: pos, Sign: p.sign(), Formula: p.formula(mayAggregate)}
}

func (p *Parser) sign() Sign {
	sign := Positive
	for sign < NotNot && p.Accept("not") {
		sign++
	}
	return sign
}

func (p *Parser) formula(mayAggregate bool) Formula {
	start := p.token
	switch {
	case p.at("#true", "#false"):
		return Boolean(p.Next().Text == "#true")
	case p.at("&"):
		p.Failf(start.Pos, "a theory atom is not supported")
	case mayAggregate && p.atAggregate():
		return p.aggregate(nil)
	}
	left := p.Term()
	op, compared := p.relation()
	if mayAggregate && p.atAggregate() {
		return p.aggregate([]Guard{{op.Flip(), left}})
	}
	if compared {
		comparison := Comparison{left, op, p.Term()}
		if _, chained := p.relation(); chained {
			p.Failf(start.Pos, "write a chain of comparisons as separate ones: A < B, B < C")
		}
		return comparison
	}
	return p.atomFrom(start, left)
}

// relation takes a relation if one is next. If not, it returns that of a bare guard.
func (p *Parser) relation() (Relation, bool) {
	switch p.token.Text {
	case "==":
		p.Next()
		return Equal, true
	case "<>":
		p.Next()
		return NotEqual, true
	case "=", "!=", "<", "<=", ">", ">=":
		return Relation(p.Next().Text), true
	}
	return LessOrEqual, false
}

func (p *Parser) atAggregate() bool { return p.at("{", "#count", "#sum", "#sum+", "#min", "#max") }

func (p *Parser) aggregate(guards []Guard) Aggregate {
	aggregate, element := Aggregate{Op: Count, Guards: guards}, p.countedAtom
	if !p.at("{") {
		aggregate.Op, element = Aggregator(p.Next().Text), p.element
	}
	p.Expect("{")
	if !p.at("}") {
		aggregate.Elements = separated(p, ";", element)
	}
	p.Expect("}")
	if op, compared := p.relation(); compared || !p.at(",", ";", ".") {
		aggregate.Guards = append(aggregate.Guards, Guard{op, p.Term()})
	}
	return aggregate
}

func (p *Parser) element() Element {
	var tuple []Term
	if !p.at(":") {
		tuple = separated(p, ",", p.Term)
	}
	return Element{tuple, p.condition()}
}

// countedAtom reads an element of { p(X) : q(X) }, which means #count { p(X) : p(X), q(X) }.
func (p *Parser) countedAtom() Element {
	literal := p.Literal()
	atom, ok := literal.Formula.(Atom)
	term := atom.Term()
	if !ok || literal.Sign != Positive || atom.Pooled != nil || !isSingle(term) ||
		slices.Contains(slices.Collect(Subterms(term)), Term(Anonymous)) {
		p.Failf(literal.Pos, "only a plain atom can be counted in bare braces; write #count { Tuple : Condition }")
	}
	return Element{[]Term{term}, append([]Literal{literal}, p.condition()...)}
}
