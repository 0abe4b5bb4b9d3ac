package bias

import (
	"maps"
	"slices"
	"strings"

	"example.com/abl/sdk/logic"
)

// A Metarule is the outline of a rule, in which predicates may be variables:
//
//	#metarule chain: P(A,B) :- Q(A,C), not R(C,B), kind(C,const(K)).
//
// An instance takes its head from the head modes and the rest from the body modes, or uses invented
// predicates. An argument const(K) becomes one constant throughout the rule.
type Metarule struct {
	Name string
	// Rule is the outline. An atom whose name IsOpen stands for any predicate of its arity.
	Rule logic.Rule
}

// IsOpen reports whether the name of an atom in a metarule is a variable.
func IsOpen(name string) bool { return !logic.IsIdentifier(name) }

func (m Metarule) String() string { return "#metarule " + m.Name + ": " + m.Rule.String() }

func (p parser) metarule() {
	name := p.Next()
	if name.Kind != logic.IdentifierToken {
		p.Failf(name.Pos, "a metarule starts with its name, as in #metarule chain: P(A,B) :- Q(A,C), R(C,B).")
	}
	p.Expect(":")
	rule := logic.Rule{Pos: p.Peek().Pos, Head: new(p.outlineAtom())}
	for more := p.Accept(":-"); more; more = p.Accept(",") {
		literal := logic.Literal{Pos: p.Peek().Pos}
		if p.Accept("not") {
			literal.Sign = logic.Not
		}
		literal.Formula = p.outlineAtom()
		rule.Body = append(rule.Body, literal)
	}
	p.Expect(".")
	p.bias.Metarules = append(p.bias.Metarules, Metarule{Name: name.Text, Rule: rule})
}

func (p parser) outlineAtom() logic.Atom {
	name := p.Next()
	if !slices.Contains([]logic.TokenKind{logic.IdentifierToken, logic.VariableToken}, name.Kind) || strings.HasPrefix(name.Text, "_") {
		p.Failf(name.Pos, "expected a predicate, or a variable that stands for one, but found %s", name)
	}
	atom := logic.Atom{Name: name.Text}
	if p.Accept("(") {
		for more := true; more; more = p.Accept(",") {
			atom.Args = append(atom.Args, p.outlineArgument())
		}
		p.Expect(")")
	}
	return atom
}

func (p parser) outlineArgument() logic.Term {
	pos, term := p.Peek().Pos, p.Term()
	_, isVariable := term.(logic.Variable)
	if _, isOpen := OpenConstant(term); !isVariable && !isOpen && !logic.IsValue(term) {
		p.Failf(pos, "an argument in a metarule is a variable, a constant or const(Variable), not %s", term)
	}
	return term
}

// OpenConstant returns K if an argument in a metarule is const(K).
func OpenConstant(term logic.Term) (logic.Variable, bool) {
	if holder, ok := placeholderOf(term); ok && holder.constant {
		name, isVariable := term.(logic.Function).Args[0].(logic.Variable)
		return name, isVariable
	}
	return "", false
}

// outlines reports whether a rule is an instance of the metarule, with its body in any order.
func (m Metarule) outlines(rule logic.Rule) bool {
	const longest = 8 // beyond which the orders are too many to try
	values := instance{}
	return rule.Head != nil && len(rule.Body) == len(m.Rule.Body) && values.bind(*m.Rule.Head, *rule.Head) &&
		(len(rule.Body) > longest || values.bindAll(m.Rule.Body, rule.Body))
}

// An instance has what stands for each of a metarule's variables, as text.
type instance map[string]string

func (values instance) bindAll(outlines, body []logic.Literal) bool {
	for i, literal := range body {
		atom, isAtom := literal.Formula.(logic.Atom)
		extended := maps.Clone(values)
		if isAtom && literal.Sign == outlines[0].Sign && extended.bind(outlines[0].Formula.(logic.Atom), atom) &&
			extended.bindAll(outlines[1:], slices.Concat(body[:i], body[i+1:])) {
			return true
		}
	}
	return len(body) == 0
}

func (values instance) bind(outline, atom logic.Atom) bool {
	named := outline.Name == atom.Name || IsOpen(outline.Name) && values.set(outline.Name, atom.Name)
	return named && slices.EqualFunc(outline.Args, atom.Args, func(place, term logic.Term) bool {
		if logic.IsValue(place) {
			return logic.Compare(place, term) == 0
		}
		_, isConstant := OpenConstant(place)
		return isConstant == logic.IsValue(term) && values.set(place.String(), term.String())
	})
}

func (values instance) set(name, value string) bool {
	if _, known := values[name]; !known {
		values[name] = value
	}
	return values[name] == value
}
