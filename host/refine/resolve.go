package refine

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A resolution is a program in which some rules give way to the learned ones.
//
// The body of a learned rule keeps the value that it has in the unrevised program. Where no such
// body holds, every revised rule fires as it did, and so nothing changes. Where some do, the first
// such rule fires, and the revised rules below it do not.
type resolution struct {
	*program
	revisions map[int]*revision
	disturbed map[sdk.Predicate]bool // the predicates whose values the revisions may change
	// shadows derive the disturbed targets as they were, for the learned bodies to read. Without
	// them, a learned rule would suppress the very target that makes it fire.
	shadows  []logic.Rule
	shielded []logic.Rule // the program's rules, reading shadows where they must
	// signals tell that learned rules fire, where their own heads cannot.
	signals  []logic.Rule
	signalOf map[string]string // by the list of those rules
	coined   []string          // the names of shadows and signals
}

// A revision is the rules that replace one.
type revision struct {
	rules       []logic.Rule
	specialised bool // they have the paper's form
	reason      string
}

// resolve revises the losers of the clashes. Those listed as idle do not get the paper's form.
func (p *program) resolve(clashes []clash, idle []int) *resolution {
	r := &resolution{program: p, revisions: map[int]*revision{}, shielded: slices.Clone(p.rules), signalOf: map[string]string{}}
	var losers []int
	var revised []sdk.Predicate
	ambiguous := map[int]bool{}
	for _, c := range clashes {
		losers, revised = append(losers, c.loser), append(revised, head(p.rules[c.loser]))
		ambiguous[c.loser] = ambiguous[c.loser] || c.winner == c.loser
	}
	r.disturbed = p.dependents(revised)
	r.shieldLearnedBodies()
	for _, loser := range slices.Compact(slices.Sorted(slices.Values(losers))) {
		rule, reason := r.shielded[loser], "to give way to the learned rules"
		if ambiguous[loser] {
			rule, reason = r.keepLeast(loser), "to give one target, the least"
		}
		rules, specialised := r.giveWay(loser, rule, slices.Contains(idle, loser))
		r.revisions[loser] = &revision{rules, specialised, reason}
	}
	return r
}

// shieldLearnedBodies makes all that the learned bodies rest on read shadows in place of disturbed
// targets. Only targets are copied, since a context may add facts to any other predicate.
func (r *resolution) shieldLearnedBodies() {
	var read []sdk.Predicate
	for _, i := range r.learned {
		read = append(read, bodyPredicates(r.rules[i])...)
	}
	support, names := r.graph.Reachable(read...), map[sdk.Predicate]string{}
	for _, target := range r.Knowledge.Targets {
		if support[target] && r.disturbed[target] {
			names[target] = r.coin("unrevised_", target)
		}
	}
	for i, rule := range r.rules {
		if names[head(rule)] != "" {
			r.shadows = append(r.shadows, rename(rule, names))
		}
		isRead := r.isLearned(i) || support[head(rule)] && !derivesTarget(&r.Knowledge, rule)
		if isRead && slices.ContainsFunc(bodyPredicates(rule), func(p sdk.Predicate) bool { return names[p] != "" }) {
			r.shielded[i].Body = rename(rule, names).Body
			r.revisions[i] = &revision{rules: r.shielded[i : i+1], reason: "to read the unrevised targets"}
		}
	}
}

func rename(rule logic.Rule, names map[sdk.Predicate]string) logic.Rule {
	for predicate, name := range names {
		rule = rule.RenamePredicate(predicate, name)
	}
	return rule
}

// giveWay makes a rule yield to all its superiors, and not just to those that the data showed it to
// conflict with.
func (r *resolution) giveWay(loser int, rule logic.Rule, idle bool) (rules []logic.Rule, specialised bool) {
	var rivals []int
	var overlaps []overlap
	for _, winner := range r.superiors(loser) {
		if o := r.laws.overlap(rule, r.shielded[winner]); !o.harmless {
			rivals, overlaps = append(rivals, winner), append(overlaps, o)
		}
	}
	if rules, ok := r.laws.specialise(rule, overlaps); ok && !idle {
		return rules, true
	}
	return []logic.Rule{{Head: rule.Head, Body: slices.Concat(rule.Body, r.guards(loser, rivals))}}, false
}

