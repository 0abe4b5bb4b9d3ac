package loop

import (
	"slices"

	"example.com/abl/host/task"
)

// A scene is an image with several yes/no concepts. One target seldom pins them all down, so soft
// posteriors let them drift together until each copies the target. What holds them apart is the
// labelled items, which therefore get more work, and teaching only confident labels (Sohn et al., 2020).
const (
	sceneWarmUp = 0.4 // the least pretraining, as a share of the plan's
	sceneWork   = 0.5 // of the plan's main cycle; a scene teaches several heads at once
	sceneReplay = 3   // times the usual share of labelled items
	// The confidence that a label needs stays at firstBar for half of a cycle, and then falls to
	// lastBar, so that the hardest items are taught in the end.
	firstBar = 0.95
	lastBar  = 0.6
)

func (l *learner) isScene(kind int) bool {
	yesOrNo := 0
	for _, concept := range l.Problem.Kinds[kind].Concepts {
		if l.Problem.New[concept].Possible() {
			return false
		}
		if len(l.Problem.Knowledge.Concepts[concept].Classes) == 0 {
			yesOrNo++
		}
	}
	return yesOrNo > 1 && !l.Problem.Kinds[kind].Items.Shape.IsVector()
}

// mainBudget is smaller for a task of nothing but scenes.
func (l *learner) mainBudget() budget {
	if l.data.rivals != nil {
		return pivotBudget * l.plan.main
	}
	for kind := range l.Problem.Kinds {
		if !l.isScene(kind) {
			return l.plan.main
		}
	}
	return sceneWork * l.plan.main
}

// isAnchored reports whether a kind is of scenes, and each of its concepts is labelled in some item.
// Without that, hardly a label would be confident to begin with.
func (l *learner) isAnchored(kind int) bool {
	for head := range l.Problem.Kinds[kind].Concepts {
		if !slices.ContainsFunc(l.Problem.Kinds[kind].Labelled, func(item task.Labelled) bool { return item.Classes[head] != task.Unlabelled }) {
			return false
		}
	}
	return l.isScene(kind)
}

// keepConfident makes each target certain if it is likely enough at this point of the cycle, and otherwise void.
func (l *lesson) keepConfident(progress float64) {
	bar := float32(firstBar + (lastBar-firstBar)*max(0, 2*progress-1))
	for i := range l.rows {
		for _, target := range l.byHead(l.targets.Row(i)) {
			weight := sum(target)
			for class, share := range target {
				if target[class] = 0; share >= bar*weight {
					target[class] = weight
				}
			}
		}
	}
}
