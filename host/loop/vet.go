package loop

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/abl/host/witness"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// vet holds a hypothesis to the task's settings, whoever learned it, and fits it to the evidence.
// A mistake says that the hypothesis will not do.
func (l *learner) vet(ctx context.Context, space *bias.Space, theory Theory, hypothesis sdk.Hypothesis, evidence []sdk.Evidence) (refined Theory, fitted fit, err error) {
	if hypothesis.Rules, err = l.permitted(space, hypothesis.Rules); err != nil {
		return Theory{}, fit{}, err
	}
	if refined, err = l.withRules(ctx, theory, hypothesis); err != nil {
		return Theory{}, fit{}, err
	}
	if err := l.checkPreserved(ctx, refined); err != nil {
		return Theory{}, fit{}, err
	}
	fitted, err = l.score(ctx, &refined.Knowledge, evidence)
	return refined, fitted, err
}

func (l *learner) spaceOf(theory Theory) (*bias.Space, error) {
	declared, err := bias.Parse(*l.Problem.Bias)
	if err != nil {
		return nil, err
	}
	return declared.Space(theory.Knowledge.Concepts)
}

// permitted drops the forbidden rules, and puts first any pinned ones that are missing.
func (l *learner) permitted(space *bias.Space, texts []string) (kept []string, err error) {
	settings, keys := l.Problem.Rules, map[string]string{}
	for _, text := range slices.Concat(settings.Pinned, settings.Forbidden, texts) {
		rule, err := logic.ParseRule(text)
		if err != nil {
			return nil, mistake.Errorf("the rule %q: %w", text, err)
		}
		keys[text] = space.Key(rule)
	}
	without := func(rules, others []string) []string {
		return slices.DeleteFunc(slices.Clone(rules), func(rule string) bool {
			return slices.ContainsFunc(others, func(other string) bool { return keys[other] == keys[rule] })
		})
	}
	return slices.Concat(without(settings.Pinned, texts), without(texts, settings.Forbidden)), nil
}

func (l *learner) preserves(theory Theory) bool {
	return !l.Problem.Rules.ChangeKnown && anyFound(theory)
}

// checkPreserved looks for a labelling of given classes alone whose answer the learned rules change.
func (l *learner) checkPreserved(ctx context.Context, refined Theory) error {
	pinned := l.Problem.Rules.Pinned
	if !l.preserves(refined) || len(refined.Rules) == len(pinned) {
		return nil
	}
	if description, err := l.Induction.Describe(ctx); err != nil || description.Can(sdk.Preserves) {
		return err
	}
	before, err := l.withRules(ctx, refined, sdk.Hypothesis{Rules: pinned})
	if err != nil {
		return err
	}
	known := before.Knowledge
	known.Concepts = slices.Clone(known.Concepts)
	for i, c := range known.Concepts {
		known.Concepts[i] = sdk.Concept{Name: c.Name, Classes: c.Classes[:len(c.Classes)-c.Found]}
	}
	// A slot whose concept has no given class is in no such labelling.
	shapes := slices.DeleteFunc(slices.Clone(l.data.shapes), func(shape *sdk.Shape) bool {
		return slices.ContainsFunc(shape.Slots, func(slot sdk.Slot) bool {
			return slices.ContainsFunc(slot.Concepts, func(i int) bool { c := refined.Knowledge.Concepts[i]; return c.Found == c.Width() })
		})
	})
	changed, err := witness.Differ(ctx, l.Abduction, &known, witness.Rival{Sources: refined.Knowledge.Sources}, shapes)
	switch {
	case changed != nil:
		return mistake.Errorf("the rules %q change the answer for %s", refined.Rules, strings.Join(changed.Atoms(known.Concepts), " "))
	case errors.Is(err, witness.ErrUndecided):
		return mistake.Errorf("the rules %q may change an answer for given classes: %w", refined.Rules, err)
	}
	return err
}
