package model

import (
	"context"
	"math"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

const (
	// commonCount is how often an observation must occur for its frequency to be its chance.
	commonCount = 5
	// remote is how many nats below its frequency random labels must put an observation for it to be demanding.
	remote = 10
)

// Chances say how likely each observation is as a wrong target.
type Chances struct {
	logs map[question]float64
}

// A question is what an example asks of the logic.
type question struct {
	shape    *sdk.Shape
	observed *sdk.Observation
}

// EstimateChances takes a wrong target to be about as likely as it is frequent in the table. One that
// is all but unique, such as a long sum, is far less likely than its count suggests, so it gets
// the chance that random labels give it. So does a demanding one, such as that none of a thousand
// items is of some class: a network that is still unsure of each item could never make it likelier
// than a mistake, and so would never learn from it. Only the examples asked about, of that table, are covered.
func EstimateChances(ctx context.Context, abducer sdk.Abducer, knowledge *sdk.Knowledge, table, asked []task.Example) (*Chances, error) {
	counts := map[*sdk.Observation]int{}
	for _, example := range table {
		counts[example.Observed]++
	}
	logs, request := map[question]float64{}, &sdk.AbduceRequest{Knowledge: knowledge}
	for _, example := range asked {
		key := question{example.Shape, example.Observed}
		if _, done := logs[key]; done || example.Observed == nil {
			continue
		}
		logs[key] = math.Log(float64(counts[example.Observed]) / float64(len(table)-counts[nil]))
		request.Examples = append(request.Examples, sdk.Example{Shape: example.Shape, Observed: example.Observed})
	}
	response, err := abducer.Abduce(ctx, request)
	if err != nil {
		return nil, err
	}
	for i, result := range response.Results {
		key, random := question{request.Examples[i].Shape, request.Examples[i].Observed}, result.LogLikelihood
		if !math.IsInf(random, -1) && (counts[key.observed] < commonCount || random < logs[key]-remote) {
			logs[key] = min(logs[key], random)
		}
	}
	return &Chances{logs}, nil
}

// Log is the log of the example's chance.
func (c *Chances) Log(example task.Example) float64 {
	return c.logs[question{example.Shape, example.Observed}]
}

// Trust is the probability that a target follows from its example's labels, rather than being wrong.
func Trust(evidence *sdk.Evidence, logLikelihood, noise float64) float64 {
	return (1 - noise) * math.Exp(logLikelihood-evidence.LogFit(logLikelihood, noise))
}
