package nn

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

func TestGreyKeepsEveryHueApartFromTheGround(t *testing.T) {
	for _, sign := range []float32{1, -1} { // a dark ground, and a light one
		ground, ink := -0.5*sign, 2*sign
		grey := make([]float32, 4)
		(&planes{{ink, ground, ground, ground}, {ground, ink, ground, ground}, {ground, ground, ink, ground}}).drain(grey, &tint{1, 1, 1})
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

func TestGreyImagesDoNotTeachAHeadAboutColour(t *testing.T) {
	const count, area = 40, 64
	pixels, req := make([]byte, count*3*area), &sdk.TrainRequest{Targets: sdk.NewMatrix(count, 4)}
	for i := range count { // a bar that is red or blue, and high or low
		blue, low := i%2, i/2%2
		copy(pixels[(3*i+2*blue)*area+low*area/2:], slices.Repeat([]byte{255}, 8))
		req.Targets.Row(i)[blue], req.Targets.Row(i)[2+low] = 1, 1
	}
	d := store(t, items.Shape{Channels: 3, Height: 8, Width: 8}, items.Uint8, 2, pixels)
	req.Items, req.Rows, req.Cycle = d.set, d.rows, sdk.Cycle{Total: 100 * count}
	p := configured(t, 1, map[string]any{"grey": 1}).(*perceiver)
	must(t, p.Create(t.Context(), &sdk.CreateRequest{Items: d.set, Rows: d.rows, Heads: []int{2, 2}}))
	file, err := p.items.Open(d.set, d.rows, d.set.Shape)
	must(t, err)
	taught := p.lesson(req, file).Targets
	for i := range count {
		if want := append([]float32{0, 0}, req.Targets.Row(i)[2:]...); !slices.Equal(taught.Row(i), want) {
			t.Fatalf("image %d teaches %v, want %v", i, taught.Row(i), want)
		}
	}
}
