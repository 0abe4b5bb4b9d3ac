package reduce

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/reduce/internal/abduction"
)

const (
	switchName = "__switch"
	// maxRows bounds the facts of a plain task.
	maxRows = 2_000_000
)

// An opening is a task grounded with an unknown for each atom that a rule could derive.
//
// Examples in which the body literals hold alike are one situation. No rule can tell them apart,
// so they share their unknowns.
type opening struct {
	*task
	names      *namer
	tables     []*table
	varies     bool // some table does, so a plain task's atoms name their situation
	network    *abduction.Network
	guides     map[abduction.Node]float64 // rewards that end with abduction
	atoms      []*atom
	situations map[string]*situation // by the rows of the tables that vary
	rows       int
}

// A table is a relation that a body may use.
type table struct {
	name    string
	literal logic.Literal // what a row stands for, over V1, V2, ...; no formula if it adds nothing to a rule
	types   []string
	mode    bias.Mode // for its recall and options
	view    sdk.Predicate
	varies  bool
	facts   []string
}

// columns lists the types of the arguments of the table's facts.
func (t *table) columns() []string {
	if t.varies {
		return append([]string{situationType}, t.types...)
	}
	return t.types
}

// binds reports whether the table stands for a positive atom.
func (t *table) binds() bool {
	_, isAtom := t.literal.Formula.(logic.Atom)
	return isAtom && t.literal.Sign == logic.Positive
}

type situation struct {
	name  string
	atoms map[string]*atom
	nodes map[circuit.Gate]abduction.Node // for the gates that all examples share
}

func situationName(n int) string { return fmt.Sprint("e", n+1) }

// An atom is a ground instance of a head pattern, in one situation.
type atom struct {
	abduction.Unknown
	pattern   int
	values    []logic.Term
	situation *situation
}

func open(ctx context.Context, t *task) (*opening, error) {
	o := &opening{task: t, names: newNamer(), network: abduction.NewNetwork(), guides: map[abduction.Node]float64{}, situations: map[string]*situation{}}
	rules := slices.Concat(o.typeRules(), o.headRules(), o.tableRules())
	knowledge := &sdk.Knowledge{Sources: append(slices.Clip(t.sources), source("the rules made from "+t.Bias.Name, rules))}
	shapes := make([]*sdk.Shape, len(t.examples))
	for i, e := range t.examples {
		shapes[i] = &sdk.Shape{Context: e.Context}
	}
	program, err := ground.New(ctx, knowledge, ground.Options{Switch: switchName, Shapes: shapes, Feedback: true})
	if err != nil {
		return nil, err
	}
	for _, table := range o.tables {
		table.varies = !program.IsStatic(table.view)
		if o.varies = o.varies || table.varies; !table.varies && len(table.types) > 0 {
			o.addRows(table, o.rowsOf(program.Static(), table))
		}
	}
	for i, shape := range shapes {
		if err := o.addExample(ctx, program, shape, &t.examples[i]); err != nil {
			return nil, err
		}
	}
	o.network.Close()
	return o, nil
}

func source(name string, rules []string) sdk.Source {
	return sdk.Source{Name: name, Text: strings.Join(rules, "\n") + "\n"}
}

func variables(n int) []logic.Term { return (&bias.Pattern{Types: make([]string, n)}).Variables() }

func holds(atom logic.Atom) logic.Literal { return logic.Literal{Formula: atom} }

func ruleText(head logic.Atom, body ...logic.Literal) string {
	return logic.Rule{Head: &head, Body: body}.String()
}

func (o *opening) typeAtom(name string, value logic.Term) logic.Atom {
	if o.declared.TypeAtoms {
		return logic.NewAtom(name, value)
	}
	return logic.NewAtom("__type_"+name, value)
}

func (o *opening) guards(types []string) (guards []logic.Literal) {
	for i, variable := range variables(len(types)) {
		guards = append(guards, holds(o.typeAtom(types[i], variable)))
	}
	return guards
}

// isDependent reports whether learned rules can change where a body pattern holds.
func (t *task) isDependent(pattern bias.Pattern) bool {
	atom, isAtom := pattern.Literal.Formula.(logic.Atom)
	return isAtom && t.dependent(atom.Predicate())
}

// typeRules give a type the values that a body atom can give its variables: no safe rule has others.
func (o *opening) typeRules() (rules []string) {
	for _, pattern := range o.space.Bodies {
		if pattern.Binds() && !o.isDependent(pattern) && !o.declared.TypeAtoms {
			for i, variable := range pattern.Variables() {
				rules = append(rules, ruleText(o.typeAtom(pattern.Types[i], variable), pattern.Literal))
			}
		}
	}
	return rules
}

