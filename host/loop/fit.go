package loop

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/abl/host/model"
	"example.com/abl/sdk"
)

// The share of wrong targets starts at firstNoise, and is then estimated within these bounds.
// The upper one keeps a poor network from blaming the targets.
const (
	firstNoise = 0.03
	leastNoise = 0.001
	mostNoise  = 0.3
)

// A fit is how well some knowledge explains some evidence.
type fit struct {
	evidence []sdk.Evidence
	results  []sdk.Abduced
	looks    [][]model.Look // of each example's items, if they were embedded
}

func (l *learner) abduce(ctx context.Context, knowledge *sdk.Knowledge, evidence []sdk.Evidence, posteriors bool) (fit, error) {
	return l.ask(ctx, &sdk.AbduceRequest{Knowledge: knowledge, Posteriors: posteriors}, evidence)
}

// ask makes a request about the evidence.
func (l *learner) ask(ctx context.Context, request *sdk.AbduceRequest, evidence []sdk.Evidence) (fit, error) {
	defer l.time("abduce")()
	request.Examples = examplesOf(evidence)
	response, err := l.Abduction.Abduce(ctx, request)
	if err != nil {
		return fit{}, err
	}
	fitted := fit{evidence: evidence, results: response.Results}
	l.state.Inexact = l.state.Inexact || fitted.approximated() > 0
	return fitted, nil
}

func examplesOf(evidence []sdk.Evidence) []sdk.Example {
	examples := make([]sdk.Example, len(evidence))
	for i := range evidence {
		examples[i] = evidence[i].Example
	}
	return examples
}

// score is the fit by which rules are compared: the likelihood that sdk.InduceRequest defines.
func (l *learner) score(ctx context.Context, knowledge *sdk.Knowledge, evidence []sdk.Evidence) (fit, error) {
	fitted, err := l.abduce(ctx, knowledge, evidence, false)
	if err != nil || !l.data.abstains {
		return fitted, err
	}
	silenced, nones := slices.Clone(evidence), map[*sdk.Observation]*sdk.Observation{}
	for i, example := range evidence {
		if nones[example.Observed] == nil {
			nones[example.Observed] = &sdk.Observation{Predicates: example.Observed.Predicates}
		}
		silenced[i].Observed = nones[example.Observed]
	}
	silent, err := l.abduce(ctx, knowledge, silenced, false)
	for i, result := range silent.results {
		guessed := result.LogLikelihood + evidence[i].LogChance
		fitted.results[i].LogLikelihood = floats.LogSumExp([]float64{fitted.results[i].LogLikelihood, guessed})
	}
	return fitted, err
}

func (f fit) logFit(i int, noise float64) float64 {
	return f.evidence[i].LogFit(f.results[i].LogLikelihood, noise)
}

func (f fit) trust(i int, noise float64) float64 {
	return model.Trust(&f.evidence[i], f.results[i].LogLikelihood, noise)
}

// explains reports whether the target follows from likely labels: likely enough that it would be
// trusted under the worst noise.
func (f fit) explains(i int) bool { return f.trust(i, mostNoise) >= 0.5 }

// total is the weighted log probability of the observations.
func (f fit) total(noise float64) float64 {
	total := 0.0
	for i := range f.evidence {
		total += f.evidence[i].Weight * f.logFit(i, noise)
	}
	return total
}

// distrust is one step of expectation maximisation for the share of wrong targets.
func (f fit) distrust(noise float64) float64 {
	var wrong, all float64
	for i := range f.evidence {
		if f.evidence[i].Observed != nil {
			wrong += f.evidence[i].Weight * (1 - f.trust(i, noise))
			all += f.evidence[i].Weight
		}
	}
	if all == 0 {
		return noise
	}
	return min(max(wrong/all, leastNoise), mostNoise)
}

// noise is the share of wrong targets that makes the observations most probable.
func (f fit) noise() float64 {
	noise := firstNoise
	for range 20 {
		noise = f.distrust(noise)
	}
	return noise
}

// agreement is the mean probability that the beliefs give to the observed targets.
func (f fit) agreement() Figure {
	sum := 0.0
	for _, result := range f.results {
		sum += math.Exp(result.LogLikelihood)
	}
	return Figure{"agreement", sum / float64(max(1, len(f.results)))}
}

// A difference is how much better one fit is than another of the same examples, in nats.
type difference struct {
	gain, standardError float64
}

func (f fit) minus(other fit, noise float64) difference {
	gains := make([]float64, len(f.evidence))
	for i := range gains {
		gains[i] = f.evidence[i].Weight * (f.logFit(i, noise) - other.logFit(i, noise))
	}
	if len(gains) < 2 {
		return difference{standardError: math.Inf(1)}
	}
	mean, deviation := stat.MeanStdDev(gains, nil)
	return difference{gain: mean * float64(len(gains)), standardError: deviation * math.Sqrt(float64(len(gains)))}
}

// oneMiss is about what one contradicted example costs, in nats. A smaller difference means
// nothing, however evenly it is spread.
const oneMiss = 5

// worse reports a loss that chance does not account for.
func (d difference) worse() bool { return d.gain < -max(2*d.standardError, oneMiss) }

// better reports such a gain.
func (d difference) better() bool { return d.gain > max(2*d.standardError, oneMiss) }

// clearlyAbove reports whether a count exceeds a share of the total by more than chance accounts for.
func clearlyAbove(count, total int, share float64) bool {
	expected := share * float64(total)
	return float64(count) > expected+2*math.Sqrt(expected*(1-share))
}

// explained is the share of the targets' information that the fit accounts for: 0 at chance, 1 when
// certain. Targets that no labelling explains are no fault of the beliefs, and are left out.
func (f fit) explained() float64 {
	var fitted, chance float64
	for i, example := range f.evidence {
		if example.Observed != nil && f.results[i].Outcome != sdk.Infeasible {
			fitted += example.Weight * f.logFit(i, firstNoise)
			chance += example.Weight * example.LogChance
		}
	}
	if chance == 0 {
		return 1
	}
	return 1 - fitted/chance
}

// revised is an example's posteriors, or its beliefs if nothing explains it.
func (f fit) revised(i int) []float32 {
	if f.results[i].Posteriors == nil {
		return f.evidence[i].Beliefs
	}
	return f.results[i].Posteriors
}
