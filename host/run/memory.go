package run

import (
	"bytes"
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

const (
	memoryBytes = 32 << 20 // of one kind's items, unless that leaves a class without any
	memoryChunk = 2048     // examples at a time, so that drawing stops soon after it has enough
)

// A memory is some items of each class, for the run that carries on from this one.
type memory struct {
	Format int              `json:"format"`
	Kinds  [][]task.Memento `json:"kinds"`
}

// remember writes the memory where classes may arrive, or have, and returns how many items it holds.
func (s *sitting) remember(ctx context.Context, knowledge *sdk.Knowledge) (count int, err error) {
	problem := s.task.Problem
	if problem.Loop.Memory == 0 || !slices.ContainsFunc(problem.New, task.NewClasses.Possible) && !s.earlier.remembers() {
		return 0, nil
	}
	defer s.step("remember")()
	learned := &model.Model{Knowledge: knowledge, Kinds: problem.Kinds, Perception: s.backends.perception, Abduction: s.backends.abduction}
	samples, err := drawSamples(ctx, learned, problem, s.request.Seed)
	if err != nil {
		return 0, err
	}
	kept := memory{Format, make([][]task.Memento, len(samples))}
	for kind, drawn := range samples {
		if kept.Kinds[kind], err = mementos(problem.Kinds[kind].Items, drawn.items); err != nil {
			return 0, err
		}
		count += len(drawn.items)
	}
	text, err := json.Marshal(kept) // nobody reads it, and indenting it would take twice as long again
	if err != nil {
		return 0, err
	}
	return count, s.folder.write(memoryFile, text)
}

// A sample takes the items of one kind that it is offered, until it has enough of each class.
type sample struct {
	items  []task.Labelled
	heads  []int
	enough int
	tally  task.Tally
	seen   map[int32]bool
}

func (s *sample) offer(item task.Labelled) {
	if !s.seen[item.Row] && s.tally.Wants(item.Classes, s.enough) {
		s.items = append(s.items, item)
		s.tally.Add(item.Classes)
	}
	s.seen[item.Row] = true
}

func (s *sample) wantsMore() bool {
	for head, width := range s.heads {
		for class := range width {
			if s.tally[[2]int32{int32(head), int32(class)}] < s.enough {
				return true
			}
		}
	}
	return false
}

// drawSamples takes labelled items first, and then those of the training examples.
func drawSamples(ctx context.Context, learned *model.Model, problem *task.Problem, seed uint64) ([]*sample, error) {
	const stream = 0x6d656d6f7279 // keeps the draw apart from others that use the seed
	random := rand.New(rand.NewPCG(seed, stream))
	var samples []*sample
	for k, kind := range problem.Kinds {
		room := memoryBytes / (learned.Width(k) * kind.Items.Shape.Size() * kind.Items.Type.Bytes())
		drawn := &sample{heads: learned.Heads(k), enough: min(problem.Loop.Memory, max(1, room)), tally: task.Tally{}, seen: map[int32]bool{}}
		for _, i := range random.Perm(len(kind.Labelled)) {
			drawn.offer(kind.Labelled[i])
		}
		samples = append(samples, drawn)
	}
	examples := slices.DeleteFunc(slices.Clone(problem.Train), func(e task.Example) bool { return e.Observed == nil || e.Weight == 0 })
	random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	for some := range slices.Chunk(examples, memoryChunk) {
		if !slices.ContainsFunc(samples, (*sample).wantsMore) {
			break
		}
		if err := offerAgreed(ctx, learned, some, samples); err != nil {
			return nil, err
		}
	}
	return samples, nil
}

// offerAgreed offers the items of the examples whose targets follow from just what the networks see.
func offerAgreed(ctx context.Context, learned *model.Model, examples []task.Example, samples []*sample) error {
	perceived, err := learned.Perceive(ctx, examples)
	if err != nil {
		return err
	}
	abduced, err := learned.Abduction.Abduce(ctx, &sdk.AbduceRequest{Knowledge: learned.Knowledge, Examples: perceived, Best: 1})
	if err != nil {
		return err
	}
	for i, example := range examples {
		var labels []int32
		for _, belief := range model.Distributions(learned.Knowledge, example.Shape, perceived[i].Beliefs) {
			labels = append(labels, int32(model.Likeliest(belief)))
		}
		if best := abduced.Results[i].Best; len(best) == 0 || !slices.Equal(best[0].Labels, labels) {
			continue
		}
		for _, item := range example.Items {
			heads := len(samples[item.Kind].heads)
			samples[item.Kind].offer(task.Labelled{Row: item.Row, Classes: labels[:heads]})
			labels = labels[heads:]
		}
	}
	return nil
}

func mementos(set items.Set, drawn []task.Labelled) ([]task.Memento, error) {
	file, err := items.Open(set)
	if err != nil {
		return nil, err
	}
	kept := make([]task.Memento, len(drawn))
	for i, item := range drawn {
		kept[i] = task.Memento{Classes: item.Classes, Values: bytes.Clone(file.Bytes(int(item.Row)))}
	}
	return kept, file.Close()
}
