package nn

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/abl/sdk/items"
)

func TestGreyKeepsEveryHueApartFromTheGround(t *testing.T) {
	for _, sign := range []float32{1, -1} { // a dark ground, and a light one
		ground, ink := -0.5*sign, 2*sign
		grey := make([]float32, 4)
		(&tint{1, 1, 1}).drain(grey, [3][]float32{{ink, ground, ground, ground}, {ground, ink, ground, ground}, {ground, ground, ink, ground}})
		if want := []float32{ink, ink, ink, ground}; !slices.Equal(grey, want) {
			t.Errorf("got %v, want %v", grey, want)
		}
	}
}

func TestOnlyColourImagesTurnGreyAndNoneAtTheEnd(t *testing.T) {
	colour, always := items.Shape{Channels: 3, Height: 8, Width: 8}, &options{Grey: 1}
	for seed := range uint64(50) {
		random := rand.NewPCG(seed, 0)
		if always.tint(colour, 0, random) == nil || always.tint(colour, 1, random) != nil || defaults.tint(colour, 0, random) != nil ||
			always.tint(items.Shape{Channels: 1, Height: 8, Width: 8}, 0, random) != nil {
			t.Fatalf("seed %d", seed)
		}
	}
}
