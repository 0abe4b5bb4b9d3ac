package loop

import (
	"context"
	"math"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/sdk"
)

const (
	// margin, in nats, is what a class must gain beyond the cost of its rules.
	margin = 8
	// enoughRetained is the share of the marked items that real classes keep through a trial.
	enoughRetained = 0.75
	// twinTolerance, in nats an item, is how much worse than a blend of known classes a class may fit
	// and still count as behaving like one of them.
	twinTolerance = 0.05
	// presence is the part of its usual share below which a known class has gone missing.
	presence   = 0.3
	blendSteps = 12
	faint      = 1e-3 // a belief too small to change an example's fit
)

// needless names a class on trial that is not borne out, and the one to take its items, or ungrouped.
type needless struct{ group, heir int32 }

func (n *needless) regroup(groups []int32) []int32 {
	regrouped := slices.Clone(groups)
	for i := range regrouped {
		if regrouped[i] == n.group {
			regrouped[i] = n.heir
		}
		if regrouped[i] > n.group {
			regrouped[i]--
		}
	}
	return regrouped
}

// judge looks for a class that the trial could do without. Every test moves belief from one class
// to others and leaves the network as it is, so that the luck of training cancels out.
func (d *discovery) judge(ctx context.Context, tried *trial, twins bool) (*needless, error) {
	if double, err := d.findDouble(ctx, tried); double != nil || err != nil {
		return double, err
	}
	for group := range tried.count {
		real, err := d.isReal(ctx, tried, d.known+group, twins)
		if err != nil {
			return nil, err
		}
		if !real {
			return &needless{int32(group), ungrouped}, nil
		}
	}
	return nil, nil
}

// price is the gain that the targets must show for a class.
func (t *trial) price() float64 { return t.theory.Cost/float64(t.count) + margin }

// findDouble looks for two new classes that the targets do not tell apart.
func (d *discovery) findDouble(ctx context.Context, tried *trial) (*needless, error) {
	var double *needless
	least := tried.price()
	for group := range tried.count {
		involved := d.involving(tried, d.known+group, tried.fit)
		for heir := range tried.count {
			if heir == group {
				continue
			}
			heirs := make([]float32, d.known+tried.count)
			heirs[d.known+heir] = 1
			merged, err := d.abduce(ctx, &tried.theory.Knowledge, d.dissolve(tried, involved.evidence, d.known+group, heirs), false)
			if err != nil {
				return nil, err
			}
			if gain := involved.minus(merged, tried.theory.Noise).gain; gain < least {
				double, least = &needless{int32(group), int32(heir)}, gain
			}
		}
	}
	d.Log.Debug("compared the classes on trial", "classes", tried.count, "least gain", least, "double", double)
	return double, nil
}

// isReal compares a class with the best blend of known classes in its place. Items that merely look
// different, or whose targets are wrong, are such a blend. A class is real if it fits the targets
// better. One that fits as well is the twin, in the logic, of a known class; it is real if
// twins are credible, it held together, and the known class has not just gone missing in its favour.
func (d *discovery) isReal(ctx context.Context, tried *trial, class int, twins bool) (bool, error) {
	counted := newCensus(&tried.theory.Knowledge)
	counted.add(tried.fit.evidence)
	size := counted.counts[d.concept][class]
	if size == 0 {
		return false, nil
	}
	involved := d.involving(tried, class, tried.fit)
	heirs, blended, err := d.bestBlend(ctx, tried, involved.evidence, class)
	if err != nil {
		return false, err
	}
	change := involved.minus(blended, tried.theory.Noise)
	present := d.presenceOf(heirs, counted)
	d.record("judge", Figure{"classes", float64(tried.count)}, Figure{"items", size}, Figure{"gain", change.gain},
		Figure{"price", tried.price()}, Figure{"retained", tried.retained()}, Figure{"presence", present})
	if change.gain > tried.price() && change.better() {
		return true, nil
	}
	return twins && change.gain > -twinTolerance*size && tried.retained() >= enoughRetained && present >= presence, nil
}

