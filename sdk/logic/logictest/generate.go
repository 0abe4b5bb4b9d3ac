// Package logictest compares reasoners with one another, on random programs and on other people's.
package logictest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// Program returns rules, and facts for a context. They read d(1,C) and d(a,C) for classes from 0 to 2, and on(2).
func Program(seed uint64) (rules, context string) {
	return (&generator{Rand: rand.New(rand.NewPCG(seed, 1))}).program()
}

// CarelessRule returns a rule that may be unsafe.
func CarelessRule(seed uint64) string {
	return (&generator{Rand: rand.New(rand.NewPCG(seed, 2)), careless: true}).rule()
}

// Predicates lists all that the programs have.
func Predicates() (predicates []sdk.Predicate) {
	for _, s := range signatures {
		predicates = append(predicates, sdk.Predicate{Name: s.name, Arity: s.arity})
	}
	return predicates
}

// A generator writes random programs that use the whole language. They are stratified and
// finite, and safe unless it is careless.
type generator struct {
	*rand.Rand
	careless bool
	level    int      // of the rule being written: it may recurse within it, and negate below it
	bound    []string // variables
	fresh    int
}

type signature struct {
	name         string
	arity, level int
}

var signatures = []signature{
	{"base", 1, 0}, {"edge", 2, 0}, {"given", 1, 0}, {"d", 2, 0}, {"on", 1, 0}, {"item", 1, 0}, {"class", 2, 0},
	{"p", 1, 1}, {"q", 2, 1}, {"r", 1, 2}, {"-r", 1, 2}, {"s", 0, 2}, {"t", 2, 3}, {"u", 1, 3}, {"v", 1, 4},
}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) list(count int, separator string, member func() string) string {
	members := make([]string, count)
	for i := range members {
		members[i] = member()
	}
	return strings.Join(members, separator)
}

func (g *generator) predicate(lowest, highest int) signature {
	for {
		if s := pick(g, signatures...); lowest <= s.level && s.level <= highest {
			return s
		}
	}
}

func (g *generator) atom(s signature, argument func() string) string {
	if s.arity == 0 {
		return s.name
	}
	return s.name + "(" + g.list(s.arity, ",", argument) + ")"
}

func (g *generator) value() string {
	if g.careless { // clingo drops a rule whose arithmetic is plainly undefined, safe or not
		return pick(g, "1", "2", "3")
	}
	if g.chance(80) {
		return pick(g, "0", "1", "2", "3", "-1", "k")
	}
	return pick(g, "a", "-a", "b", `"s"`, `"a\"b"`, "f(1)", "f(a)", "-f(1)", "g(0,1)", "(1,2)", "(2,)", "()", "#inf", "#sup", "2000000000")
}

// simple returns a term that makes no new value.
func (g *generator) simple() string {
	switch {
	case g.careless && g.chance(8):
		return pick(g, "X0", "X1", "X2", "_")
	case len(g.bound) > 0 && g.chance(80):
		return pick(g, g.bound...)
	}
	return g.value()
}

// small is arithmetic that cannot overflow.
func (g *generator) small() string { return "(" + g.simple() + `\7)` }

