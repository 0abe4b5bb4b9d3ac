package loop

import (
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk/vectors"
)

// A scene is an image with several yes/no concepts. One target seldom pins them all down, so soft
// posteriors let them drift together until each copies the target. What holds them apart is the
// labelled items, which therefore get more work, and teaching only confident labels (Sohn et al., 2020).
const (
	fewestAnchors = 40 // labelled items
	fewestOfClass = 2
	sceneWarmUp   = 0.4 // the least pretraining, as a share of the plan's
	sceneWork     = 0.5 // of the plan's main cycle; a scene teaches several heads at once
	sceneReplay   = 3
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

// suitScenes shortens a task of nothing but scenes, and leans on labelled ones where there are enough.
// A network that knows only a handful is sure of wrong labels, and would take the targets to be wrong.
func (l *learner) suitScenes(s *style) {
	onlyScenes := true
	for k, kind := range l.Problem.Kinds {
		if !l.isScene(k) {
			onlyScenes = false
		} else if len(kind.Labelled) >= fewestAnchors {
			shown := shownHeads(l.model().Heads(k), kind.Labelled)
			s.kinds[k] = manner{
				Replay: sceneReplay, WarmUp: int(sceneWarmUp * l.plan.pretrain),
				firm: func(taught *lesson, _, progress float64) { taught.keepConfident(shown, progress) },
			}
		}
	}
	if onlyScenes {
		s.main = sceneWork * l.plan.main
	}
}

// shownHeads says of each head whether the labelled items show every one of its classes.
// A class that they lack could never become confident.
func shownHeads(heads []int, labelled []task.Labelled) []bool {
	shown := make([]bool, len(heads))
	for head, classes := range heads {
		counts := make([]int, classes)
		for _, item := range labelled {
			if class := item.Classes[head]; class != task.Unlabelled {
				counts[class]++
			}
		}
		shown[head] = slices.Min(counts) >= fewestOfClass
	}
	return shown
}

// keepConfident makes each target of the chosen heads certain if it is likely enough at this point
// of the cycle, and otherwise void.
func (l *lesson) keepConfident(chosen []bool, progress float64) {
	bar := float32(firstBar + (lastBar-firstBar)*max(0, 2*progress-1))
	for i := range l.rows {
		for head, target := range l.byHead(l.targets.Row(i)) {
			if !chosen[head] {
				continue
			}
			weight := vectors.Sum(target)
			for class, share := range target {
				if target[class] = 0; share >= bar*weight {
					target[class] = weight
				}
			}
		}
	}
}
