package loop

import (
	"context"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A drill is a number of items to draw from some with settled labels.
type drill struct {
	items []task.Labelled
	count int
}

const (
	// supervisedStretches divide a cycle, to show progress and to learn the loss that it ends with.
	supervisedStretches = 10
	// A network whose pretraining ends above underfitLoss gets a second cycle, so many times as long.
	// The detector sees a new class only as well as the network sees the known ones.
	underfitLoss = 0.15
	secondCycle  = 4
)

// pretrain makes the networks, and trains them on the labelled items, if any.
func (l *learner) pretrain(ctx context.Context) error {
	defer l.time("pretrain")()
	for k := range l.Problem.Kinds {
		heads := l.model().Heads(k)
		if l.Start == NoNetworks {
			if err := l.Perception[k].Create(ctx, l.createRequest(k, l.seed("create", k))); err != nil {
				return err
			}
		}
		taught, _ := l.withholdSpies(k)
		if len(taught) == 0 || l.Start == TrainedNetworks {
			continue
		}
		count := max(l.plan.pretrain.forSize(len(taught)), l.style.kinds[k].WarmUp)
		loss, err := l.supervise(ctx, "pretrain", k, heads, drill{taught, count})
		if err == nil && l.style.kinds[k].SecondCycle && loss > underfitLoss*float64(len(heads)) {
			loss, err = l.supervise(ctx, "pretrain", k, heads, drill{taught, secondCycle * count})
		}
		if err != nil {
			return err
		}
		l.record("pretrain", Figure{"loss", loss})
	}
	return nil
}

func (l *learner) createRequest(kind int, seed uint64) *sdk.CreateRequest {
	return &sdk.CreateRequest{
		Items: l.Problem.Kinds[kind].Items, Rows: l.trainingRows(kind), Heads: l.model().Heads(kind), Seed: seed, Labels: l.countLabels(kind),
	}
}

func (l *learner) countLabels(kind int) int {
	count := len(l.Problem.Kinds[kind].Labelled)
	for _, example := range l.data.all {
		if example.Observed != nil {
			count++
		}
	}
	return count
}

// trainingRows lists a kind's items that are labelled or occur in a training example.
func (l *learner) trainingRows(kind int) []int32 {
	rows := rowsOf(l.Problem.Kinds[kind].Labelled)
	for _, example := range l.data.all {
		for _, item := range example.Items {
			if item.Kind == kind {
				rows = append(rows, item.Row)
			}
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func rowsOf(items []task.Labelled) []int32 {
	rows := make([]int32, len(items))
	for i, item := range items {
		rows[i] = item.Row
	}
	return rows
}

// supervise trains one kind's network for a whole cycle on a shuffle of the drills, and returns its final loss.
func (l *learner) supervise(ctx context.Context, step string, kind int, heads []int, drills ...drill) (loss float64, err error) {
	random := l.random(step, kind)
	var order []*task.Labelled
	for _, drill := range drills {
		cards := deck[task.Labelled]{values: drill.items, random: random}
		for n := 0; n < drill.count && len(drill.items) > 0; n++ {
			order = append(order, cards.deal())
		}
	}
	cycle := sdk.Cycle{Total: len(order)}
	for stretch := range slices.Chunk(shuffled(random, order), len(order)/supervisedStretches+1) {
		taught := newLesson(heads, len(stretch))
		for _, item := range stretch {
			taught.addLabelled(item)
		}
		if loss, err = l.teach(ctx, kind, taught, cycle, random.Uint64()); err != nil {
			return 0, err
		}
		cycle.Done += len(stretch)
		l.report(step, cycle.Done, cycle.Total, Figure{"loss", loss})
	}
	return loss, nil
}

func (l *learner) teach(ctx context.Context, kind int, taught *lesson, cycle sdk.Cycle, seed uint64) (loss float64, err error) {
	response, err := l.Perception[kind].Train(ctx, &sdk.TrainRequest{
		Items: l.Problem.Kinds[kind].Items, Rows: taught.rows, Targets: taught.targets, Cycle: cycle, Seed: seed,
	})
	if err != nil {
		return 0, err
	}
	return response.Loss, nil
}