// involving keeps the examples in which some item may be of the class.
func (d *discovery) involving(tried *trial, class int, all fit) fit {
	var involved fit
	for i, example := range all.evidence {
		for concept, belief := range model.Distributions(&tried.theory.Knowledge, example.Shape, example.Beliefs) {
			if concept == d.concept && belief[class] > faint {
				involved.evidence, involved.results = append(involved.evidence, example), append(involved.results, all.results[i])
				break
			}
		}
	}
	return involved
}

// dissolve hands each belief in a class to its heirs, in the given proportions.
func (d *discovery) dissolve(tried *trial, evidence []sdk.Evidence, class int, heirs []float32) []sdk.Evidence {
	evidence = slices.Clone(evidence)
	for i := range evidence {
		evidence[i].Beliefs = slices.Clone(evidence[i].Beliefs)
		for concept, belief := range model.Distributions(&tried.theory.Knowledge, evidence[i].Shape, evidence[i].Beliefs) {
			if concept != d.concept {
				continue
			}
			for heir, part := range heirs {
				belief[heir] += part * belief[class]
			}
			belief[class] = 0
		}
	}
	return evidence
}

// bestBlend fits the proportions of known classes that best stand in for a class, by expectation maximisation.
func (d *discovery) bestBlend(ctx context.Context, tried *trial, evidence []sdk.Evidence, class int) ([]float32, fit, error) {
	heirs := slices.Repeat([]float32{1 / float32(d.known)}, d.known)
	var bestHeirs []float32
	var best fit
	bestTotal := math.Inf(-1)
	for range blendSteps {
		blended, err := d.abduce(ctx, &tried.theory.Knowledge, d.dissolve(tried, evidence, class, heirs), true)
		if err != nil {
			return nil, fit{}, err
		}
		if total := blended.total(tried.theory.Noise); total > bestTotal {
			bestHeirs, best, bestTotal = heirs, blended, total
		}
		heirs = d.improveBlend(tried, evidence, blended, class, heirs)
	}
	return bestHeirs, best, nil
}

// blendStride lengthens the steps, which are short when each target says little about an item.
const blendStride = 4

func (d *discovery) improveBlend(tried *trial, evidence []sdk.Evidence, blended fit, class int, heirs []float32) []float32 {
	knowledge, pull := &tried.theory.Knowledge, make([]float32, len(heirs))
	for i, example := range evidence {
		trust, start := float32(blended.trust(i, tried.theory.Noise)), 0
		for concept, belief := range model.Distributions(knowledge, example.Shape, example.Beliefs) {
			for heir := 0; concept == d.concept && heir < len(heirs); heir++ {
				support := 1 - trust
				if posteriors := blended.results[i].Posteriors; posteriors != nil {
					support += trust * posteriors[start+heir] / blended.evidence[i].Beliefs[start+heir]
				}
				pull[heir] += belief[class] * support
			}
			start += len(belief)
		}
	}
	strongest := slices.Max(pull)
	for heir := range pull {
		pull[heir] = heirs[heir] * float32(math.Pow(float64(pull[heir]/strongest), blendStride))
	}
	scaleTo(1, pull)
	return pull
}

// presenceOf says how common the heirs are among the unlabelled items, as a part of how common they
// are among the labelled ones, or of an even share if they are rare there.
func (d *discovery) presenceOf(heirs []float32, counted *census) float64 {
	var usual, now float64
	for class, share := range d.usualShares() {
		usual += float64(heirs[class]) * max(share, 1/float64(d.known))
		now += float64(heirs[class]) * counted.share(d.concept, class)
	}
	return now / max(usual, faint)
}

// usualShares are those of the known classes among the labelled items.
func (d *discovery) usualShares() []float64 {
	labelled, shares := d.labelledAmong(d.Problem.Kinds[d.kind].Labelled), make([]float64, d.known)
	for _, item := range labelled {
		shares[item.Classes[d.head]] += 1 / float64(len(labelled))
	}
	return shares
}
