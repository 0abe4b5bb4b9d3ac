package ilp

import (
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/prolog"
)

// Rules reads the background as Program.Expand gives it. The error is prolog.ErrNeedsProlog if only
// Prolog can run it, or if a mode of the bias names a predicate that is built into Prolog.
func Rules(knowledge *sdk.Knowledge, modes *bias.Bias) ([]logic.Rule, error) {
	if knowledge.Dialect != sdk.Prolog {
		return logic.ParseRules(knowledge.Sources...)
	}
	rules, err := prolog.Rules(knowledge.Sources...)
	if err != nil {
		return nil, err
	}
	for _, mode := range modes.Bodies {
		atom, _ := mode.Formula.(logic.Atom)
		called := atom.Predicate()
		defines := func(rule logic.Rule) bool { return rule.Head.Predicate() == called }
		if prolog.IsBuiltIn(called) && !slices.Contains(modes.Defines(), called) && !slices.ContainsFunc(rules, defines) {
			return nil, mode.Pos.Errorf("the built-in %s %w", called, prolog.ErrNeedsProlog)
		}
	}
	return rules, nil
}

// ParseAtom reads an atom of an example.
func ParseAtom(dialect sdk.Dialect, text string) (logic.Atom, error) {
	if dialect == sdk.Prolog {
		return prolog.ParseAtom(text)
	}
	return logic.ParseAtom(text)
}

// FormatAtom undoes ParseAtom.
func FormatAtom(dialect sdk.Dialect, atom logic.Atom) string {
	if dialect == sdk.Prolog {
		return prolog.FormatAtom(atom)
	}
	return atom.String()
}

// ParseRule reads a rule of a hypothesis.
func ParseRule(dialect sdk.Dialect, text string) (logic.Rule, error) {
	if dialect == sdk.Prolog {
		return prolog.ParseRule(text)
	}
	return logic.ParseRule(text)
}

// FormatRule undoes ParseRule.
func FormatRule(dialect sdk.Dialect, rule logic.Rule) (string, error) {
	if dialect == sdk.Prolog {
		return prolog.FormatRule(rule)
	}
	return rule.String(), nil
}
