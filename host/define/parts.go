package define

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/abl/sdk/logic"
)

// withoutTests decides the comparisons of the head's constants, and reports whether they all hold.
func withoutTests(body []logic.Literal) (rest []logic.Literal, possible bool, err error) {
	for _, literal := range body {
		test, isTest := literal.Formula.(logic.Comparison)
		if !isTest || len(logic.Variables(test.Left, test.Right)) > 0 {
			rest = append(rest, literal)
			continue
		}
		if !decidable(test) {
			return nil, false, fmt.Errorf("%s computes with the names of parts; give the background a predicate for that relation", literal)
		}
		if test.Op.Holds(logic.Compare(test.Left, test.Right)) == (literal.Sign == logic.Not) {
			return nil, false, nil
		}
	}
	return rest, true, nil
}

// decidable holds for numbers, and for whether two names are the same.
func decidable(test logic.Comparison) bool {
	_, leftIsNumber := test.Left.(logic.Number)
	_, rightIsNumber := test.Right.(logic.Number)
	if leftIsNumber || rightIsNumber {
		return leftIsNumber && rightIsNumber
	}
	return (test.Op == logic.Equal || test.Op == logic.NotEqual) && logic.IsValue(test.Left) && logic.IsValue(test.Right)
}

// parts divides a body into what can be perceived apart. Literals that share a variable
// stay together, since they speak of the same unnamed thing.
func parts(body []logic.Literal) (all [][]logic.Literal) {
	for rest := slices.Clone(body); len(rest) > 0; {
		var part []logic.Literal
		for next := 0; next >= 0; {
			part = append(part, rest[next])
			rest = slices.Delete(rest, next, next+1)
			shared := logic.Rule{Body: part}.Variables()
			next = slices.IndexFunc(rest, func(literal logic.Literal) bool {
				return slices.ContainsFunc(logic.Variables(literal.Terms()...), func(v logic.Variable) bool { return slices.Contains(shared, v) })
			})
		}
		all = append(all, part)
	}
	return all
}

// withPlainVariables calls the variables Some, Some2, ..., so that a part has one name in every clause.
func withPlainVariables(part []logic.Literal) []logic.Literal {
	names, count := logic.Substitution{}, 0
	return logic.Rule{Body: part}.MapTerms(func(term logic.Term) logic.Term {
		if v, isVariable := term.(logic.Variable); isVariable && (names[v] == nil || v == logic.Anonymous) {
			if count++; count == 1 {
				names[v] = logic.Variable("Some")
			} else {
				names[v] = logic.Variable(fmt.Sprint("Some", count))
			}
		}
		return names.Replace(term)
	}).Body
}

func meaningOf(part []logic.Literal) string {
	texts := make([]string, len(part))
	for i, literal := range part {
		texts[i] = literal.String()
	}
	return strings.Join(texts, ", ")
}

var (
	symbolWords = strings.NewReplacer(", ", " and ", "Some", "some", "-", " minus ", "+", " plus ",
		"!=", " ne ", "<=", " le ", ">=", " ge ", "=", " eq ", "<", " lt ", ">", " gt ")
	nameWord = regexp.MustCompile(`\w+`)
)

// nameOf joins the words of a part with underscores.
func nameOf(part []logic.Literal) string {
	return strings.Join(nameWord.FindAllString(symbolWords.Replace(meaningOf(part)), -1), "_")
}
