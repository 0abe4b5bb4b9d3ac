package nn

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
)

func TestAutoPoolsGloballyWhereTheThingMoves(t *testing.T) {
	const count, side, square = 40, 40, 12
	for room, want := range map[int]bool{3: false, side - square: true} {
		random, pixels := rand.New(rand.NewPCG(1, 1)), make([]byte, count*side*side)
		for i := 1; i < count; i++ { // the first image stays blank
			left, top := (side-square-room)/2+random.IntN(room), (side-square-room)/2+random.IntN(room)
			for y := range square {
				copy(pixels[(i*side+top+y)*side+left:], slices.Repeat([]byte{255}, square))
			}
		}
		layers := store(t, items.Shape{Channels: 1, Height: side, Width: side}, items.Uint8, 3, pixels).create(t, 1, nil).(*perceiver).description.Layers
		if got := slices.ContainsFunc(layers, func(l network.Layer) bool { return l.Global != "" }); got != want {
			t.Errorf("a square that moves by up to %d pixels gets %+v", room, layers)
		}
	}
}
