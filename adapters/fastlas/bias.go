package fastlas

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/abl/adapters/internal/las"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// writeBias says what FastLAS takes no default for: the values of each type, which literals may be
// negated, and what a rule costs.
func writeBias(w *las.Writer) {
	b, typeName := w.Bias, w.TypeName()
	placeholder := func(kind, name string) logic.Term {
		if kind == "var" {
			name = typeName(name)
		}
		return las.Placeholder(kind, typePredicate(kind, name))
	}
	for _, mode := range b.Heads {
		w.Linef("#modeh(%s).", w.Literal(las.Fill(mode, placeholder)))
	}
	for _, mode := range b.Bodies {
		literal := w.Literal(las.Fill(mode, placeholder))
		if !mode.Negative {
			w.Linef("#modeb(%s).", literal)
		}
		if _, isAtom := mode.Formula.(logic.Atom); isAtom && !mode.Positive {
			w.Linef("#modeb(not %s).", literal)
		}
	}
	w.Linef("#maxv(%d).", b.MaxVariables)
	for _, rule := range append(scoring(b), comparedAreBound(b)...) {
		w.Linef(`#bias("%s").`, rule)
	}
	writeTypes(w, typeName)
}

func typePredicate(kind, name string) string { return las.TypePrefix + kind + "_" + name }

// general returns a mode with a variable of its own in place of each placeholder.
func general(mode bias.Mode) (literal logic.Literal, variables []logic.Term) {
	count := 0
	literal = las.Fill(mode, func(kind, _ string) logic.Term {
		count++
		variable := logic.Variable(fmt.Sprint("X", count))
		if kind == "var" {
			variables = append(variables, variable)
		}
		return variable
	})
	return literal, variables
}

// scoring returns the costs, and constraints for the limits that FastLAS's modes lack.
func scoring(b *bias.Bias) []string {
	rules := []string{fmt.Sprintf("penalty(%d, head).", b.HeadCost), fmt.Sprintf("penalty(%d, body(X)) :- in_body(X).", b.BodyCost)}
	if b.MaxBody > 0 {
		rules = append(rules, fmt.Sprintf(":- #count { X : in_body(X) } > %d.", b.MaxBody))
	}
	uses := map[string]int{}
	for _, mode := range b.Bodies {
		if atom, ok := mode.Formula.(logic.Atom); ok {
			uses[atom.Name]++
		}
	}
	for _, mode := range b.Bodies {
		// A constraint cannot tell a predicate's modes apart, nor hold a quote. Lifting checks the rest.
		literal, variables := general(mode)
		if atom, ok := mode.Formula.(logic.Atom); !ok || uses[atom.Name] > 1 || strings.Contains(literal.String(), `"`) {
			continue
		}
		if mode.Recall > 0 {
			rules = append(rules, fmt.Sprintf(":- #count { %s : in_body(%[1]s); neg(%[1]s) : in_body(neg(%[1]s)) } > %d.", literal, mode.Recall))
		}
		if mode.AntiReflexive {
			rules = append(rules, fmt.Sprintf(":- in_body((%s;neg(%[1]s))), %s = %s.", literal, variables[0], variables[1]))
		}
	}
	return rules
}

// comparedAreBound returns constraints that make an atom bind each variable of a comparison. FastLAS
// would let its type do that, which gives a rule outside the bias.
func comparedAreBound(b *bias.Bias) (rules []string) {
	compares := false
	for _, mode := range b.Bodies {
		literal, variables := general(mode)
		if _, isAtom := mode.Formula.(logic.Atom); !isAtom {
			compares = true
			continue
		}
		for i := 0; i < len(variables) && !strings.Contains(literal.String(), `"`); i++ {
			rules = append(rules, fmt.Sprintf("abl_bound(%s) :- in_body(%s).", variables[i], literal))
		}
	}
	if !compares || b.TypeAtoms {
		return nil
	}
	return append(rules, ":- in_body(binop(_,X,_)), not abl_bound(X).", ":- in_body(binop(_,_,X)), not abl_bound(X).")
}

// writeTypes gives a variable's type the values that body atoms can give it, for a safe rule has no others.
func writeTypes(w *las.Writer, typeName func(string) string) {
	b := w.Bias
	for _, name := range slices.Sorted(maps.Keys(b.Constants)) {
		for _, value := range b.Constants[name] {
			w.Linef("%s(%s).", typePredicate("const", name), w.Term(logic.Position{}, value))
		}
	}
	if b.TypeAtoms {
		for _, name := range b.Types() {
			w.Linef("%s(X) :- %s(X).", typePredicate("var", name), name)
		}
		return
	}
	for _, mode := range b.Bodies {
		if _, binds := mode.Formula.(logic.Atom); binds {
			literal, variables := general(mode)
			for i, name := range mode.Types() {
				w.Linef("%s(%s) :- %s.", typePredicate("var", typeName(name)), variables[i], w.Literal(literal))
			}
		}
	}
}