func (g *generator) term() string {
	switch g.IntN(16) {
	case 0, 1, 2:
		return g.small() + pick(g, "+", "-", "*", "/", `\`, "&", "?", "^", "**") + g.small()
	case 3:
		return g.small() + pick(g, "+", "-", "*", "&", "?", "^") + g.small() + pick(g, "+", "-", "*", "&", "?", "^") + "2"
	case 4:
		return pick(g, "-"+g.simple(), "~"+g.small(), "|"+g.small()+"|")
	case 5:
		return pick(g, "f("+g.simple()+")", "("+g.simple()+","+g.simple()+")")
	case 6:
		return "(" + g.small() + ".." + pick(g, "1", "2", g.small()) + ")"
	case 7:
		return "(" + g.simple() + ";" + g.simple() + ")"
	}
	return g.simple()
}

func (g *generator) variable() string {
	g.fresh++
	return fmt.Sprint("X", g.fresh-1)
}

// binding writes a literal with patterns, whose variables are bound afterwards.
func (g *generator) binding(write func(pattern func() string) string) string {
	var added []string
	text := write(func() string {
		if g.chance(20) {
			return pick(g, g.simple(), g.simple(), g.term(), "_")
		}
		v := g.variable()
		added = append(added, v)
		if g.chance(10) {
			return pick(g, v+"+1", "2*"+v, "1-"+v, "-"+v, "f("+v+")", "("+v+",_)", "-f("+v+")")
		}
		return v
	})
	g.bound = append(g.bound, added...)
	return text
}

func (g *generator) positive(highest int) string {
	s := g.predicate(0, highest)
	if g.chance(30) {
		s = signatures[3]
	}
	return g.binding(func(pattern func() string) string { return g.atom(s, pattern) })
}

func (g *generator) relation() string { return pick(g, "=", "!=", "<", "<=", ">", ">=") }
func (g *generator) sign() string     { return pick(g, "", "", "", "not ", "not not ") }

func (g *generator) test() string {
	if g.chance(50) {
		return g.sign() + g.term() + " " + g.relation() + " " + g.term()
	}
	s, argument := g.predicate(0, g.level-1), g.term
	if s.name != "-r" || g.careless {
		argument = func() string { return pick(g, g.simple(), g.simple(), g.term(), "_") }
	}
	return pick(g, "not ", "not ", "not not ") + g.atom(s, argument)
}

// local writes a condition, and then something that may use its variables.
func (g *generator) local(subject func() string) string {
	outer := slices.Clone(g.bound)
	condition := g.list(1+g.IntN(2), ", ", func() string { return g.positive(g.level - 1) })
	if g.chance(40) {
		condition += ", " + g.test()
	}
	text := subject() + " : " + condition
	g.bound = outer
	return text
}

func (g *generator) aggregate() string {
	op := pick(g, "#count", "#sum", "#sum+", "#min", "#max")
	tuple := func() string {
		return pick(g, g.small(), g.small()+","+g.simple(), g.small()+","+g.term())
	}
	if op == "#count" || op == "#min" || op == "#max" {
		tuple = func() string { return g.list(1+g.IntN(2), ",", g.simple) }
	}
	text := op + " { " + g.list(1+g.IntN(2), "; ", func() string { return g.local(tuple) }) + " }"
	switch g.IntN(4) {
	case 0:
		return g.sign() + text + " " + g.relation() + " " + g.small()
	case 1:
		return g.sign() + g.small() + " " + g.relation() + " " + text + " " + g.relation() + " " + pick(g, "2", "a", g.small())
	}
	g.bound = append(g.bound, g.variable())
	return g.bound[len(g.bound)-1] + " = " + text
}

func (g *generator) literal(recursive bool) string {
	switch kind := g.IntN(12); {
	case kind < 4:
		return g.test()
	case kind < 6 && !recursive:
		value := g.term()
		return g.binding(func(pattern func() string) string { return pattern() + " = " + value })
	case kind < 8 && !recursive:
		return g.aggregate()
	case kind < 9:
		return g.local(func() string {
			return pick(g, g.test(), g.atom(g.predicate(0, g.level-1), g.term), "#false")
		})
	case recursive:
		return g.positive(g.level)
	}
	return g.positive(g.level - 1)
}

func (g *generator) rule() string {
	head := g.predicate(1, 4)
	g.level, g.bound, g.fresh = head.level, nil, 0
	recursive, argument := g.chance(30), g.term
	body := []string{g.positive(g.level - 1)}
	if recursive {
		argument = func() string { return pick(g, g.simple(), g.simple(), "("+g.small()+`+1)\4`) }
		body = append(body, g.atom(g.predicate(g.level, g.level), func() string {
			g.bound = append(g.bound, g.variable())
			return g.bound[len(g.bound)-1]
		}))
	}
	for range g.IntN(3) {
		body = append(body, g.literal(recursive))
	}
	g.Shuffle(len(body), func(a, b int) { body[a], body[b] = body[b], body[a] })
	if !recursive && g.chance(3) {
		return ":- " + strings.Join(body, "; ") + "; d(1,2)."
	}
	return g.atom(head, argument) + " :- " + strings.Join(body, "; ") + "."
}

func (g *generator) facts(count int, s signature) string {
	g.bound = nil
	return g.list(count, " ", func() string { return g.atom(s, g.term) + "." })
}

// starters give the random rules something to work on.
const starters = `p(X) :- d(1,X). q(X,Y) :- given(X), d(a,Y). r(X+4) :- d(a,X), on(2). t(X,Y) :- d(1,X), d(a,Y).
`

func (g *generator) program() (rules, context string) {
	rules = "#const k = 1+1. %* a %* nested *% comment *%\n" + g.facts(4, signatures[0]) + "\n" + g.facts(5, signatures[1]) + "\n"
	context = g.facts(3, signatures[2])
	if g.chance(30) {
		context += " " + g.facts(1, pick(g, signatures[0], signatures[1]))
	}
	return rules + starters + g.list(10, "\n", g.rule) + "\n", context
}
