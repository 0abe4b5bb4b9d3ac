package explain

import (
	"context"
	"slices"
	"strings"

	"example.com/abl/host/model"
	"example.com/abl/host/refine"
	"example.com/abl/host/run"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// A Trial says why some rules were not learned. It tries them in place of the learned ones, on
// the training examples as the run's networks perceive them.
type Trial struct {
	Format   int      `json:"format"`
	Rules    []string `json:"rules"`
	Learned  bool     `json:"learned"`  // the run learned every one of them
	Excluded []string `json:"excluded"` // what keeps a learner from them
	Limits   []string `json:"limits"`   // that cut the run's last search short
	Examples int      `json:"examples"` // that have a target
	// Right and RightAsLearned count the examples whose target follows.
	Right          int `json:"right"`
	RightAsLearned int `json:"right_as_learned"`
	// The examples that only the learned rules get right, as file:line. In Missed, too little follows.
	Missed []string `json:"missed"`
	Wrong  []string `json:"wrong"`
}

// Try puts rules on trial.
func Try(ctx context.Context, finished *run.Finished, texts []string) (*Trial, error) {
	if finished.State.Knowledge.Opaque() {
		return nil, mistake.Errorf("--rule needs a program that the default reasoner can read, and this run has none")
	}
	rules, err := parseRules(texts)
	if err != nil {
		return nil, err
	}
	problem, err := finished.Problem(ctx)
	if err != nil {
		return nil, err
	}
	trial := &Trial{Format: Format, Learned: true, Excluded: []string{}, Limits: []string{}, Missed: []string{}, Wrong: []string{}}
	if search := finished.State.Induction; search != nil {
		trial.Limits = listed(search.Limits)
	}
	for _, rule := range rules {
		reasons, err := exclusions(problem, finished.State.Knowledge.Concepts, rule)
		if err != nil {
			return nil, err
		}
		for _, reason := range reasons {
			trial.Excluded = append(trial.Excluded, rule.String()+"  "+reason)
		}
		trial.Rules, trial.Learned = append(trial.Rules, rule.String()), trial.Learned && among(finished.State.Rules, rule)
	}
	learned, err := finished.Model(ctx, problem.Kinds)
	if err != nil {
		return nil, err
	}
	return trial, trial.compare(ctx, problem, learned)
}

func parseRules(texts []string) (rules []logic.Rule, err error) {
	for _, text := range texts {
		rule, err := logic.ParseRule(strings.TrimSuffix(strings.TrimSpace(text), ".") + ".")
		if err == nil {
			err = analysis.Safe(rule)
		}
		if err != nil {
			return nil, mistake.Errorf("--rule %q: %w", text, err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func among(texts []string, rule logic.Rule) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		other, err := logic.ParseRule(text)
		return err == nil && other.Canonical() == rule.Canonical()
	})
}

func exclusions(problem *task.Problem, concepts []sdk.Concept, rule logic.Rule) ([]string, error) {
	switch {
	case among(problem.Rules.Pinned, rule):
		return nil, nil
	case problem.Bias == nil:
		return []string{"the task has no bias, so it learns no rule"}, nil
	case among(problem.Rules.Forbidden, rule):
		return []string{"induction.forbid lists it"}, nil
	}
	modes, err := bias.Parse(*problem.Bias)
	if err != nil {
		return nil, err
	}
	return modes.Excludes(rule, concepts)
}

func (t *Trial) compare(ctx context.Context, problem *task.Problem, learned *model.Model) error {
	given := problem.Knowledge
	given.Concepts = learned.Knowledge.Concepts
	refined, err := refine.Apply(ctx, &refine.Request{
		Knowledge: given, Rules: slices.Concat(problem.Rules.Pinned, t.Rules), Exclusive: problem.Exclusive,
		Shapes: task.DistinctShapes(problem.Train), Abducer: learned.Abduction,
	})
	if err != nil {
		return err
	}
	tried := *learned
	tried.Knowledge = &refined.Knowledge
	targeted := slices.DeleteFunc(slices.Clone(problem.Train), func(e task.Example) bool { return e.Observed == nil })
	for examples := range slices.Chunk(targeted, chunk) {
		if err := t.tally(ctx, examples, learned, &tried); err != nil {
			return err
		}
	}
	return nil
}

func (t *Trial) tally(ctx context.Context, examples []task.Example, learned, tried *model.Model) error {
	perceived, err := learned.Perceive(ctx, examples)
	if err != nil {
		return err
	}
	before, err := learned.Conclude(ctx, perceived)
	if err != nil {
		return err
	}
	after, err := tried.Conclude(ctx, perceived)
	for i, answer := range after {
		example := examples[i]
		wasRight := agrees(before[i].Conclusion, example.Observed)
		if t.Examples++; wasRight {
			t.RightAsLearned++
		}
		switch {
		case agrees(answer.Conclusion, example.Observed):
			t.Right++
		case !wasRight:
		case slices.ContainsFunc(example.Observed.True, func(atom string) bool { return !slices.Contains(answer.Targets, atom) }):
			t.Missed = append(t.Missed, example.Origin)
		default:
			t.Wrong = append(t.Wrong, example.Origin)
		}
	}
	return err
}
