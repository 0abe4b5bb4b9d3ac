package abduce

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/abl/plugins/internal/parallel"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/diagram"
	"example.com/abl/sdk/logic/ground"
)

// mostThreads bounds the memory, since each thread may fill a whole budget.
const mostThreads = 8

func (b *backend) Abduce(ctx context.Context, req *sdk.AbduceRequest) (*sdk.AbduceResponse, error) {
	written := digestOfKnowledge(req.Knowledge)
	program, err := b.program(ctx, req.Knowledge, written)
	if err != nil {
		return nil, err
	}
	if len(req.Examples) == 0 {
		return &sdk.AbduceResponse{}, nil
	}
	knowledge := b.meaningOf(req.Knowledge, written)
	known, _ := b.limits.LoadOrStore(knowledge, newLimits())
	j := &job{
		backend: b, program: program, req: req, limits: known.(*limits),
		results: make([]sdk.Abduced, len(req.Examples)), methods: make([]method, len(req.Examples)),
	}
	tasks := schedule(knowledge, req.Examples)
	largest := tasks[len(tasks)-1].query.family.labels
	for ; len(tasks) > 0; tasks = slices.DeleteFunc(tasks, j.isSettled) {
		if err := j.run(ctx, tasks); err != nil {
			return nil, err
		}
	}
	return &sdk.AbduceResponse{Results: j.results, Notes: j.limits.notes(largest)}, nil
}

// A job is the answering of one request.
type job struct {
	*backend
	program *ground.Program
	req     *sdk.AbduceRequest
	limits  *limits
	results []sdk.Abduced
	methods []method // by which each result came
}

// isSettled fails for a task that was done before another lowered a limit. Doing it again keeps
// the results from depending on timing.
func (j *job) isSettled(t task) bool {
	return j.methods[t.example] == j.limits.methodFor(t.query.family.labels)
}

func (j *job) run(ctx context.Context, tasks []task) error {
	workers := make([]*worker, min(j.threads, mostThreads))
	for i := range workers {
		workers[i] = &worker{job: j}
		defer workers[i].putAway()
	}
	return parallel.Try(ctx, len(workers), len(tasks), func(worker, i int) error { return workers[worker].do(ctx, tasks[i]) })
}

// A worker is one thread's state during a job.
type worker struct {
	*job
	counter diagram.Counter
	// What the last example needed.
	shape    *sdk.Shape
	widths   []int
	query    *query
	diagram  *diagram.Diagram
	family   *family
	compiler *compiler
}

// do answers an example by the best method that is within its budget.
func (w *worker) do(ctx context.Context, t task) (err error) {
	example, labels := &w.req.Examples[t.example], t.query.family.labels
	if example.Shape != w.shape {
		if w.widths, err = w.program.Widths(example.Shape); err != nil {
			return err
		}
		w.shape = example.Shape
	}
	if err := w.counter.Load(w.widths, example.Beliefs); err != nil {
		return fmt.Errorf("example %d: %w", t.example, err)
	}
	for {
		chosen := w.limits.methodFor(labels)
		w.methods[t.example] = chosen
		w.results[t.example], err = w.answer(ctx, chosen, t.query, example)
		passed := errors.Is(err, diagram.ErrTooLarge) || errors.Is(err, ground.ErrTooLarge)
		if !passed || w.limits.methodFor(labels) == chosen {
			return err
		}
	}
}

func (w *worker) answer(ctx context.Context, chosen method, q *query, example *sdk.Example) (sdk.Abduced, error) {
	switch chosen {
	case searching:
		return w.search(ctx, q, example)
	case narrowing:
		return w.narrow(ctx, q, example)
	default:
		return w.count(ctx, q)
	}
}

func (w *worker) count(ctx context.Context, q *query) (result sdk.Abduced, err error) {
	if q != w.query {
		if w.diagram, err = cached(w.cache, q.key, func() (*diagram.Diagram, error) { return w.compile(ctx, q) }); err != nil {
			w.query = nil
			return result, err
		}
		w.query = q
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

func (w *worker) compile(ctx context.Context, q *query) (*diagram.Diagram, error) {
	if q.family != w.family {
		w.putAway()
		if w.compiler = w.cache.unshelve(q.family.key); w.compiler == nil {
			grounding, err := w.ground(ctx, q.family)
			if err != nil {
				return nil, err
			}
			w.compiler = newCompiler(grounding, w.options.Nodes)
		}
		w.family = q.family
	}
	d, err := w.compiler.compile(q.observation)
	if errors.Is(err, diagram.ErrTooLarge) {
		w.limits.passedNodes(w.compiler.grounding, w.options.Nodes)
	}
	return d, err
}

// putAway gives up the compiler, which is kept if it took long to make.
func (w *worker) putAway() {
	const manyGates = 2000
	if c := w.compiler; c != nil && c.grounding.Circuit.Len() >= manyGates {
		w.cache.shelve(w.family.key, c)
	}
	w.family, w.compiler = nil, nil
}

// ground keeps a grounding only where other observations are likely to need it.
func (w *worker) ground(ctx context.Context, f *family) (*ground.Grounding, error) {
	compute := func() (*ground.Grounding, error) {
		grounding, err := w.program.Ground(ctx, f.shape)
		if errors.Is(err, ground.ErrTooLarge) {
			// Narrowing cannot help a program that is too large even with its labels known.
			if _, err := w.program.Settle(ctx, f.shape, make([]int32, f.labels)); err != nil {
				return nil, err
			}
			w.limits.passedGrounding(f.labels, err.Error())
		} else if err == nil {
			w.limits.grounded(grounding)
		}
		return grounding, err
	}
	if f.shape.Context != "" && len(f.queries) == 1 {
		return compute()
	}
	return cached(w.cache, f.key, compute)
}
