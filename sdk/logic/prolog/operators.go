package prolog

import (
	"maps"
	"strings"

	"example.com/abl/sdk/logic"
)

// The priorities of a clause and of an argument.
const (
	clausePriority   = 1200
	argumentPriority = 999
)

// An operator has a priority, and the highest that each operand may have.
type operator struct{ priority, left, right int }

type operators struct{ prefix, infix map[string]operator }

// standard holds SWI-Prolog's own operators.
var standard = func() operators {
	table := operators{map[string]operator{}, map[string]operator{}}
	for _, row := range []struct {
		priority    int
		form, names string
	}{
		{1200, "xfx", ":- --> =>"}, {1200, "fx", ":- ?-"},
		{1150, "fx", "dynamic discontiguous initialization meta_predicate module_transparent multifile public table"},
		{1150, "fx", "thread_initialization thread_local volatile"},
		{1105, "xfy", "|"}, {1100, "xfy", ";"}, {1050, "xfy", "-> *->"}, {1000, "xfy", ","}, {900, "fy", `\+`}, {800, "xfx", ":="},
		{700, "xfx", `< = =.. =@= \=@= =:= =< == =\= > >= @< @=< @> @>= \= \== as is >:< :<`}, {600, "xfy", ":"},
		{500, "yfx", `+ - /\ \/`}, {400, "yfx", "* / // mod rdiv << >> rem div xor"},
		{200, "xfx", "**"}, {200, "xfy", "^"}, {200, "fy", `- + \`}, {1, "fx", "$"},
	} {
		for name := range strings.FieldsSeq(row.names) {
			table.define(row.priority, row.form, name)
		}
	}
	return table
}()

// define reports whether the form is that of a prefix or an infix operator.
func (o operators) define(priority int, form, name string) bool {
	below := priority - 1
	op, known := map[string]operator{
		"fx": {priority, 0, below}, "fy": {priority, 0, priority},
		"xfx": {priority, below, below}, "xfy": {priority, below, priority}, "yfx": {priority, priority, below},
	}[form]
	table := o.infix
	if len(form) == 2 {
		table = o.prefix
	}
	if table[name] = op; op.priority <= 0 {
		delete(table, name)
	}
	return known
}

// finiteDomains declares the operators of library(clpfd).
const finiteDomains = `op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/), op(720, yfx, #/\),
	op(710, fy, #\), op(700, xfx, [#=, #\=, #<, #>, #=<, #>=, in, ins]), op(450, xfx, ..)`

// obey carries out a directive that declares operators, which changes how the rest is read.
func (p *parser) obey(goal logic.Term) {
	if FormatTerm(goal) == "use_module(library(clpfd))" {
		declarations, _ := ParseTerm(finiteDomains)
		for _, declaration := range conjuncts(declarations) {
			p.obey(declaration)
		}
	}
	args, ok := match(goal, "op", 3)
	if !ok {
		return
	}
	p.operators = operators{maps.Clone(p.prefix), maps.Clone(p.infix)}
	priority, _ := args[0].(logic.Number)
	names, tail := Elements(args[2])
	if tail != nil {
		names = append(names, tail)
	}
	for _, name := range names {
		if !p.define(int(priority), args[1].String(), logic.NameOfTerm(name)) {
			p.fail("operators of the form %s are not supported; write such terms as name(Argument)", args[1])
		}
	}
}
