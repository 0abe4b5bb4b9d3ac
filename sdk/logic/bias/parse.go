package bias

import (
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// The limits of a bias.
const (
	maxVariables = 16      // in a rule or a mode
	maxConstants = 100_000 // of all types
	maxNumber    = 1000    // for a recall or a rule's length
)

var directives = []string{
	"#modeh", "#modeb", "#constant", "#maxv", "#max_body", "#max_clauses", "#max_penalty",
	"#invent", "#single", "#type_atoms", "#open_heads", "#costs", "#metarule",
}

// Parse reads a bias. An error is a mistake that starts with its position.
func Parse(source sdk.Source) (*Bias, error) {
	p := parser{Parser: logic.NewParser(source.Name, source.Text), bias: New()}
	for !p.Done() {
		p.statement()
	}
	if err := p.Err(); err != nil {
		return nil, err
	}
	return p.bias, nil
}

// Declares reports whether a statement that starts with the token belongs to a bias.
func Declares(token logic.Token) bool {
	return token.Kind == logic.NumberToken || slices.Contains(directives, token.Text)
}

// Read adds one declaration to the bias, for languages that embed it. The parser keeps any error.
func (b *Bias) Read(from *logic.Parser) { parser{Parser: from, bias: b}.statement() }

type parser struct {
	*logic.Parser
	bias *Bias
}

func (p parser) statement() {
	switch token := p.Peek(); token.Kind {
	case logic.NumberToken:
		p.listed()
	case logic.DirectiveToken:
		p.directive(p.Next())
	default:
		p.Failf(token.Pos, "expected a declaration such as #modeh(...), or N ~ rule, but found %s; "+
			"a rule that always holds belongs in the knowledge", token)
	}
}

func (p parser) directive(name logic.Token) {
	if !slices.Contains(directives, name.Text) {
		p.Failf(name.Pos, "%s is not supported: a bias has %s and N ~ rule%s",
			name.Text, strings.Join(directives, ", "), mistake.Suggest(name.Text, directives))
	}
	switch name.Text {
	case "#metarule":
		p.metarule()
		return
	case "#type_atoms":
		p.bias.TypeAtoms = true
	case "#open_heads":
		p.bias.OpenHeads = true
	default:
		p.Expect("(")
		p.arguments(name.Text)
		p.Expect(")")
	}
	p.Expect(".")
}

func (p parser) arguments(directive string) {
	switch directive {
	case "#modeh":
		p.bias.Heads = append(p.bias.Heads, p.head())
	case "#modeb":
		p.bias.Bodies = append(p.bias.Bodies, p.mode())
	case "#constant":
		p.constant()
	case "#maxv":
		p.bias.MaxVariables = p.number("#maxv", 0, maxVariables)
	case "#single":
		p.bias.Single = append(p.bias.Single, p.Term().String())
	case "#costs":
		p.bias.HeadCost = p.number("a head's cost", 0, maxNumber)
		p.Expect(",")
		p.bias.BodyCost = p.number("a body literal's cost", 0, maxNumber)
	}
	for _, limit := range p.bias.limits() {
		if limit.directive == directive {
			*limit.value = p.number(directive, 1, limit.most)
		}
	}
}

func (p parser) number(what string, least, most int) int {
	token := p.Next()
	n, err := strconv.Atoi(token.Text)
	if err != nil || n < least || n > most {
		p.Failf(token.Pos, "%s must be a number from %d to %d, not %s", what, least, most, token)
	}
	return n
}

func (p parser) listed() {
	length := p.number("a rule's length", 1, maxNumber)
	p.Expect("~")
	p.bias.Listed = append(p.bias.Listed, Listed{Length: length, Rule: p.Rule()})
}

func (p parser) constant() {
	name := p.Term().String()
	p.Expect(",")
	pos := p.Peek().Pos
	p.addConstants(pos, name, p.Term())
}

func (p parser) addConstants(pos logic.Position, name string, term logic.Term) {
	switch t := term.(type) {
	case logic.Pool:
		for _, alternative := range t.Alternatives {
			p.addConstants(pos, name, alternative)
		}
		return
	case logic.Interval:
		low, lowKnown := t.Low.(logic.Number)
		high, highKnown := t.High.(logic.Number)
		if lowKnown && highKnown {
			for n := int64(low); n <= int64(high) && !p.Done(); n++ {
				p.addConstants(pos, name, logic.Number(n))
			}
			return
		}
	}
	if !logic.IsValue(term) {
		p.Failf(pos, "%s is not a constant; write a value such as 3, red or (1,2), or a range such as 1..9", term)
	}
	if p.bias.declared++; p.bias.declared > maxConstants {
		p.Failf(pos, "the bias has more than %d constants; use a variable for type %s", maxConstants, name)
	}
	p.bias.Constants[name] = append(p.bias.Constants[name], term)
}

func (p parser) head() Mode {
	mode := p.mode()
	if _, ok := mode.Formula.(logic.Atom); !ok {
		p.Failf(mode.Pos, "#modeh needs an atom, not %s", mode.Formula)
	}
	if mode.Negative {
		p.Failf(mode.Pos, "a head cannot be negated")
	}
	return mode
}

func (p parser) mode() Mode {
	var mode Mode
	if p.atRecall() {
		mode.Recall = p.number("a recall", 1, maxNumber)
		p.Expect(",")
	}
	literal := p.Literal()
	mode.Pos, mode.Formula = literal.Pos, literal.Formula
	if mode.Negative = literal.Sign == logic.Not; literal.Sign == logic.NotNot {
		p.Failf(mode.Pos, `a mode may have "not" only once`)
	}
	if p.Accept(",") {
		p.options(&mode)
	}
	if p.Err() == nil {
		p.check(mode)
	}
	return mode
}

// atRecall tells a recall from a comparison that starts with a number.
func (p parser) atRecall() bool {
	ahead := *p.Parser
	return ahead.Next().Kind == logic.NumberToken && ahead.Accept(",")
}

func (p parser) options(mode *Mode) {
	p.Expect("(")
	for more := true; more; more = p.Accept(",") {
		token := p.Next()
		switch flag := mode.flags()[token.Text]; {
		case flag != nil:
			*flag = true
		case token.Text == "directions":
			p.directions(mode)
		default:
			p.Failf(token.Pos, "option %s is not supported: a mode has positive, negative, anti_reflexive, symmetric and directions", token)
		}
	}
	p.Expect(")")
}

func (p parser) directions(mode *Mode) {
	p.Expect("(")
	for more := true; more; more = p.Accept(",") {
		token := p.Next()
		if token.Text != string(In) && token.Text != string(Out) {
			p.Failf(token.Pos, "a direction is in or out, not %s", token)
		}
		mode.Directions = append(mode.Directions, Direction(token.Text))
	}
	p.Expect(")")
}

func (p parser) check(mode Mode) {
	switch f := mode.Formula.(type) {
	case logic.Comparison:
	case logic.Atom:
		if len(f.Pooled) > 0 {
			p.Failf(mode.Pos, "a mode cannot hold a pool; declare each alternative")
		}
		for term := range logic.Subterms(f.Args...) {
			p.checkMatchable(mode.Pos, term)
		}
	default:
		p.Failf(mode.Pos, "a mode is an atom or a comparison, not %s", f)
	}
	for term := range logic.Subterms(mode.literal().MapTerms(typeAny).Terms()...) {
		p.checkTerm(mode.Pos, term)
	}
	if mode.Negative && !mode.negatable() {
		p.Failf(mode.Pos, "only an atom can be negative, and then not positive too")
	}
	variables := len(mode.types(false))
	if len(mode.Directions) > 0 && len(mode.Directions) != variables {
		p.Failf(mode.Pos, "the mode has %d var(...), but %d directions", variables, len(mode.Directions))
	}
	if variables > maxVariables {
		p.Failf(mode.Pos, "a mode may have at most %d variables", maxVariables)
	}
	if (mode.AntiReflexive || mode.Symmetric) && variables != 2 {
		p.Failf(mode.Pos, "anti_reflexive and symmetric need a mode with two var(...), but this has %d", variables)
	}
}

// typeAny hides the one variable that a mode may have, which is that of var(_).
func typeAny(term logic.Term) logic.Term {
	if holder, ok := placeholderOf(term); ok && holder == (placeholder{typeName: AnyType}) {
		return logic.Constant("any")
	}
	return term
}

func (p parser) checkMatchable(pos logic.Position, term logic.Term) {
	switch term.(type) {
	case logic.Unary, logic.Binary:
		if !logic.IsValue(term) {
			p.Failf(pos, "an atom in a mode cannot hold arithmetic (%s); define a predicate for it in the knowledge", term)
		}
	}
}

func (p parser) checkTerm(pos logic.Position, term logic.Term) {
	switch t := term.(type) {
	case logic.Variable:
		p.Failf(pos, "a mode cannot name the variable %s; write var(type)", t)
	case logic.Pool, logic.Interval:
		p.Failf(pos, "a mode cannot hold %s; write const(type), and give the values with #constant", t)
	case logic.Function:
		if t.Name == "num_var" && len(t.Args) == 1 {
			p.Failf(pos, "num_var is not supported; write var(type), and a mode such as var(type) <= const(type)")
		}
		if holder, ok := placeholderOf(t); ok && !logic.IsIdentifier(holder.typeName) {
			p.Failf(pos, "a type is a lower-case name, not %s", holder.typeName)
		}
	}
}
