//go:build unix

package supervisor

import (
	"fmt"
	"testing"

	"example.com/abl/sdk"
)

func BenchmarkStartAndStop(b *testing.B) {
	for b.Loop() {
		plugin, err := newSupervisor().Start(b.Context(), actorSpec)
		if err != nil {
			b.Fatal(err)
		}
		plugin.Stop()
	}
}

// BenchmarkBoundary sends 20 beliefs for each example to a subprocess, and gets 20 posteriors back.
func BenchmarkBoundary(b *testing.B) {
	abducer := start(b, newSupervisor()).Backend.(sdk.Abducer)
	knowledge := &sdk.Knowledge{Concepts: []sdk.Concept{{Name: "c", Classes: make([]string, 10)}}}
	shape := &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0}}, {Name: "b", Concepts: []int{0}}}}
	observations := make([]sdk.Observation, 19)
	for _, count := range []int{1, 10_000, 1_000_000} {
		req, beliefs := &sdk.AbduceRequest{Knowledge: knowledge, Posteriors: true}, sdk.NewMatrix(count, 20)
		for i := range count {
			req.Examples = append(req.Examples, sdk.Example{Shape: shape, Observed: &observations[i%19], Beliefs: beliefs.Row(i)})
		}
		b.Run(fmt.Sprint("examples=", count), func(b *testing.B) {
			for b.Loop() {
				if _, err := abducer.Abduce(b.Context(), req); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
