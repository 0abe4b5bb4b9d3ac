package abduction

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Reachability has cycles that must let go of their atoms, and negation above them.
func TestGainsAreThoseOfAFreshEvaluation(t *testing.T) {
	const size = 5
	for seed := range uint64(20) {
		random, n := rand.New(rand.NewPCG(seed, 0)), NewNetwork()
		var edges, assumed [size][size]Node
		var weights [size][size]float64
		var on [size][size]bool
		for i := range size * size {
			edges[i/size][i%size], assumed[i/size][i%size] = n.Input(), n.Input()
		}
		for from := range size {
			for to := range size {
				ways := []Node{edges[from][to]}
				for via := range size {
					ways = append(ways, n.And(assumed[from][via], assumed[via][to]))
				}
				weights[from][to] = random.NormFloat64()
				n.Loop(0, assumed[from][to], n.Or(ways...))
				n.Reward(n.Nor(assumed[from][to], False), -weights[from][to])
			}
		}
		n.Close()
		total := 0.0
		for range 200 {
			n.Set(edges[random.IntN(size)][random.IntN(size)], random.IntN(2) == 0)
			n.Undo()
			from, to := random.IntN(size), random.IntN(size)
			on[from][to] = random.IntN(4) == 0
			total += n.Set(edges[from][to], on[from][to])
			reaches, want := on, 0.0
			for i := range size * size * size {
				via, a, b := i/size/size, i/size%size, i%size
				reaches[a][b] = reaches[a][b] || reaches[a][via] && reaches[via][b]
			}
			for i := range size * size {
				if reaches[i/size][i%size] {
					want += weights[i/size][i%size]
				}
			}
			if math.Abs(total-want) > 1e-9 {
				t.Fatalf("seed %d: the gains add up to %v, want %v", seed, total, want)
			}
		}
	}
}

// q :- q. q :- not p. p :- p. p :- u.
func TestACycleLetsGoWhenAnotherGrows(t *testing.T) {
	n := NewNetwork()
	u, p, q := n.Input(), n.Input(), n.Input()
	n.Loop(0, p, n.Or(p, u))
	n.Loop(1, q, n.Or(q, n.Nor(p)))
	n.Close()
	for _, value := range []bool{true, false, true} {
		if n.Set(u, value); n.Holds(p) != value || n.Holds(q) == value {
			t.Errorf("with u %v, p is %v and q is %v", value, n.Holds(p), n.Holds(q))
		}
	}
}

func TestInferFindsThePosterior(t *testing.T) {
	n := NewNetwork()
	unknowns := make([]*Unknown, 6)
	for i := range unknowns {
		unknowns[i] = &Unknown{Node: n.Input()}
	}
	node := func(i int) Node { return unknowns[i].Node }
	n.Reward(n.Or(node(0), node(1)), 3)
	n.Reward(n.Nor(node(1)), 2)
	n.Reward(n.Or(node(2), node(3)), 3)
	n.Reward(n.Nor(node(4)), 5)
	n.Close()

	// A uniform prior on the family's rate gives k true unknowns of 6 a chance in proportion to k!(6-k)!.
	exact, sum, reward := make([]float64, len(unknowns)), 0.0, 0.0
	for state := range 1 << len(unknowns) {
		holding := 0.0
		for i, u := range unknowns {
			reward += n.Set(u.Node, state>>i&1 == 1)
			holding += float64(state >> i & 1)
		}
		weight := math.Exp(reward) * math.Gamma(holding+1) * math.Gamma(7-holding)
		for i := range unknowns {
			exact[i] += weight * float64(state>>i&1)
		}
		sum += weight
	}
	for _, u := range unknowns {
		n.Set(u.Node, false)
	}
	if err := n.Infer(t.Context(), unknowns); err != nil {
		t.Fatal(err)
	}
	for i, u := range unknowns {
		if math.Abs(u.Probability-exact[i]/sum) > 0.1 || n.Holds(u.Node) {
			t.Errorf("unknown %d is %+v, want a probability of %.2f and no value left", i, u, exact[i]/sum)
		}
	}
}
