package abduction

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// The budget of the sampler, in sweeps over all unknowns and in steps through the network.
const (
	warmingSweeps = 10
	fewestSweeps  = 30
	mostSweeps    = 200
	mostWork      = 40_000_000
)

// hopeless is the gain, in nats, below which an unknown is left false where sweeps are dear.
const hopeless = -40

// warmingOdds are the prior odds of an unknown until its family's can be estimated.
const warmingOdds = 0.1

// An Unknown is an atom to abduce. Those of a family are true at one rate, which is inferred too,
// so that a family which explains nothing stops competing with one that does.
type Unknown struct {
	Node   Node
	Family int

	Probability float64 // that it holds
	Gain        float64 // the mean reward of its holding, given the other unknowns
	Needed      float64 // the reward that the last sample owes to it
}

type family struct{ size, holding int }

// Infer fills in what the rewards, taken for log likelihoods, say of each unknown. It is a
// collapsed Gibbs sampler with a fixed seed. Every unknown must be false, and is left so.
func (n *Network) Infer(ctx context.Context, unknowns []*Unknown) error {
	s := sampler{Network: n, families: map[int]*family{}, random: rand.New(rand.NewPCG(1, 1))}
	s.arrange(ctx, unknowns)
	sweeps := 0
	for ; sweeps < fewestSweeps || sweeps < mostSweeps && n.work < mostWork; sweeps++ {
		for _, u := range s.order {
			if err := ctx.Err(); err != nil {
				return err
			}
			s.draw(u, sweeps < warmingSweeps)
		}
	}
	for _, u := range s.order {
		u.Probability /= float64(sweeps - warmingSweeps)
		u.Gain /= float64(sweeps - warmingSweeps)
		u.Needed = -n.Set(u.Node, false)
	}
	return nil
}

type sampler struct {
	*Network
	order    []*Unknown
	families map[int]*family
	random   *rand.Rand
}

// arrange puts first the unknowns that gain most alone, so that the chain starts near a good mode.
func (s *sampler) arrange(ctx context.Context, unknowns []*Unknown) {
	alone := map[*Unknown]float64{}
	for _, u := range unknowns {
		if ctx.Err() != nil {
			break
		}
		if s.families[u.Family] == nil {
			s.families[u.Family] = &family{}
		}
		s.families[u.Family].size++
		alone[u] = s.Set(u.Node, true)
		s.Undo()
	}
	s.order = slices.SortedStableFunc(slices.Values(unknowns), func(a, b *Unknown) int { return cmp.Compare(alone[b], alone[a]) })
	for dear := s.work > mostWork/8; dear && len(s.order) > 0 && alone[s.order[len(s.order)-1]] < hopeless; {
		last := s.order[len(s.order)-1]
		last.Gain, s.order = alone[last], s.order[:len(s.order)-1]
	}
}

func (s *sampler) draw(u *Unknown, warming bool) {
	kin, held := s.families[u.Family], s.Holds(u.Node)
	gain := s.Set(u.Node, !held)
	if held {
		gain = -gain
		kin.holding--
	}
	odds := float64(kin.holding+1) / float64(kin.size-kin.holding)
	if warming {
		odds = warmingOdds
	}
	probability := 1 / (1 + math.Exp(-gain)/odds)
	if holds := s.random.Float64() < probability; holds == held {
		s.Undo()
	}
	if s.Holds(u.Node) {
		kin.holding++
	}
	if !warming {
		u.Probability, u.Gain = u.Probability+probability, u.Gain+gain
	}
}
