package facts

import (
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// maxProduct bounds the tuples of values that are tried for a pattern which no relation lists.
const maxProduct = 2_000_000

// addBodies takes the atoms first, for comparisons range over their values.
func (t *Task) addBodies() error {
	t.Bodies = make([]*Relation, len(t.Space.Bodies))
	for i := range t.Bodies {
		if pattern := &t.Space.Bodies[i]; pattern.Binds() {
			t.Bodies[i] = t.selection(pattern)
		}
	}
	for i := range t.Bodies {
		if pattern := &t.Space.Bodies[i]; !pattern.Binds() {
			if t.Bodies[i] = t.product(pattern, false, t.comparing(pattern)); t.Bodies[i] == nil {
				return pattern.Mode.Pos.Errorf("the comparison stands for more than %d ground ones; "+
					"give its variables types with fewer values", maxProduct)
			}
		}
	}
	return nil
}

func (t *Task) selection(pattern *bias.Pattern) *Relation {
	atom := pattern.Literal.Formula.(logic.Atom)
	whole := t.relations[atom.Predicate()]
	if isPlain(atom) && !t.Bias.TypeAtoms {
		return whole
	}
	selected, scenes := NewRelation(len(pattern.Types), whole.Varies || t.typesVary(pattern)), 1
	if selected.Varies && !whole.Varies {
		scenes = len(t.violated)
	}
	var row []int32
	for scene := range int32(scenes) {
		for n := range whole.count {
			if row = row[:0]; !whole.Varies {
				row = append(row, scene)
			}
			row = append(row, whole.Tuple(n)...)
			if values, ok := t.Match(pattern, row); ok {
				selected.Insert(values)
			}
		}
	}
	return selected
}

// Match takes a scene and the arguments of an atom. If they fit a pattern for its predicate, it
// returns the scene and the values of the pattern's variables.
func (t *Task) Match(pattern *bias.Pattern, row []int32) (values []int32, ok bool) {
	if atom := pattern.Literal.Formula.(logic.Atom); isPlain(atom) {
		values, ok = row, true
	} else {
		values, ok = t.Terms.matchAll(row[:1:1], atom.Args, row[1:])
	}
	for i := 0; ok && t.Bias.TypeAtoms && i < len(pattern.Types); i++ {
		ok = t.domain(pattern.Types[i]).Has([]int32{row[0], values[1+i]})
	}
	return values, ok
}

func (t *Task) typesVary(pattern *bias.Pattern) bool {
	return t.Bias.TypeAtoms && slices.ContainsFunc(pattern.Types, func(name string) bool { return t.domain(name).Varies })
}

// domain returns the values that a variable of a type can have.
func (t *Task) domain(name string) *Relation {
	if t.Bias.TypeAtoms {
		return t.relations[sdk.Predicate{Name: name, Arity: 1}]
	}
	if t.domains[name] != nil {
		return t.domains[name]
	}
	domain := NewRelation(1, false)
	collect := func(types []string, values []int32) {
		for i, value := range values[len(values)-len(types):] {
			if types[i] == name || types[i] == bias.AnyType || name == bias.AnyType {
				domain.Insert([]int32{0, value})
			}
		}
	}
	for i, r := range t.Bodies {
		for n := int32(0); t.Space.Bodies[i].Binds() && n < r.count; n++ {
			collect(t.Space.Bodies[i].Types, r.Tuple(n))
		}
	}
	for i, head := range t.Space.Heads {
		for _, values := range t.Queries(i) {
			collect(head.Types, values)
		}
	}
	t.domains[name] = domain
	return domain
}

// Queries yields the number of each goal that a head pattern can derive, with what Match returns.
func (t *Task) Queries(head int) func(yield func(int32, []int32) bool) {
	pattern := &t.Space.Heads[head]
	predicate := slices.Index(t.Learned, pattern.Literal.Formula.(logic.Atom).Predicate())
	return func(yield func(int32, []int32) bool) {
		for i, goal := range t.Goals {
			if goal.Predicate != predicate {
				continue
			}
			if values, ok := t.Match(pattern, goal.Row); ok && !yield(int32(i), values) {
				return
			}
		}
	}
}

func (t *Task) comparing(pattern *bias.Pattern) func(row []int32) bool {
	comparison, variables, values := pattern.Literal.Formula.(logic.Comparison), pattern.Variables(), logic.Substitution{}
	replace := func(term logic.Term) logic.Term { return fold(values.Replace(term)) }
	return func(row []int32) bool {
		for i, variable := range variables {
			values[variable.(logic.Variable)] = t.Terms.Value(row[1+i])
		}
		left, right := logic.MapTerm(comparison.Left, replace), logic.MapTerm(comparison.Right, replace)
		return logic.IsValue(left) && logic.IsValue(right) && comparison.Op.Holds(logic.Compare(left, right))
	}
}

// Complement returns the values of its types for which a body pattern does not hold, or nil if
// there are too many to try.
func (t *Task) Complement(body int) *Relation {
	r := t.Bodies[body]
	return t.product(&t.Space.Bodies[body], r.Varies, func(row []int32) bool { return !r.Has(row) })
}

func (t *Task) product(pattern *bias.Pattern, varies bool, keep func(row []int32) bool) *Relation {
	r, tried := NewRelation(len(pattern.Types), varies || t.typesVary(pattern)), 0
	var extend func(row []int32)
	extend = func(row []int32) {
		if len(row) > len(pattern.Types) {
			if tried++; keep(row) {
				r.Insert(row)
			}
			return
		}
		values, width := t.domain(pattern.Types[len(row)-1]).in(row[0])
		for i := width - 1; i < len(values) && tried <= maxProduct; i += width {
			extend(append(row, values[i]))
		}
	}
	for scene := range int32(len(t.violated)) {
		if r.Varies || scene == 0 {
			extend(append(make([]int32, 0, 1+len(pattern.Types)), scene))
		}
	}
	if tried > maxProduct {
		return nil
	}
	return r
}

// in returns the tuples that hold in a scene, end to end, and their width.
func (r *Relation) in(scene int32) ([]int32, int) {
	if !r.Varies {
		return r.tuples, r.width
	}
	return r.Index(1).Lookup([]int32{scene}, Whole(1)), r.width
}
