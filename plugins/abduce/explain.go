package abduce

import (
	"context"
	"fmt"
	"math"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/diagram"
	"example.com/abl/sdk/logic/ground"
)

func (b *backend) Abduce(ctx context.Context, req *sdk.AbduceRequest) (*sdk.AbduceResponse, error) {
	knowledge := digestOfKnowledge(req.Knowledge)
	program, err := b.program(ctx, req.Knowledge, knowledge)
	if err != nil {
		return nil, err
	}
	tasks := schedule(knowledge, req.Examples)
	results := make([]sdk.Abduced, len(tasks))
	err = inParallel(ctx, b.threads, len(tasks), func() func(int) error {
		w := &worker{backend: b, program: program, req: req}
		return func(i int) (err error) {
			results[tasks[i].example], err = w.abduce(ctx, tasks[i])
			return err
		}
	})
	if err != nil {
		return nil, err
	}
	return &sdk.AbduceResponse{Results: results}, nil
}

// A family is the examples of a request that have one shape.
type family struct {
	key     key
	shape   *sdk.Shape
	queries []*query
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
func schedule(knowledge digest, examples []sdk.Example) []task {
	var inOrder []*family
	families, queries := map[digest]*family{}, map[key]*query{}
	shapes, observations := map[*sdk.Shape]digest{}, map[*sdk.Observation]digest{}
	for i, example := range examples {
		k := key{
			knowledge, remembered(shapes, example.Shape, digestOfShape),
			remembered(observations, example.Observed, digestOfObservation),
		}
		q := remembered(queries, k, func(key) *query {
			f := remembered(families, k.shape, func(digest) *family {
				inOrder = append(inOrder, &family{key: key{knowledge: knowledge, shape: k.shape}, shape: example.Shape})
				return inOrder[len(inOrder)-1]
			})
			f.queries = append(f.queries, &query{key: k, family: f, observation: example.Observed})
			return f.queries[len(f.queries)-1]
		})
		q.examples = append(q.examples, i)
	}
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

// A worker is one thread's state during a request.
type worker struct {
	*backend
	program *ground.Program
	req     *sdk.AbduceRequest
	counter diagram.Counter
	// What the last example needed.
	query    *query
	diagram  *diagram.Diagram
	widths   []int
	family   *family
	compiler *compiler
}

func (w *worker) abduce(ctx context.Context, t task) (result sdk.Abduced, err error) {
	if err := w.turnTo(ctx, t.query); err != nil {
		return result, err
	}
	if err := w.counter.Load(w.widths, w.req.Examples[t.example].Beliefs); err != nil {
		return result, fmt.Errorf("example %d: %w", t.example, err)
	}
	if w.req.Posteriors {
		result.Posteriors = make([]float32, w.counter.Values())
		result.LogLikelihood = w.counter.Posteriors(w.diagram, result.Posteriors)
	} else {
		result.LogLikelihood = w.counter.LogLikelihood(w.diagram)
	}
	if math.IsInf(result.LogLikelihood, -1) {
		return sdk.Abduced{Outcome: sdk.Infeasible, LogLikelihood: result.LogLikelihood}, nil
	}
	result.Outcome, result.Best = sdk.Optimal, w.counter.Best(w.diagram, w.req.Best)
	return result, nil
}

func (w *worker) turnTo(ctx context.Context, q *query) (err error) {
	if q == w.query {
		return nil
	}
	if w.widths, err = w.program.Widths(q.family.shape); err != nil {
		return err
	}
	w.query = q
	w.diagram, err = cached(w.cache, q.key, func() (*diagram.Diagram, error) {
		if q.family != w.family {
			grounding, err := w.ground(ctx, q.family)
			if err != nil {
				return nil, err
			}
			w.family, w.compiler = q.family, newCompiler(grounding, w.options.Nodes)
		}
		return w.compiler.compile(q.observation)
	})
	return err
}

// ground keeps a grounding only where other observations are likely to need it.
func (w *worker) ground(ctx context.Context, f *family) (*ground.Grounding, error) {
	compute := func() (*ground.Grounding, error) { return w.program.Ground(ctx, f.shape) }
	if f.shape.Context != "" && len(f.queries) == 1 {
		return compute()
	}
	return cached(w.cache, f.key, compute)
}
