package loop

import (
	"context"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

const (
	mostSpies     = 2000
	mostPool      = 20000
	mostReference = 4000
)

// withholdSpies keeps some labelled items back, where the kind may have new classes. Posing as
// unlabelled, they show how items of known classes fare with the detector (Liu et al., 2002).
func (l *learner) withholdSpies(kind int) (taught, spies []task.Labelled) {
	labelled := l.Problem.Kinds[kind].Labelled
	head := slices.IndexFunc(l.Problem.Kinds[kind].Concepts, func(c int) bool { return l.Problem.New[c].Possible() })
	if head < 0 {
		return labelled, nil
	}
	every, seen := spyEvery(len(labelled)), map[int32]int{}
	isSpy := map[int32]bool{} // by row, since an item from an earlier run may be listed several times
	for _, item := range shuffled(l.random("spies", kind), labelled) {
		if _, met := isSpy[item.Row]; !met {
			class := item.Classes[head]
			seen[class]++
			if isSpy[item.Row] = class != task.Unlabelled && seen[class]%every == 0; isSpy[item.Row] {
				spies = append(spies, item)
			}
		}
		if !isSpy[item.Row] {
			taught = append(taught, item)
		}
	}
	return taught, spies
}

// spyEvery makes one in five labelled items a spy: more when they are few, for the detector's
// sake, and fewer when they are many.
func spyEvery(labelled int) int {
	return max(min(max(3, labelled/200), 5), labelled/mostSpies)
}

// A site is where a concept's new classes are looked for: one head of one kind's network.
type site struct {
	concept, kind, head int
	known               int // classes
}

// labelledAs gives rows one class in the site's head, and none in the others.
func (l *learner) labelledAs(at site, class int, rows []int32) []task.Labelled {
	classes := slices.Repeat([]int32{task.Unlabelled}, len(l.Problem.Kinds[at.kind].Concepts))
	classes[at.head] = int32(class)
	items := make([]task.Labelled, len(rows))
	for i, row := range rows {
		items[i] = task.Labelled{Row: row, Classes: classes}
	}
	return items
}

func (at site) labelledAmong(items []task.Labelled) []task.Labelled {
	return slices.DeleteFunc(slices.Clone(items), func(item task.Labelled) bool { return item.Classes[at.head] == task.Unlabelled })
}

// pool samples the items of the training examples that have no label at the site.
func (l *learner) pool(at site) []int32 {
	labelled := map[int32]bool{}
	for _, item := range at.labelledAmong(l.Problem.Kinds[at.kind].Labelled) {
		labelled[item.Row] = true
	}
	rows, _ := model.DistinctRows(l.data.kept, len(l.Problem.Kinds))
	pool := shuffled(l.random("pool", at), slices.DeleteFunc(rows[at.kind], func(row int32) bool { return labelled[row] }))
	return pool[:min(len(pool), mostPool)]
}

// A suspicion is the detector's proposal.
type suspicion struct {
	share     float64
	marked    []int32 // rows
	groupings [][]int32
}

// detect asks the detector about the pool. A contrasting one leaves the network fine-tuned, with
// features that set the new items apart; either way its head has only the known classes afterwards.
func (l *learner) detect(ctx context.Context, at site, pool []int32, groups int) (*suspicion, error) {
	defer l.time("detect")()
	description, err := l.Novelty.Describe(ctx)
	if err != nil {
		return nil, err
	}
	taught, spies := l.withholdSpies(at.kind)
	heads := l.model().Heads(at.kind)
	if description.Can(sdk.Contrasts) {
		heads[at.head]++
		if err := l.contrast(ctx, at, heads, taught, slices.Concat(pool, rowsOf(spies))); err != nil {
			return nil, err
		}
	}
	l.report("detect", 0, 0)
	request := &sdk.DetectRequest{Classes: at.known, MaxGroups: groups, Seed: l.seed("detect", at)}
	reference := at.labelledAmong(taught)
	if request.Reference, err = l.labelledSample(ctx, at, heads, reference[:min(len(reference), mostReference)]); err != nil {
		return nil, err
	}
	if request.Holdout, err = l.labelledSample(ctx, at, heads, at.labelledAmong(spies)); err != nil {
		return nil, err
	}
	if request.Pool, err = l.sample(ctx, at, heads, pool, true); err != nil {
		return nil, err
	}
	response, err := l.Novelty.Detect(ctx, request)
	if err != nil {
		return nil, err
	}
	found := &suspicion{share: response.Share, groupings: response.Groupings}
	for _, place := range response.Marked {
		found.marked = append(found.marked, pool[place])
	}
	l.record("detect", Figure{"share", found.share}, Figure{"marked", float64(len(found.marked))})
	return found, l.resizeHead(ctx, at.kind, at.head, at.known, 0)
}

// contrast fine-tunes the network with one extra class, given to every unlabelled item.
func (l *learner) contrast(ctx context.Context, at site, heads []int, taught []task.Labelled, unlabelled []int32) error {
	if err := l.resizeHead(ctx, at.kind, at.head, at.known, 1); err != nil {
		return err
	}
	half := l.plan.contrast.forSize(len(unlabelled)) / 2
	_, err := l.supervise(ctx, "detect", at.kind, heads, drill{taught, half}, drill{l.labelledAs(at, at.known, unlabelled), half})
	return err
}

// resizeHead keeps a head's first classes and adds fresh ones.
func (l *learner) resizeHead(ctx context.Context, kind, head, kept, fresh int) error {
	from := slices.Repeat([]int{sdk.Fresh}, kept+fresh)
	for class := range kept {
		from[class] = class
	}
	return l.Perception[kind].Grow(ctx, &sdk.GrowRequest{Head: head, From: from, Seed: l.seed("grow", kind, head)})
}

func (l *learner) labelledSample(ctx context.Context, at site, heads []int, items []task.Labelled) (sdk.Sample, error) {
	sample, err := l.sample(ctx, at, heads, rowsOf(items), true)
	for _, item := range items {
		sample.Labels = append(sample.Labels, item.Classes[at.head])
	}
	return sample, err
}

// sample is what the network makes of some rows, at the site's head alone.
func (l *learner) sample(ctx context.Context, at site, heads []int, rows []int32, embed bool) (sdk.Sample, error) {
	if len(rows) == 0 {
		return sdk.Sample{}, nil
	}
	seen, err := l.Perception[at.kind].Predict(ctx, &sdk.PredictRequest{Items: l.Problem.Kinds[at.kind].Items, Rows: rows, Embed: embed})
	if err != nil {
		return sdk.Sample{}, err
	}
	start := 0
	for _, classes := range heads[:at.head] {
		start += classes
	}
	sample := sdk.Sample{Embeddings: seen.Embeddings, Probabilities: sdk.NewMatrix(len(rows), heads[at.head])}
	for i := range rows {
		copy(sample.Probabilities.Row(i), seen.Probabilities.Row(i)[start:])
	}
	return sample, nil
}
