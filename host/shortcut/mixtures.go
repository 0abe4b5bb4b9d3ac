package shortcut

import (
	"context"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// AddMixtures adds to a finding, which may be nil, the concepts that share their items with others and that only
// the frequencies identify. Those do not say how concepts go together, and training does settle on mixtures.
func AddMixtures(ctx context.Context, found *Finding, problem *task.Problem, abducer sdk.Abducer) (*Finding, error) {
	shared := sharingConcepts(problem)
	if len(shared) == 0 || !slices.ContainsFunc(problem.Frequencies, func(shares []float64) bool { return shares != nil }) {
		return found, nil
	}
	bare := *problem
	bare.Frequencies = nil
	without, err := Find(ctx, &bare, abducer)
	if err != nil || !without.Found() {
		return found, err
	}
	mixed := &Finding{Unidentified: slices.DeleteFunc(without.Unidentified, func(u Unidentified) bool { return found.Affects(u.Concept) || !shared[u.Concept] })}
	if !mixed.Found() {
		return found, nil
	}
	mixed.Example = "an output could be a mixture of concepts that has the stated frequency"
	mixed.Message = "only the frequencies tell apart " + mixed.subject() + ", and " + mixed.Example + "; label a few items to settle it"
	if !found.Found() {
		mixed.Items, mixed.CutShort = without.Items, without.CutShort
		return mixed, nil
	}
	found.Unidentified, found.Message = append(found.Unidentified, mixed.Unidentified...), found.Message+"\n  besides, "+mixed.Message
	return found, nil
}

func sharingConcepts(problem *task.Problem) map[string]bool {
	shared := map[string]bool{}
	for _, kind := range problem.Kinds {
		for _, concept := range kind.Concepts {
			if len(kind.Concepts) > 1 {
				shared[problem.Knowledge.Concepts[concept].Name] = true
			}
		}
	}
	return shared
}
