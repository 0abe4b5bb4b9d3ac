package loop

import (
	"context"
	"math"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/vectors"
)

// Pivots teach the networks to rank items, but the answer turns on the most extreme item of an
// example, which is more extreme than those taught. So the threshold is set afterwards, by shifting
// every label's log-odds, and the networks are taught the shifted beliefs.
const (
	thresholdSample = 100_000 // items
	widestShift     = 16
	bisections      = 9
	shiftBudget     = 0.25 // of the main cycle's
)

func (l *lopsided) setThreshold(ctx context.Context) error {
	examples := l.sampleOfObserved(thresholdSample)
	evidence, err := l.glance(ctx, examples)
	if err != nil {
		return err
	}
	fitted, err := l.abduce(ctx, &l.state.Knowledge, evidence, true)
	if err != nil {
		return err
	}
	opposed, err := l.oppose(ctx, evidence)
	if err != nil {
		return err
	}
	sway := l.swayOf(fitted, opposed)
	margins, err := l.margins(ctx, evidence, sway)
	if err != nil {
		return err
	}
	shift := l.fitShift(evidence, margins)
	l.record("threshold", Figure{"shift", shift})
	return l.teachShifted(ctx, examples, fitted, opposed, sway, shift)
}

// A sway has, for each head, 1 if "yes" makes the usual target likelier, and -1 if "no" does.
type sway []float64

func (l *lopsided) swayOf(fitted, opposed fit) sway {
	s := make(sway, len(l.model().Heads(0)))
	for i, example := range fitted.evidence {
		usual, rare := fitted.revised(i), opposed.revised(i)
		if example.Observed != l.usual {
			usual, rare = rare, usual
		}
		for label := range len(usual) / 2 {
			s[label%len(s)] += float64(usual[2*label+1] - rare[2*label+1])
		}
	}
	for head, lead := range s {
		s[head] = math.Copysign(1, lead)
	}
	return s
}

// shifted returns beliefs whose log-odds are moved away from the usual target, and then multiplied by sharpness.
func (s sway) shifted(beliefs []float32, shift, sharpness float64) []float32 {
	moved := make([]float32, 0, len(beliefs))
	for label := range len(beliefs) / 2 {
		odds := (float64(beliefs[2*label+1]) + negligible) / (float64(beliefs[2*label]) + negligible)
		yes := sharpness * (math.Log(odds) - s[label%len(s)]*shift)
		moved = append(moved, float32(logistic(-yes)+negligible), float32(logistic(yes)+negligible))
	}
	return moved
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// margins finds, for each example, the shift at which its likeliest labelling stops giving the usual target.
func (l *lopsided) margins(ctx context.Context, evidence []sdk.Evidence, s sway) ([]float64, error) {
	const certain = 1000
	margins, tried := make([]float64, len(evidence)), slices.Clone(evidence)
	for step := widestShift / 2.0; step >= widestShift/float64(1<<bisections); step /= 2 {
		for i := range tried {
			tried[i].Observed, tried[i].Beliefs = l.usual, s.shifted(evidence[i].Beliefs, margins[i], certain)
		}
		fitted, err := l.abduce(ctx, &l.state.Knowledge, tried, false)
		if err != nil {
			return nil, err
		}
		for i, result := range fitted.results {
			margins[i] += math.Copysign(step, result.LogLikelihood+math.Ln2)
		}
	}
	return margins, nil
}

// fitShift is the intercept of a logistic regression of the targets on the margins.
func (l *lopsided) fitShift(evidence []sdk.Evidence, margins []float64) (shift float64) {
	for step := widestShift / 2.0; step >= widestShift/float64(1<<bisections); step /= 2 {
		excess := 0.0
		for i, example := range evidence {
			excess += example.Weight * logistic(margins[i]-shift)
			if example.Observed == l.usual {
				excess -= example.Weight
			}
		}
		shift += math.Copysign(step, excess)
	}
	return shift
}

func (l *lopsided) teachShifted(ctx context.Context, examples []task.Example, fitted, opposed fit, s sway, shift float64) error {
	stakes := l.stakes(examples, fitted, opposed)
	targets := stakes.targets.Values
	for _, example := range fitted.evidence {
		for belief := range slices.Chunk(s.shifted(example.Beliefs, shift, 1), 2) {
			weight := vectors.Sum(targets[:2])
			targets[0], targets[1], targets = weight*belief[0], weight*belief[1], targets[2:]
		}
	}
	random := l.random("threshold")
	count := int(shiftBudget * float64(l.style.main.forSize(len(stakes.rows))))
	taught := stakes.resample(count, random)
	if len(taught.rows) == 0 {
		return nil
	}
	taught.shuffle(random)
	_, err := l.teach(ctx, 0, taught, sdk.Cycle{Total: len(taught.rows)}, random.Uint64())
	return err
}
