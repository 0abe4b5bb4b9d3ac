package loop

import "context"

const (
	// alikeSpread is how closely the marked items must spread over the known classes, as labelled
	// items do, to be taken for those classes in a new look.
	alikeSpread = 0.75
	// scarceLabels is the part of an even share below which a class is scarce among the labelled items.
	scarceLabels = 0.25
	// trialLuck, in nats an example, is how far two trials of one true theory may differ.
	trialLuck = 0.01
	// landslideGain, in nats an example, shows a class as surely as the detector could.
	landslideGain = 10 * trialLuck
	// dissolved is the share of the marked items that a trial must keep for more trials to be of use.
	dissolved = 0.15
	// telltaleNoise, left over by the best trial, is a sign of a class that the detector has missed.
	telltaleNoise = 0.05
)

// A contest chooses how many new classes there are. The trial without any is the first to beat.
type contest struct {
	*discovery
	none, best *trial
	// drift says that the marked items pass for the known classes all over again,
	// so a trial with new classes must win outright rather than just not lose.
	drift bool
	// twins allows a class that behaves like a known one. It does not when the marked items
	// pass for a known class that has too few labels to look familiar.
	twins bool
	// over says that a trial gave the marked items back to the known classes.
	over bool
}

// chooseCount tries one class more each time. It stops at a count that adds nothing, once the
// classes already found account for the signs.
func (d *discovery) chooseCount(ctx context.Context) (*trial, error) {
	none, err := d.try(ctx, nil, 0)
	if err != nil {
		return nil, err
	}
	c := d.newContest(none)
	for k, groups := range d.groupings {
		if err := c.enter(ctx, groups, k+1); err != nil {
			return nil, err
		}
		if c.over || c.best.count <= k && c.accountsForSigns() {
			break
		}
	}
	return c.best, nil
}

// newContest reads the marks by what became of them in the trial without a new class.
func (d *discovery) newContest(none *trial) *contest {
	var spread, scarce float64
	for class, usual := range d.usualShares() {
		spread += min(usual, none.fates[class])
		if usual < scarceLabels/float64(d.known) {
			scarce += none.fates[class]
		}
	}
	drift := spread > alikeSpread
	return &contest{discovery: d, none: none, best: none, drift: drift, twins: !drift && scarce < 0.5}
}

// accountsForSigns goes by the marked items if the detector saw a share, and else by the targets.
// With few labelled items the marks are loose, and only a finer grouping sets the new ones apart.
func (c *contest) accountsForSigns() bool {
	if c.share > 0 {
		return c.best.retained() >= enoughRetained
	}
	return c.best.theory.Noise < telltaleNoise
}

// enter tries a grouping, and again without each class that proves needless, while it could still win.
func (c *contest) enter(ctx context.Context, groups []int32, count int) error {
	for ; count > c.best.count; count-- {
		tried, err := c.try(ctx, groups, count)
		if err != nil {
			return err
		}
		if c.over = tried.retained() < dissolved; c.over || !c.holdsItsOwn(tried) {
			return nil
		}
		landslide := tried.against(c.none).gain > landslideGain*float64(len(tried.fit.evidence))
		needless, err := c.judge(ctx, tried, c.twins && (c.share > 0 || landslide))
		if err != nil {
			return err
		}
		if needless == nil {
			c.best = tried
			return nil
		}
		groups = needless.regroup(tried.groups)
	}
	return nil
}

// holdsItsOwn allows for the luck of training, which differs between trials by more than a rare class gains.
func (c *contest) holdsItsOwn(tried *trial) bool {
	change := tried.against(c.best)
	c.record("compare", Figure{"classes", float64(tried.count)}, Figure{"against", float64(c.best.count)},
		Figure{"gain", change.gain}, Figure{"standard error", change.standardError})
	luck := trialLuck * float64(len(tried.fit.evidence))
	if c.drift && c.best.count == 0 {
		return change.better() && change.gain > luck
	}
	return !change.worse() || change.gain > -luck
}
