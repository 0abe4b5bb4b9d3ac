package learn

import (
	"context"
	"fmt"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// An Expectation says how the rules that the user expected fare.
type Expectation struct {
	Rules []string `json:"rules"`
	// Excluded says which limits of the bias keep a learner from them.
	Excluded []string `json:"excluded"`
	// Standing is "better", "equal" or "worse", beside the best hypothesis returned.
	Standing string `json:"standing"`
	*Account
}

func parseExpected(dialect sdk.Dialect, texts []string) ([]logic.Rule, error) {
	rules := make([]logic.Rule, len(texts))
	for i, text := range texts {
		var err error
		if rules[i], err = ilp.ParseRule(dialect, strings.TrimSuffix(strings.TrimSpace(text), ".")+"."); err != nil {
			return nil, mistake.Errorf("--expect %q: %w; give one rule to each --expect", text, err)
		}
	}
	return rules, nil
}

// expect adds the expectation to the result, and returns the best hypothesis now known to be in the bias.
func (j *judge) expect(ctx context.Context, rules []logic.Rule, best *score, result *Result) (*score, error) {
	s, err := j.score(ctx, rules)
	if err != nil {
		return nil, fmt.Errorf("--expect: %w", err)
	}
	order := j.compare(s, best)
	result.Expected = &Expectation{
		Rules: s.texts, Excluded: j.exclusions(s), Account: j.account(s), Standing: []string{"better", "equal", "worse"}[order+1],
	}
	if order < 0 && len(result.Expected.Excluded) == 0 {
		return s, nil
	}
	return best, nil
}

// exclusions says how a hypothesis lies outside the bias.
func (j *judge) exclusions(s *score) []string {
	reasons, invented := []string{}, map[sdk.Predicate]bool{}
	for i, rule := range s.rules {
		own, _ := j.Bias.Excludes(rule, nil) // only concepts can fail
		for _, reason := range own {
			reasons = append(reasons, s.texts[i]+"  "+reason)
		}
		if rule.Head != nil && j.Bias.Invents(rule.Head.Predicate()) {
			invented[rule.Head.Predicate()] = true
		}
	}
	for _, limit := range []struct {
		what, name  string
		value, most int
	}{
		{"rules", "max_clauses", len(s.rules), j.Bias.MaxClauses},
		{"invented predicates", "#invent", len(invented), j.Bias.Invented},
		{"as their length and penalty", "#max_penalty", s.length + s.penalty, j.Bias.MaxPenalty},
	} {
		if limit.most > 0 && limit.value > limit.most {
			reasons = append(reasons, fmt.Sprintf("they come to %d %s, and the limit (%s) is %d", limit.value, limit.what, limit.name, limit.most))
		}
	}
	return reasons
}