func (o *opening) headRules() (rules []string) {
	for i, pattern := range o.space.Heads {
		name := logic.Function{Name: "head", Args: append([]logic.Term{logic.Number(i)}, pattern.Variables()...)}
		body := append(o.guards(pattern.Types), holds(logic.NewAtom(switchName, name)))
		rules = append(rules, ruleText(pattern.Literal.Formula.(logic.Atom), body...))
	}
	return rules
}

// tableRules make a table of each body pattern, and of its negation, over the values of its types.
func (o *opening) tableRules() (rules []string) {
	add := func(t *table, body ...logic.Literal) {
		t.view = sdk.Predicate{Name: fmt.Sprint("__view", len(o.tables)), Arity: len(t.types)}
		o.tables = append(o.tables, t)
		rules = append(rules, ruleText(logic.NewAtom(t.view.Name, variables(len(t.types))...), append(body, o.guards(t.types)...)...))
	}
	for _, pattern := range o.space.Bodies {
		if o.isDependent(pattern) {
			continue
		}
		for _, literal := range signs(pattern) {
			add(&table{name: o.names.fresh("b", literal.String()), literal: literal, types: pattern.Types, mode: *pattern.Mode}, literal)
		}
	}
	for _, name := range o.declared.Types() {
		if o.declared.TypeAtoms {
			add(&table{name: o.names.fresh("is", name), types: []string{name}})
		}
	}
	return rules
}

// signs lists a pattern's literal with each sign that its mode allows.
func signs(pattern bias.Pattern) (literals []logic.Literal) {
	if !pattern.Mode.Negative {
		literals = append(literals, pattern.Literal)
	}
	if pattern.Binds() && !pattern.Mode.Positive {
		literals = append(literals, logic.Literal{Sign: logic.Not, Formula: pattern.Literal.Formula})
	}
	return literals
}

// rowsOf lists the arguments of a table's facts, sorted.
func (o *opening) rowsOf(g *ground.Grounding, t *table) (rows []string) {
	for args := range g.Atoms(t.view) {
		rows = append(rows, strings.Join(o.names.values(g.Atom(t.view, args).Args), ","))
	}
	slices.Sort(rows)
	return rows
}

func (o *opening) addRows(t *table, rows []string, first ...string) {
	for _, row := range rows {
		args := strings.Trim(strings.Join(append(first, row), ","), ",")
		t.facts = append(t.facts, t.name+"("+args+").")
	}
	o.rows += len(rows)
}

func (o *opening) situationOf(g *ground.Grounding) *situation {
	rows := make([][]string, len(o.tables))
	for i, t := range o.tables {
		if t.varies {
			rows[i] = o.rowsOf(g, t)
		}
	}
	key := fmt.Sprintf("%q", rows)
	if o.situations[key] == nil {
		s := &situation{name: situationName(len(o.situations)), atoms: map[string]*atom{}, nodes: map[circuit.Gate]abduction.Node{}}
		o.situations[key] = s
		for i, t := range o.tables {
			o.addRows(t, rows[i], s.name)
		}
	}
	return o.situations[key]
}

func (o *opening) addExample(ctx context.Context, program *ground.Program, shape *sdk.Shape, e *example) error {
	g, err := program.Ground(ctx, shape)
	if err != nil {
		return err
	}
	included, violated, err := g.Conditions(&sdk.Observation{True: e.Inclusions})
	if err != nil {
		return err
	}
	excluded, _, err := g.Conditions(&sdk.Observation{True: e.Exclusions})
	if err != nil {
		return err
	}
	c := &copier{opening: o, grounding: g, situation: o.situationOf(g), own: map[circuit.Gate]abduction.Node{}}
	o.reward(e, c.copyAll(included), o.network.Nor(c.copyAll(append(excluded, violated...))...))
	c.closeLoops()
	if o.rows > maxRows {
		return mistake.Errorf("%s: the body modes hold in more than %d ways; use fewer modes, or mark some (positive)", o.Bias.Name, maxRows)
	}
	return nil
}

// reward gives an example's weight to its being covered. Changing one unknown at a time would never
// cover a symbolic one with many inclusions, so each of those earns the weight too: for good if
// the example is hard, which is to ask no more, and otherwise only as a guide to abduction.
func (o *opening) reward(e *example, included []abduction.Node, nothingExcluded abduction.Node) {
	matches := o.network.And(append(included, nothingExcluded)...)
	if e.Negative {
		matches = o.network.Nor(matches)
	}
	o.network.Reward(matches, e.nats)
	if o.Symbolic == nil || e.Negative || len(included) < 2 {
		return
	}
	for _, inclusion := range included {
		part := o.network.And(inclusion, nothingExcluded)
		if o.network.Reward(part, e.nats); e.nats < hard {
			o.guides[part] = e.nats
		}
	}
}
