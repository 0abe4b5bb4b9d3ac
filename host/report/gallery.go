package report

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/run"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

const (
	picturesOfNew   = 34
	picturesOfKnown = 8
	mostPictures    = 800 // of known classes in all, unless that leaves one without any

	// A sample is looked at in rounds of about so many bytes, until each new class has its pictures.
	sampleBytes  = 1 << 20
	leastSample  = 64
	mostSample   = 1024
	sampleRounds = 8
)

// A gallery has some items of each class of a concept.
type gallery struct {
	Concept      string
	Unidentified bool
	Classes      []shelf
}

type shelf struct {
	Name     string
	New      bool
	Pictures []picture

	room int
}

func emptyGalleries(record *run.Record) []gallery {
	concepts, classes := record.State.Knowledge.Concepts, 1
	for _, concept := range concepts {
		classes += concept.Width()
	}
	galleries := make([]gallery, len(concepts))
	for i, concept := range concepts {
		galleries[i] = gallery{Concept: concept.Name, Unidentified: record.Result.Shortcuts.Affects(concept.Name)}
		for class, name := range task.ClassNames(concept) {
			s := shelf{Name: name, room: min(picturesOfKnown, mostPictures/classes+1)}
			if class >= concept.Width()-concept.Found {
				s.New, s.room = true, picturesOfNew
			}
			galleries[i].Classes = append(galleries[i].Classes, s)
		}
	}
	return galleries
}

func (s shelf) hasRoom() bool { return len(s.Pictures) < s.room }

func (g gallery) offer(class int, draw func() picture) {
	if class >= 0 && class < len(g.Classes) && g.Classes[class].hasRoom() {
		g.Classes[class].Pictures = append(g.Classes[class].Pictures, draw())
	}
}

func (g gallery) lacksNew() bool {
	return slices.ContainsFunc(g.Classes, func(s shelf) bool { return s.New && s.hasRoom() })
}

// perceivedGalleries sorts a random sample by what the networks see. The surest items would flatter them.
func perceivedGalleries(ctx context.Context, record *run.Record, learned *model.Model, drawn *collection) ([]gallery, error) {
	galleries := emptyGalleries(record)
	for k, kind := range learned.Kinds {
		size := min(max(sampleBytes/(kind.Items.Shape.Size()*kind.Items.Type.Bytes()), leastSample), mostSample)
		order := rand.New(rand.NewPCG(record.Result.Seed, uint64(k))).Perm(kind.Items.Count)
		for rows := range slices.Chunk(first(order, sampleRounds*size), size) {
			if err := sortItems(ctx, learned, drawn, alone(k, kind, rows), galleries); err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(kind.Concepts, func(concept int) bool { return galleries[concept].lacksNew() }) {
				break
			}
		}
	}
	return galleries, nil
}

// alone makes an example of each item.
func alone(k int, kind task.Kind, rows []int) (examples []task.Example) {
	shape := &sdk.Shape{Slots: []sdk.Slot{{Concepts: kind.Concepts}}}
	for _, row := range rows {
		examples = append(examples, task.Example{Shape: shape, Items: []task.Item{{Kind: k, Row: int32(row)}}})
	}
	return examples
}

func sortItems(ctx context.Context, learned *model.Model, drawn *collection, examples []task.Example, into []gallery) error {
	perceived, err := learned.Perceive(ctx, examples)
	for i, seen := range perceived {
		for concept, beliefs := range model.Distributions(learned.Knowledge, seen.Shape, seen.Beliefs) {
			into[concept].offer(model.Likeliest(beliefs), func() picture { return drawn.picture(examples[i].Items[0]) })
		}
	}
	return err
}

func rememberedGalleries(record *run.Record, memory [][]task.Memento) []gallery {
	if memory == nil {
		return nil
	}
	galleries := emptyGalleries(record)
	for k, kind := range record.Layout.Kinds {
		p := newPainter(kind.Shape, kind.Type, len(memory[k]), func(row int) []byte { return memory[k][row].Values })
		for _, item := range memory[k] {
			for head, concept := range kind.Concepts {
				galleries[concept].offer(int(item.Classes[head]), func() picture { return p.paint(item.Values, "a remembered item") })
			}
		}
	}
	return galleries
}
