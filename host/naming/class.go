package naming

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A role is a place among a predicate's arguments that a class takes.
type role struct {
	predicate sdk.Predicate
	place     int
	byRules   bool // learned rules with bodies fill it, rather than facts
}

// describeClass describes a class, and in the same terms the other classes of its concept.
func (d *describer) describeClass(u Unknown, learned []logic.Rule) sdk.Query {
	q, roles := sdk.Query{Kind: u.Concept}, d.rolesOf(u, learned)
	var said []sdk.Clue
	for _, class := range d.classesOf(u.Concept) {
		if name, known := d.word(class); known && class.String() != u.Symbol {
			peer := sdk.Peer{Name: name}
			for _, r := range roles {
				peer.Clues = append(peer.Clues, d.cluesIn(r, class.String())...)
			}
			peer.Clues = distinct(peer.Clues)
			q.Peers, said = append(q.Peers, peer), append(said, peer.Clues...)
		}
	}
	var denials []sdk.Clue
	for _, r := range roles {
		q.Clues, denials = append(q.Clues, d.cluesIn(r, u.Symbol)...), append(denials, d.denials(r, u.Symbol, said)...)
	}
	q.Clues = slices.Concat(q.Clues, d.outcomes(u, learned), denials)
	return q
}

func (d *describer) classesOf(name string) (classes []logic.Term) {
	for _, concept := range d.Knowledge.Concepts {
		for _, class := range concept.Classes {
			if concept.Name == name {
				classes = append(classes, logic.NewParser("", class).Term())
			}
		}
	}
	return classes
}

func placeOf(symbol string, atom logic.Atom) int {
	return slices.IndexFunc(atom.Args, func(arg logic.Term) bool { return arg.String() == symbol })
}

// rolesOf lists where the learned rules put a class, and then where else it follows that it is.
func (d *describer) rolesOf(u Unknown, learned []logic.Rule) (roles []role) {
	add := func(atom logic.Atom, byRules bool) {
		r := role{atom.Predicate(), placeOf(u.Symbol, atom), byRules}
		switch i := slices.IndexFunc(roles, func(old role) bool { return old.predicate == r.predicate && old.place == r.place }); {
		case i >= 0:
			roles[i].byRules = roles[i].byRules || byRules
		case r.place >= 0:
			roles = append(roles, r)
		}
	}
	for _, rule := range learned {
		if rule.Head != nil {
			add(*rule.Head, len(rule.Body) > 0 && !logic.IsValue(rule.Head.Term()))
		}
	}
	taught := len(roles)
	for _, p := range d.predicates {
		if !d.isRecursive(p) {
			for _, atom := range d.entailed[p] {
				add(atom, false)
			}
		}
	}
	return append(roles[:taught], slices.DeleteFunc(roles[taught:], func(r role) bool { return !d.isTelling(r, u) })...)
}

// isTelling reports whether a role says a few things of a class, and not what it says of most.
func (d *describer) isTelling(r role, u Unknown) bool {
	const few = 3
	own, classes, alike := d.extension(r, u.Symbol), d.classesOf(u.Concept), 0
	for _, class := range classes {
		if slices.EqualFunc(own, d.extension(r, class.String()), func(a, b []logic.Term) bool { return keyOf(a) == keyOf(b) }) {
			alike++
		}
	}
	return len(own) <= few && alike < len(classes) && !slices.ContainsFunc(own, d.hasClassOf(u.Concept))
}

// hasClassOf tells the derived relations among classes, which mostly pair up those that share something.
func (d *describer) hasClassOf(concept string) func([]logic.Term) bool {
	return func(terms []logic.Term) bool {
		return slices.ContainsFunc(d.classesOf(concept), func(class logic.Term) bool { return placeOf(class.String(), logic.Atom{Args: terms}) >= 0 })
	}
}

// extension lists the other arguments of the entailed atoms in which a class has a role.
func (d *describer) extension(r role, class string) (tuples [][]logic.Term) {
	for _, atom := range d.entailed[r.predicate] {
		if atom.Args[r.place].String() == class {
			tuples = append(tuples, slices.Delete(slices.Clone(atom.Args), r.place, r.place+1))
		}
	}
	return tuples
}

func keyOf(terms []logic.Term) string { return fmt.Sprint(terms) }

type relation map[string]bool

func relationOf(tuples [][]logic.Term) relation {
	set := relation{}
	for _, tuple := range tuples {
		set[keyOf(tuple)] = true
	}
	return set
}

func (r relation) overlap(other relation) (count int) {
	for key := range r {
		if other[key] {
			count++
		}
	}
	return count
}

func (r relation) isWithin(other relation) bool { return r.overlap(other) == len(r) }

