package ilp

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// hiddenAtoms finds the predicates by which FastLAS lets a context say what an example demands.
var hiddenAtoms = regexp.MustCompile(`\b(in|ex)clusion\(`)

// mostPenalty is the bias's limit on a cost.
const mostPenalty = 1000

// biasProgram reads #bias("..."), which in FastLAS scores rules and in both systems can rule some out.
func (r *lasReader) biasProgram() {
	start := r.Next()
	r.ExpectBeforeText("(")
	text, isText := r.Term().(logic.String)
	r.Expect(")")
	r.Expect(".")
	if !isText {
		r.Failf(start.Pos, "#bias takes a program in double quotes")
	}
	program, err := logic.Parse("", string(text))
	if err != nil {
		program = &logic.Program{}
	}
	rest := slices.DeleteFunc(program.Rules, r.addPenalty)
	switch {
	case err != nil && strings.Contains(string(text), "penalty"),
		slices.ContainsFunc(rest, func(rule logic.Rule) bool { return rule.Head != nil && rule.Head.Name == "penalty" }):
		r.Failf(start.Pos, `this scoring function is not supported: #bias may charge for the head, "penalty(N, head).", `+
			`and for each literal, "penalty(N, body(X)) :- in_body(X)."`)
	case err != nil || len(rest) > 0:
		r.note(start.Pos, "this #bias is ignored, so the search may be wider than it says")
	}
}

// addPenalty reports whether a rule charges a fixed amount for a part that has no charge yet.
func (r *lasReader) addPenalty(rule logic.Rule) bool {
	if rule.Head == nil || rule.Head.Predicate() != (sdk.Predicate{Name: "penalty", Arity: 2}) {
		return false
	}
	part := chargedPart(rule)
	amount, isNumber := rule.Head.Args[0].(logic.Number)
	if _, charged := r.penalties[part]; part == "" || charged || !isNumber || amount < 0 || amount > mostPenalty {
		return false
	}
	r.penalties[part] = int(amount)
	return true
}

// chargedPart is "head" for a penalty that each rule pays once, and "body" for one that each literal pays.
func chargedPart(penalty logic.Rule) string {
	variables := penalty.Variables()
	switch {
	case len(variables) == 0 && len(penalty.Body) == 0:
		return "head"
	case len(variables) != 1 || len(penalty.Body) != 1:
		return ""
	}
	condition := strings.Replace(strings.TrimPrefix(penalty.Body[0].String(), "in_"), string(variables[0]), "X", 1)
	switch {
	case condition == "head(X)":
		return "head"
	case condition == "body(X)" && len(logic.Variables(penalty.Head.Args...)) == 1:
		return "body"
	}
	return ""
}

func (r *lasReader) modes() []bias.Mode { return slices.Concat(r.Bias.Heads, r.Bias.Bodies) }

// isFastLAS looks for what only FastLAS has: a penalty, "not" in a mode, or constants that come from facts.
func (r *lasReader) isFastLAS() bool {
	fromFacts := func(mode bias.Mode) bool {
		return slices.ContainsFunc(mode.ConstantTypes(), func(name string) bool {
			return slices.ContainsFunc(r.program.Rules, func(rule logic.Rule) bool { return rule.Head != nil && rule.Head.Name == name })
		})
	}
	return !r.ilaspOnly && (r.notModes || len(r.penalties) > 0 || slices.ContainsFunc(r.modes(), fromFacts))
}

// adoptFastLAS says in the bias what FastLAS takes for granted: that types are predicates, and that
// a mode is negated only where it says so.
func (r *lasReader) adoptFastLAS(ctx context.Context) error {
	r.Format, r.Bias.TypeAtoms = "FastLAS", true
	for i := range r.Bias.Bodies {
		r.Bias.Bodies[i].Positive = !r.Bias.Bodies[i].Negative
	}
	for i, e := range r.Symbolic.Examples {
		if strings.Contains(e.Context, "clusion(") && hiddenAtoms.MatchString(e.Context) {
			return mistake.Errorf("%s: inclusion(...) and exclusion(...) in a context are not supported; list the atoms in the example's own braces", r.Describe(i))
		}
	}
	var types []sdk.Predicate
	for _, mode := range r.modes() {
		if slices.Contains(mode.Types(), bias.AnyType) {
			return mode.Pos.Errorf("in FastLAS's notation every variable has a type, so var(_) means nothing")
		}
		for _, name := range mode.ConstantTypes() {
			if predicate := (sdk.Predicate{Name: name, Arity: 1}); !slices.Contains(types, predicate) {
				types = append(types, predicate)
			}
		}
	}
	if len(types) == 0 {
		return nil
	}
	return r.findConstants(ctx, types)
}

// findConstants gives each type the values of which it holds in any example.
func (r *lasReader) findConstants(ctx context.Context, types []sdk.Predicate) error {
	rules, err := r.program.Expand()
	if err != nil {
		return err
	}
	contexts, _ := Contexts(r.Symbolic.Examples)
	seen := map[string]bool{}
	return Worlds(ctx, rules, contexts, types, func(_ int, world World) {
		for _, predicate := range types {
			for atom := range world.Atoms(predicate) {
				if text := atom.String(); !seen[text] {
					seen[text], r.Bias.Constants[predicate.Name] = true, append(r.Bias.Constants[predicate.Name], atom.Args[0])
				}
			}
		}
	})
}
