// Package model joins networks to knowledge: it perceives examples, and answers them.
package model

import (
	"context"
	"fmt"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A Model is a network for each kind of item, and the knowledge that reads their labels.
type Model struct {
	Knowledge  *sdk.Knowledge
	Kinds      []task.Kind
	Perception []sdk.Perceiver // for each kind
	Abduction  sdk.Abducer
}

// leastBelief keeps a network's rounding to zero from ruling a labelling out.
const leastBelief = 1e-12

// A Look is how a network sees an item. Only the looks of one kind can be compared.
type Look struct {
	Kind      int
	Embedding []float32
}

// Perceive returns the examples with the networks' beliefs about their items.
// An item that occurs many times is looked at once.
func (m *Model) Perceive(ctx context.Context, examples []task.Example) ([]sdk.Example, error) {
	perceived, _, err := m.See(ctx, examples, false)
	return perceived, err
}

// See is Perceive, and with embed also gives the looks of each example's items.
func (m *Model) See(ctx context.Context, examples []task.Example, embed bool) (perceived []sdk.Example, looks [][]Look, err error) {
	rows, place := DistinctRows(examples, len(m.Kinds))
	seen := make([]*sdk.PredictResponse, len(m.Kinds))
	for k := range m.Kinds {
		if seen[k], err = m.predict(ctx, k, rows[k], embed); err != nil {
			return nil, nil, err
		}
	}
	perceived = make([]sdk.Example, len(examples))
	if embed {
		looks = make([][]Look, len(examples))
	}
	for i, example := range examples {
		size := 0
		for _, item := range example.Items {
			size += seen[item.Kind].Probabilities.Columns
		}
		beliefs := make([]float32, 0, size)
		for _, item := range example.Items {
			beliefs = append(beliefs, seen[item.Kind].Probabilities.Row(place[item])...)
			if embed {
				looks[i] = append(looks[i], Look{item.Kind, seen[item.Kind].Embeddings.Row(place[item])})
			}
		}
		perceived[i] = sdk.Example{Shape: example.Shape, Observed: example.Observed, Beliefs: beliefs}
	}
	return perceived, looks, nil
}

// predict gives nil for no rows.
func (m *Model) predict(ctx context.Context, kind int, rows []int32, embed bool) (*sdk.PredictResponse, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	response, err := m.Perception[kind].Predict(ctx, &sdk.PredictRequest{Items: m.Kinds[kind].Items, Rows: rows, Embed: embed})
	if err != nil {
		return nil, err
	}
	beliefs := response.Probabilities
	if want := m.Width(kind); beliefs.Columns != want {
		return nil, fmt.Errorf("the network gives %d probabilities for an item, but its concepts have %d classes", beliefs.Columns, want)
	}
	for i, p := range beliefs.Values {
		beliefs.Values[i] = max(p, leastBelief)
	}
	return response, nil
}

// DistinctRows lists each kind's rows in order of first use, and says where each item is in its list.
func DistinctRows(examples []task.Example, kinds int) (rows [][]int32, place map[task.Item]int) {
	rows, place = make([][]int32, kinds), make(map[task.Item]int, 2*len(examples))
	for _, example := range examples {
		for _, item := range example.Items {
			if _, listed := place[item]; !listed {
				place[item] = len(rows[item.Kind])
				rows[item.Kind] = append(rows[item.Kind], item.Row)
			}
		}
	}
	return rows, place
}

// Heads gives the number of classes in each head of a kind's network.
func (m *Model) Heads(kind int) []int {
	var heads []int
	for _, concept := range m.Kinds[kind].Concepts {
		heads = append(heads, m.Knowledge.Concepts[concept].Width())
	}
	return heads
}

// Width is the number of probabilities that a kind's network gives for an item.
func (m *Model) Width(kind int) int {
	width := 0
	for _, concept := range m.Kinds[kind].Concepts {
		width += m.Knowledge.Concepts[concept].Width()
	}
	return width
}
