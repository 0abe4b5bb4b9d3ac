package abduce

import (
	"cmp"
	"slices"

	"example.com/abl/sdk"
)

// A family is the examples of a request that have one shape.
type family struct {
	key     key
	shape   *sdk.Shape
	labels  int
	queries []*query
}

func newFamily(k key, shape *sdk.Shape) *family {
	f := &family{key: k, shape: shape}
	for _, slot := range shape.Slots {
		f.labels += len(slot.Concepts)
	}
	return f
}

// A query is those of a family that have one observation, and so share a diagram.
type query struct {
	key         key
	family      *family
	observation *sdk.Observation
	examples    []int
}

type task struct {
	query   *query
	example int
}

// schedule puts the examples that share a grounding, and those that share a diagram, side by side.
// Small shapes come first, so that a budget is passed once and not by each size in turn.
func schedule(knowledge digest, examples []sdk.Example) []task {
	var inOrder []*family
	families, queries := map[digest]*family{}, map[key]*query{}
	shapes, observations := map[*sdk.Shape]digest{}, map[*sdk.Observation]digest{}
	for i, example := range examples {
		k := key{
			knowledge: knowledge, shape: remembered(shapes, example.Shape, digestOfShape),
			observation: remembered(observations, example.Observed, digestOfObservation),
		}
		q := remembered(queries, k, func(key) *query {
			f := remembered(families, k.shape, func(digest) *family {
				inOrder = append(inOrder, newFamily(key{knowledge: knowledge, shape: k.shape}, example.Shape))
				return inOrder[len(inOrder)-1]
			})
			f.queries = append(f.queries, &query{key: k, family: f, observation: example.Observed})
			return f.queries[len(f.queries)-1]
		})
		q.examples = append(q.examples, i)
	}
	slices.SortStableFunc(inOrder, func(a, b *family) int { return cmp.Compare(a.labels, b.labels) })
	tasks := make([]task, 0, len(examples))
	for _, f := range inOrder {
		for _, q := range f.queries {
			for _, example := range q.examples {
				tasks = append(tasks, task{q, example})
			}
		}
	}
	return tasks
}

func remembered[K comparable, V any](values map[K]V, k K, compute func(K) V) V {
	value, ok := values[k]
	if !ok {
		value = compute(k)
		values[k] = value
	}
	return value
}
