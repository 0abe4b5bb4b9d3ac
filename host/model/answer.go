package model

import (
	"context"
	"iter"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// An Answer is an example's most probable labelling that meets the constraints, and what follows
// from it. Where no labelling meets them, it is the most probable one, and Violated is set.
type Answer struct {
	Labels []int32 // by slot, then by the slot's concepts
	sdk.Conclusion
	// Approximate says that the reasoner could not search all labellings for one that meets the constraints.
	Approximate bool
}

// Answer perceives the examples and reasons about them. It never reads what they observe.
func (m *Model) Answer(ctx context.Context, examples []task.Example) ([]Answer, error) {
	perceived, err := m.Perceive(ctx, examples)
	if err != nil {
		return nil, err
	}
	return m.Conclude(ctx, perceived)
}

// Conclude is Answer for examples that are already perceived.
func (m *Model) Conclude(ctx context.Context, perceived []sdk.Example) ([]Answer, error) {
	cases := make([]sdk.Case, len(perceived))
	for i, example := range perceived {
		cases[i] = sdk.Case{Shape: example.Shape, Labels: LikeliestLabels(m.Knowledge, example.Shape, example.Beliefs)}
	}
	answers, err := m.deduce(ctx, cases)
	if err != nil {
		return nil, err
	}
	return answers, m.mendViolations(ctx, perceived, answers)
}

func (m *Model) deduce(ctx context.Context, cases []sdk.Case) ([]Answer, error) {
	response, err := m.Abduction.Deduce(ctx, &sdk.DeduceRequest{Knowledge: m.Knowledge, Cases: cases})
	if err != nil {
		return nil, err
	}
	answers := make([]Answer, len(cases))
	for i, conclusion := range response.Conclusions {
		answers[i] = Answer{Labels: cases[i].Labels, Conclusion: conclusion}
	}
	return answers, nil
}

// mendViolations replaces the answers that break a constraint with the best that do not.
func (m *Model) mendViolations(ctx context.Context, perceived []sdk.Example, answers []Answer) error {
	var violators []int
	request := &sdk.AbduceRequest{Knowledge: m.Knowledge, Best: 1}
	for i, answer := range answers {
		if answer.Violated {
			violators = append(violators, i)
			request.Examples = append(request.Examples, sdk.Example{Shape: perceived[i].Shape, Beliefs: perceived[i].Beliefs})
		}
	}
	if len(violators) == 0 {
		return nil
	}
	response, err := m.Abduction.Abduce(ctx, request)
	if err != nil {
		return err
	}
	cases := make([]sdk.Case, len(violators))
	for n, i := range violators {
		cases[n] = sdk.Case{Shape: perceived[i].Shape, Labels: answers[i].Labels}
		if best := response.Results[n].Best; len(best) > 0 {
			cases[n].Labels = best[0].Labels
		}
	}
	mended, err := m.deduce(ctx, cases)
	for n, answer := range mended {
		answer.Approximate = response.Results[n].IsApproximate()
		answers[violators[n]] = answer
	}
	return err
}

// Distributions cuts beliefs or posteriors into a view for each label, paired with its concept.
func Distributions(knowledge *sdk.Knowledge, shape *sdk.Shape, values []float32) iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		rest := values
		for _, slot := range shape.Slots {
			for _, concept := range slot.Concepts {
				width := knowledge.Concepts[concept].Width()
				if !yield(concept, rest[:width]) {
					return
				}
				rest = rest[width:]
			}
		}
	}
}

// LikeliestLabels chooses each label on its own, from beliefs or posteriors.
func LikeliestLabels(knowledge *sdk.Knowledge, shape *sdk.Shape, values []float32) (labels []int32) {
	for _, distribution := range Distributions(knowledge, shape, values) {
		labels = append(labels, int32(Likeliest(distribution)))
	}
	return labels
}

// Likeliest is the first class of greatest probability.
func Likeliest(distribution []float32) int {
	return slices.Index(distribution, slices.Max(distribution))
}