// cluesIn says what a role entails of a class: the background relations that it takes in whole, if
// rules fill it, and otherwise each fact.
func (d *describer) cluesIn(r role, class string) (clues []sdk.Clue) {
	tuples := d.extension(r, class)
	if r.byRules {
		for _, p := range d.widestWithin(r, relationOf(tuples)) {
			clues = append(clues, d.clueIn(r, d.wordings(p)...))
		}
		if len(clues) == 0 {
			clues = d.bodies(r, class)
		}
	} else {
		for _, tuple := range tuples {
			if len(tuple) == 0 {
				clues = append(clues, clueOf(qualities, d.wordings(r.predicate)))
			} else if phrase, ok := d.words(tuple); ok && phrase != "" {
				clues = append(clues, d.clueIn(r, phrase))
			}
		}
	}
	return clues[:min(len(clues), mostClues)]
}

// clueIn takes the first argument of a predicate for the subject.
func (d *describer) clueIn(r role, phrases ...string) sdk.Clue {
	clue := clueOf(d.wordings(r.predicate), phrases)
	for i, t := range clue.Wordings {
		if r.place > 0 {
			clue.Wordings[i].Subject, clue.Wordings[i].Object = t.Object, t.Subject
		}
	}
	return clue
}

// background returns the relations that could hold among the rest of a role's arguments.
func (d *describer) background(r role) map[sdk.Predicate]relation {
	relations := map[sdk.Predicate]relation{}
	for p, atoms := range d.entailed {
		if p.Arity == r.predicate.Arity-1 {
			relations[p] = relation{}
			for _, atom := range atoms {
				relations[p][keyOf(atom.Args)] = true
			}
		}
	}
	return relations
}

// widestWithin describes a learned relation by what it means, whichever way its rules happen to put that.
func (d *describer) widestWithin(r role, whole relation) (widest []sdk.Predicate) {
	parts := d.background(r)
	maps.DeleteFunc(parts, func(_ sdk.Predicate, part relation) bool { return !part.isWithin(whole) })
	for _, p := range d.predicates {
		part, within := parts[p]
		for _, other := range parts {
			within = within && (len(other) <= len(part) || !part.isWithin(other))
		}
		if within {
			widest = append(widest, p)
		}
	}
	return widest
}

// denials lists what is said of other classes, and never holds of this one.
func (d *describer) denials(r role, class string, said []sdk.Clue) (denials []sdk.Clue) {
	own := relationOf(d.extension(r, class))
	if !r.byRules || len(own) == 0 {
		return nil
	}
	parts := d.background(r)
	for _, p := range d.predicates {
		clue := d.clueIn(r, d.wordings(p)...)
		if part := parts[p]; len(part) > 0 && part.overlap(own) == 0 && slices.ContainsFunc(said, opensLike(clue)) {
			clue.Denied = true
			denials = append(denials, clue)
		}
	}
	return denials
}

// bodies reads out the rules that fill a role.
func (d *describer) bodies(r role, class string) (clues []sdk.Clue) {
	for _, rule := range d.rules {
		if rule.Head == nil || rule.Head.Predicate() != r.predicate || placeOf(class, *rule.Head) != r.place {
			continue
		}
		var parts []string
		for _, atom := range positiveAtoms(rule) {
			values, _ := d.words(atom.Args)
			parts = append(parts, strings.TrimSpace(d.wordings(atom.Predicate())[0]+" "+values))
		}
		if len(parts) > 0 {
			clues = append(clues, d.clueIn(r, strings.Join(parts, " and ")))
		}
	}
	return clues
}

// outcomes reads the rules that have a class in their body: beats :- shape(a,new1), shape(b,rock).
func (d *describer) outcomes(u Unknown, learned []logic.Rule) (clues []sdk.Clue) {
	for _, rule := range learned {
		var classes []logic.Term
		for _, atom := range positiveAtoms(rule) {
			if atom.Name == u.Concept && len(atom.Args) == 2 && logic.IsValue(atom.Args[1]) {
				classes = append(classes, atom.Args[1])
			}
		}
		place := placeOf(u.Symbol, logic.Atom{Args: classes})
		if rule.Head == nil || place < 0 {
			continue
		}
		if others, ok := d.words(slices.Concat(slices.Delete(classes, place, place+1), rule.Head.Args)); ok && others != "" {
			clues = append(clues, d.clueIn(role{predicate: rule.Head.Predicate(), place: place}, others))
		} else if ok {
			clues = append(clues, clueOf(qualities, d.wordings(rule.Head.Predicate())))
		}
	}
	return clues
}

// positiveAtoms are in the order of their text, which for labels is that of their slots.
func positiveAtoms(rule logic.Rule) (atoms []logic.Atom) {
	for _, literal := range rule.Body {
		if atom, isAtom := literal.Formula.(logic.Atom); isAtom && literal.Sign == logic.Positive {
			atoms = append(atoms, atom)
		}
	}
	slices.SortFunc(atoms, func(a, b logic.Atom) int { return strings.Compare(a.String(), b.String()) })
	return atoms
}
