package search

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/abl/sdk"
)

// mostCases bounds one call of the reasoner.
const mostCases = 1 << 16

// A batch is examples that are searched side by side, so that they share the reasoner's calls.
type batch struct {
	*searcher
	req    *sdk.AbduceRequest
	theory *theory
}

// An inquiry is an example, in the terms of the cache.
type inquiry struct {
	question
	observation *sdk.Observation
	space       *space
	logs        []float64 // of the beliefs
	walk        *walk     // nil if the space's table answers it
}

func (b *batch) abduce(ctx context.Context, examples []sdk.Example) ([]sdk.Abduced, error) {
	inquiries, err := b.inquiries(examples)
	if err != nil {
		return nil, err
	}
	if err := b.tabulate(ctx, inquiries); err != nil {
		return nil, err
	}
	if err := b.walk(ctx, inquiries); err != nil {
		return nil, err
	}
	results := make([]sdk.Abduced, len(inquiries))
	for i, q := range inquiries {
		if q.walk != nil {
			results[i] = q.summarise(b.req, q.walk.found, q.walk.exhausted)
		} else {
			results[i] = q.space.tables[b.draws(q.space)].answer(b.req, q)
		}
	}
	return results, nil
}

func (b *batch) inquiries(examples []sdk.Example) ([]*inquiry, error) {
	inquiries := make([]*inquiry, len(examples))
	spaces, questions := map[*sdk.Shape]*space{}, map[*sdk.Observation]question{}
	for i, example := range examples {
		if spaces[example.Shape] == nil {
			spaces[example.Shape] = b.theory.space(example.Shape)
		}
		if questions[example.Observed].view == nil {
			questions[example.Observed] = b.theory.question(example.Observed)
		}
		q := &inquiry{question: questions[example.Observed], observation: example.Observed, space: spaces[example.Shape]}
		var err error
		if q.logs, err = logsOf(example.Beliefs, q.space.widths); err != nil {
			return nil, err
		}
		// Under uniform beliefs no order is better than another, so a sample serves.
		if !b.isSmall(q.space) && example.Beliefs != nil {
			q.walk = newWalk(q.space.widths, q.logs)
		}
		inquiries[i] = q
	}
	return inquiries, nil
}

// A context may well differ in every row, and then no other example shares the work. So it gets
// only these parts of the budget for a complete table, and for a sample that gives a likelihood alone.
const contextTable, contextSample = 8, 64

func (b *batch) isSmall(s *space) bool {
	if s.shape.Context != "" {
		return s.size*contextTable <= float64(b.options.Budget)
	}
	return s.size <= float64(max(b.options.Exact, b.options.Budget))
}

func logsOf(beliefs []float32, widths []int) (logs []float64, err error) {
	for _, width := range widths {
		logs = append(logs, slices.Repeat([]float64{-math.Log(float64(width))}, width)...)
	}
	if beliefs != nil && len(beliefs) != len(logs) {
		return nil, fmt.Errorf("an example has %d beliefs, but its labels have %d classes", len(beliefs), len(logs))
	}
	for i, belief := range beliefs {
		if logs[i] = math.Log(float64(belief)); !(logs[i] < math.Inf(1)) {
			return nil, fmt.Errorf("the belief %v is not a probability", belief)
		}
	}
	return logs, nil
}

// deduce returns the number of each case's conclusion.
func (b *batch) deduce(ctx context.Context, cases []sdk.Case) ([]int32, error) {
	numbers := make([]int32, 0, len(cases))
	for some := range slices.Chunk(cases, mostCases) {
		response, err := b.Deduce(ctx, &sdk.DeduceRequest{Knowledge: b.req.Knowledge, Cases: some})
		if err != nil {
			return nil, err
		}
		for _, concluded := range response.Conclusions {
			number, err := b.theory.number(concluded)
			if err != nil {
				return nil, err
			}
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}