// guards returns literals that hold unless a rival, or another of the loser's superiors, fires.
func (r *resolution) guards(loser int, rivals []int) []logic.Literal {
	var guards []logic.Literal
	superiors := r.superiors(loser)
	outranks := func(rule int) bool { return slices.Contains(superiors, rule) }
	for _, rival := range rivals {
		target := head(r.rules[rival])
		differs := func(rule int) bool { return head(r.rules[rule]) != target }
		learned := slices.DeleteFunc(slices.Clone(r.learned), differs)
		var name string
		switch {
		case !all(learned, outranks):
			name = r.signal(rival)
		case len(learned) < len(slices.DeleteFunc(slices.Clone(r.contenders), differs)),
			r.rules[rival].Head.Negative && target.Arity > 0: // clingo refuses not -p(_)
			name = r.signal(learned...)
		default:
			name = target.Name
		}
		guard := logic.NewAtom(name, slices.Repeat([]logic.Term{logic.Anonymous}, target.Arity)...)
		guards = append(guards, logic.Literal{Sign: logic.Not, Formula: guard})
	}
	return r.laws.shorten(nil, guards)
}

// signal names a predicate that has just what some learned rules for one target derive.
func (r *resolution) signal(rules ...int) string {
	key := fmt.Sprint(rules)
	if r.signalOf[key] == "" {
		r.signalOf[key] = r.coin("learned_", head(r.rules[rules[0]]))
		for _, i := range rules {
			rule := r.shielded[i]
			rule.Head = &logic.Atom{Name: r.signalOf[key], Args: rule.Head.Args, Pooled: rule.Head.Pooled}
			r.signals = append(r.signals, rule)
		}
	}
	return r.signalOf[key]
}

// keepLeast restates a learned rule that can derive several atoms, so that it derives the least.
func (r *resolution) keepLeast(rule int) logic.Rule {
	target, signal := head(r.rules[rule]), r.signal(rule)
	least, leastArgs := variables("X", target.Arity)
	other, otherArgs := variables("Y", target.Arity)
	return logic.Rule{Head: new(logic.NewAtom(target.Name, leastArgs...)), Body: []logic.Literal{
		positive(logic.NewAtom(signal, leastArgs...)),
		positive(logic.Conditional{
			Consequent: positive(logic.Comparison{Left: least, Op: logic.LessOrEqual, Right: other}),
			Condition:  []logic.Literal{positive(logic.NewAtom(signal, otherArgs...))},
		}),
	}}
}

// variables returns n variables, both as one term and as a list.
func variables(stem string, n int) (logic.Term, []logic.Term) {
	if n == 1 {
		return logic.Variable(stem), []logic.Term{logic.Variable(stem)}
	}
	list := make([]logic.Term, n)
	for i := range list {
		list[i] = logic.Variable(fmt.Sprint(stem, i+1))
	}
	return logic.Function{Args: list}, list
}

// coin makes up a name from a target's that nothing else has.
func (r *resolution) coin(prefix string, target sdk.Predicate) string {
	stem := prefix + strings.Replace(target.Name, "-", "not_", 1)
	name := stem
	for n := 2; r.mentions(name) || slices.Contains(r.coined, name); n++ {
		name = fmt.Sprint(stem, n)
	}
	r.coined = append(r.coined, name)
	return name
}

func (p *program) mentions(name string) bool {
	return strings.Contains(p.text, name) ||
		slices.ContainsFunc(p.Knowledge.Targets, func(target sdk.Predicate) bool { return target.Name == name }) ||
		slices.ContainsFunc(p.Knowledge.Concepts, func(concept sdk.Concept) bool { return concept.Name == name }) ||
		slices.ContainsFunc(p.Shapes, func(shape *sdk.Shape) bool { return strings.Contains(shape.Context, name) })
}

// disturbedContenders lists the old rules for targets that are unrevised, but read what may have changed.
func (r *resolution) disturbedContenders() []int {
	return slices.DeleteFunc(slices.Clone(r.contenders), func(i int) bool {
		return r.isLearned(i) || r.revisions[i] != nil || !readsAny(r.rules[i], r.disturbed)
	})
}
