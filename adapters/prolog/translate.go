package prolog

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/swipl"
)

//go:embed runtime.pl
var runtime string

// translation is the language of a program in the default language, whose meaning it keeps.
// Predicates that recur are tabled, so that they end as they would bottom-up. So are those that
// rules derive from the program's own facts, whose tables then serve every case.
type translation struct {
	targets []sdk.Predicate
	defined logic.Constants
	tabled  map[sdk.Predicate]bool
	settled map[sdk.Predicate]bool // each depends only on predicates that have rules or facts
}

func translate(knowledge *sdk.Knowledge) (*translation, []sdk.Source, error) {
	t := &translation{targets: knowledge.Targets, tabled: map[sdk.Predicate]bool{}, settled: map[sdk.Predicate]bool{}}
	program, err := logic.ParseSources(knowledge.Sources...)
	if err != nil {
		return nil, nil, err
	}
	if t.defined, err = program.Constants(); err != nil {
		return nil, nil, err
	}
	rules, err := t.defined.Expand(program.Rules)
	if err != nil {
		return nil, nil, err
	}
	graph := analysis.NewGraph(rules)
	t.findSettled(graph, rules)
	if err := t.findRecursion(graph, rules); err != nil {
		return nil, nil, err
	}
	lines := t.declarations(slices.Concat(graph.Predicates, knowledge.Targets, []sdk.Predicate{analysis.Violation}))
	for _, rule := range rules {
		clause, err := writeClause(rule)
		if err != nil {
			return nil, nil, err
		}
		lines = append(lines, clause)
	}
	return t, []sdk.Source{{Name: "the translation of " + sdk.NamesOf(knowledge.Sources), Text: runtime + strings.Join(lines, "\n") + "\n"}}, nil
}

// findRecursion refuses recursion through negation or an aggregate, for which tables are not enough.
func (t *translation) findRecursion(graph *analysis.Graph, rules []logic.Rule) error {
	if err := graph.Stratified(); err != nil {
		return err
	}
	component := map[sdk.Predicate]int{}
	for i, members := range graph.Components() {
		for _, member := range members {
			component[member] = i
		}
	}
	for _, rule := range rules {
		head := analysis.HeadOf(rule)
		for _, literal := range rule.Body {
			if atom, ok := literal.Formula.(logic.Atom); ok && component[atom.Predicate()] == component[head] {
				if literal.Sign != logic.Positive {
					return literal.Pos.Errorf("%s recurs through negation, which cannot be translated to Prolog; use the default reasoner or clingo", head)
				}
				t.tabled[head] = true
			}
		}
	}
	return nil
}

func (t *translation) findSettled(graph *analysis.Graph, rules []logic.Rule) {
	needs := map[sdk.Predicate][]sdk.Predicate{}
	derived := map[sdk.Predicate]bool{} // false for one that has only plain facts
	for _, rule := range rules {
		head := analysis.HeadOf(rule)
		derived[head] = derived[head] || rule.Head == nil || len(rule.Body) > 0 || !logic.IsValue(rule.Head.Term())
		needs[head] = append(needs[head], analysis.NewGraph([]logic.Rule{rule}).Predicates...)
	}
	for _, members := range graph.Components() {
		open := func(p sdk.Predicate) bool { return !t.settled[p] && !slices.Contains(members, p) }
		// The constraints also get the clauses that keep p and -p apart.
		varies := func(p sdk.Predicate) bool {
			return p == analysis.Violation || needs[p] == nil || slices.ContainsFunc(needs[p], open)
		}
		if slices.ContainsFunc(members, varies) {
			continue
		}
		for _, p := range members {
			t.settled[p], t.tabled[p] = true, derived[p]
		}
	}
}

func (t *translation) keepsTables(given []sdk.Predicate) bool {
	for p := range t.settled {
		if slices.Contains(given, sdk.Predicate{Name: t.givenName(p), Arity: p.Arity}) {
			return false
		}
	}
	return true
}

// declarations let any predicate lack clauses or have given facts, and keep p and -p apart.
func (t *translation) declarations(predicates []sdk.Predicate) (lines []string) {
	declared := map[sdk.Predicate]bool{}
	for i := 0; i < len(predicates); i++ {
		p := predicates[i]
		if declared[p] {
			continue
		}
		declared[p] = true
		given, goal := quote(t.givenName(p), '\''), call(ruleName(p), arguments(p)...)
		lines = append(lines, fmt.Sprintf(":- dynamic(%s/%d).", given, p.Arity))
		if t.tabled[p] {
			scope := "private"
			if t.settled[p] {
				scope = "shared"
			}
			lines = append(lines, fmt.Sprintf(":- table(%s/%d as %s).", ruleName(p), p.Arity, scope), goal+" :- "+call(given, arguments(p)...)+".")
		}
		if name, negative := strings.CutPrefix(p.Name, "-"); negative {
			positive := sdk.Predicate{Name: name, Arity: p.Arity}
			predicates = append(predicates, positive)
			lines = append(lines, ruleName(analysis.Violation)+" :- "+goal+", "+call(ruleName(positive), arguments(p)...)+".")
		}
	}
	slices.SortStableFunc(lines, func(a, b string) int { return strings.Compare(b[:1], a[:1]) }) // directives first
	return lines
}

// rulePrefix keeps the program's predicates, such as succ/2, apart from Prolog's.
const rulePrefix = "lp "

func ruleName(p sdk.Predicate) string { return quote(rulePrefix+p.Name, '\'') }

// givenName is that under which facts are added, which a tabled predicate cannot take itself.
func (t *translation) givenName(p sdk.Predicate) string {
	if t.tabled[p] {
		return "given " + p.Name
	}
	return rulePrefix + p.Name
}

func (t *translation) queries(*swipl.Engine) ([]swipl.Query, error) {
	queries := []swipl.Query{{Atom: swipl.Violation, Goal: call("once", ruleName(analysis.Violation))}}
	for _, target := range t.targets {
		goal := call(ruleName(target), arguments(target)...)
		if target.Arity == 0 {
			goal = call("once", goal)
		}
		queries = append(queries, swipl.Query{Atom: pattern(target), Goal: goal})
	}
	return queries, nil
}

func (t *translation) fact(atom logic.Atom) (string, sdk.Predicate) {
	predicate := sdk.Predicate{Name: t.givenName(atom.Predicate()), Arity: len(atom.Args)}
	return call(quote(predicate.Name, '\''), new(writer).values(atom.Args)...), predicate
}

func (*translation) takesList() bool              { return false }
func (t *translation) constants() logic.Constants { return t.defined }

// quote writes an atom or a string, by its mark.
func quote(text string, mark rune) string {
	var quoted strings.Builder
	for _, r := range text {
		if r < ' ' || r == '\\' || r == mark {
			fmt.Fprintf(&quoted, `\x%x\`, r)
		} else {
			quoted.WriteRune(r)
		}
	}
	return string(mark) + quoted.String() + string(mark)
}
