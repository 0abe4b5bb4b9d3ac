package shortcut

import (
	"context"
	"math"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// Limits on the sampling.
const (
	mostWitnesses = 32
	witnessItems  = 3000    // in all the witnesses, once there are two
	roundItems    = 100_000 // shown to the reasoner in one round of trying relabellings
	firstRound    = 4       // probes, which refute most of what can be refuted
)

// A labelling is an example with a state for each item.
type labelling struct {
	shape *sdk.Shape
	view  *view
	items []state
	want  outcome
}

// findWitnesses returns labellings that have the targets of some training rows between them.
// Random ones are cheap, and only the targets that they seldom give need abduction.
func (s *search) findWitnesses(ctx context.Context) ([]labelling, error) {
	if s.witnesses != nil || len(s.examples) == 0 {
		return s.witnesses, nil
	}
	rows := s.witnessRows()
	cases := make([]sdk.Case, len(rows))
	for i, row := range rows {
		cases[i] = s.randomCase(row)
	}
	conclusions, err := s.deduce(ctx, cases)
	if err != nil {
		return nil, err
	}
	s.witnesses = []labelling{}
	rare := rareTargets(rows, conclusions, s.viewOf)
	err = s.abduceWitnesses(ctx, slices.DeleteFunc(slices.Clone(rows), func(row task.Example) bool { return !rare[row.Observed] }))
	for i, row := range rows {
		if !rare[row.Observed] {
			s.witnesses = append(s.witnesses, s.labellingOf(row, cases[i].Labels))
		}
	}
	return s.witnesses, err
}

// rareTargets marks those that the rows' random labellings give less than half as often as the rows have them.
func rareTargets(rows []task.Example, random []sdk.Conclusion, viewOf map[*sdk.Observation]*view) map[*sdk.Observation]bool {
	type target struct {
		view    *view
		outcome outcome
	}
	surplus, rare := map[target]int{}, map[*sdk.Observation]bool{}
	for i, row := range rows {
		v := viewOf[row.Observed]
		surplus[target{v, v.outcome(random[i])}] += 2
		surplus[target{v, v.observed(row)}]--
	}
	for _, row := range rows {
		v := viewOf[row.Observed]
		rare[row.Observed] = surplus[target{v, v.observed(row)}] < 0
	}
	return rare
}

func (s *search) randomCase(row task.Example) sdk.Case {
	c := sdk.Case{Shape: row.Shape}
	for _, item := range row.Items {
		for _, width := range s.widths(item.Kind) {
			c.Labels = append(c.Labels, s.random.Int32N(int32(width)))
		}
	}
	return c
}

func (s *search) abduceWitnesses(ctx context.Context, rows []task.Example) error {
	request := &sdk.AbduceRequest{Knowledge: &s.problem.Knowledge, Best: 1}
	for _, row := range rows {
		request.Examples = append(request.Examples, sdk.Example{Shape: row.Shape, Observed: row.Observed, Beliefs: s.randomBeliefs(row)})
	}
	response, err := s.abducer.Abduce(ctx, request)
	if err != nil {
		return err
	}
	for i, result := range response.Results {
		if len(result.Best) > 0 {
			s.witnesses = append(s.witnesses, s.labellingOf(rows[i], result.Best[0].Labels))
		}
	}
	return nil
}

// witnessRows takes each target in turn, and a row of it at random.
func (s *search) witnessRows() (rows []task.Example) {
	var targets []*sdk.Observation
	byTarget := map[*sdk.Observation][]int{}
	for i, example := range s.examples {
		if byTarget[example.Observed] == nil {
			targets = append(targets, example.Observed)
		}
		byTarget[example.Observed] = append(byTarget[example.Observed], i)
	}
	for items := 0; len(rows) < mostWitnesses && (items < witnessItems || len(rows) < 2); {
		candidates := byTarget[targets[len(rows)%len(targets)]]
		row := s.examples[candidates[s.random.IntN(len(candidates))]]
		rows, items = append(rows, row), items+len(row.Items)
	}
	return rows
}

func (s *search) randomBeliefs(row task.Example) (beliefs []float32) {
	for _, item := range row.Items {
		for _, width := range s.widths(item.Kind) {
			for _, rank := range s.random.Perm(width) {
				beliefs = append(beliefs, float32(2*(rank+1))/float32(width*(width+1)))
			}
		}
	}
	return beliefs
}

func (s *search) labellingOf(row task.Example, labels []int32) labelling {
	l := labelling{shape: row.Shape, view: s.viewOf[row.Observed]}
	for slot, item := range row.Items {
		heads := len(row.Shape.Slots[slot].Concepts)
		l.items, labels = append(l.items, state{item.Kind, labels[:heads]}), labels[heads:]
	}
	return l
}

// probes returns labellings with their outcomes: the witnesses, near misses of them, and random ones.
func (s *search) probes(ctx context.Context) ([]labelling, error) {
	witnesses, err := s.findWitnesses(ctx)
	if err != nil {
		return nil, err
	}
	probes := slices.Clone(witnesses)
	for _, witness := range witnesses {
		probes = append(probes, s.disturbed(witness, 1), s.disturbed(witness, len(witness.items)))
	}
	conclusions, err := s.deduce(ctx, s.space.cases(probes, identity(len(s.space.states))))
	for i, conclusion := range conclusions {
		probes[i].want = probes[i].view.demand(probes[i].view.outcome(conclusion))
	}
	return slices.DeleteFunc(probes, func(probe labelling) bool { return probe.want == unobserved }), err
}

// disturbed gives random states to so many of the items.
func (s *search) disturbed(l labelling, count int) labelling {
	l.items = slices.Clone(l.items)
	for _, slot := range s.random.Perm(len(l.items))[:count] {
		kind := l.items[slot].kind
		l.items[slot] = s.space.states[s.space.first[kind]+s.random.IntN(s.space.size(kind))]
	}
	return l
}

// cases reads labellings as a relabelling would.
func (p *space) cases(labellings []labelling, r relabelling) []sdk.Case {
	cases := make([]sdk.Case, len(labellings))
	for i, l := range labellings {
		cases[i].Shape = l.shape
		for _, item := range l.items {
			if number, listed := p.index[item.key()]; listed {
				item = p.states[r[number]]
			}
			cases[i].Labels = append(cases[i].Labels, item.classes...)
		}
	}
	return cases
}

// survivors drops the relabellings that change the outcome of a probe. Those that the
// budget leaves untried stay only while all that were tried have passed.
func (s *search) survivors(ctx context.Context, candidates []relabelling, probes []labelling) ([]relabelling, error) {
	cut, doubted := min(firstRound, len(probes)), false
	for _, round := range [][]labelling{probes[:cut], probes[cut:]} {
		tried := candidates[:min(len(candidates), affordable(round))]
		passed, err := s.passing(ctx, tried, round)
		if err != nil {
			return nil, err
		}
		if doubted = doubted || len(passed) < len(tried); doubted {
			candidates = passed
		}
	}
	return candidates, nil
}

// affordable is how many relabellings one round can try.
func affordable(probes []labelling) int {
	cost := 0
	for _, probe := range probes {
		cost += len(probe.items) + caseCost
	}
	if cost == 0 {
		return math.MaxInt
	}
	return max(1, roundItems/cost)
}

func (s *search) passing(ctx context.Context, candidates []relabelling, probes []labelling) (passed []relabelling, err error) {
	var cases []sdk.Case
	for _, r := range candidates {
		cases = append(cases, s.space.cases(probes, r)...)
	}
	conclusions, err := s.deduce(ctx, cases)
	if err != nil {
		return nil, err
	}
	keeps := func(probe labelling, conclusion sdk.Conclusion) bool {
		return probe.view.outcome(conclusion) == probe.want
	}
	for i, r := range candidates {
		if slices.EqualFunc(probes, conclusions[i*len(probes):(i+1)*len(probes)], keeps) {
			passed = append(passed, r)
		}
	}
	return passed, nil
}
