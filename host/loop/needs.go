package loop

import (
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// Needs lists the services that learning the problem calls, each with the capabilities it must have.
func Needs(problem *task.Problem) map[sdk.Service][]sdk.Capability {
	needs := map[sdk.Service][]sdk.Capability{
		sdk.Perception: nil,
		sdk.Abduction:  {sdk.Posteriors},
	}
	if problem.Select == task.Similarity {
		needs[sdk.Perception] = []sdk.Capability{sdk.Embeds}
	}
	if slices.ContainsFunc(problem.New, task.NewClasses.Possible) {
		needs[sdk.Perception] = []sdk.Capability{sdk.Embeds, sdk.Grows}
		needs[sdk.Novelty] = nil
	}
	if problem.Bias != nil {
		needs[sdk.Induction] = []sdk.Capability{sdk.SoftLabels, sdk.Weights}
		if slices.ContainsFunc(problem.Train, func(e task.Example) bool { return e.Shape.Context != "" }) {
			needs[sdk.Induction] = append(needs[sdk.Induction], sdk.Contexts)
		}
	}
	return needs
}
