package scenes

import (
	"image"
	"math/rand/v2"
	"testing"
)

// blobs counts the connected patches of ink, as a check of the facts that owes nothing to the geometry.
func blobs(picture *image.RGBA) (count int) {
	const ink, speck = 80, 6
	seen := map[image.Point]bool{}
	var flood func(at image.Point) int
	flood = func(at image.Point) int {
		if c := picture.RGBAAt(at.X, at.Y); seen[at] || max(c.R, c.G, c.B) < ink {
			return 0
		}
		seen[at] = true
		size := 1
		for i := range 9 {
			size += flood(at.Add(image.Pt(i%3-1, i/3-1)))
		}
		return size
	}
	for i := range Side * Side {
		if flood(image.Pt(i%Side, i/Side)) > speck {
			count++
		}
	}
	return count
}

func TestBlocksThatTouchAreOneBlob(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 400 {
		scene := []func(*rand.Rand, bool) Scene{Arch, Hammer}[i%2](random, i%3 == 0)
		want := len(scene.shapes)
		for _, joint := range []string{"support_a_c", "support_b_c", "touch_a_b"} {
			if scene.Facts[joint] {
				want = max(want-1, 1)
			}
		}
		if got := blobs(scene.Draw()); got != want {
			t.Errorf("scene %d shows %d blobs, but its facts are %v", i, got, scene.Facts)
		}
	}
}

func TestEveryNearMissOfAnArchOccurs(t *testing.T) {
	random, misses := rand.New(rand.NewPCG(1, 1)), map[[5]bool]bool{}
	for range 200 {
		s := Arch(random, false)
		misses[[5]bool{!s.Facts["support_a_c"], !s.Facts["support_b_c"], s.Facts["touch_a_b"], !s.Facts["stable_c"], len(s.shapes) < 3}] = true
	}
	for _, miss := range [][5]bool{{0: true}, {1: true}, {2: true}, {3: true}, {1: true, 4: true}} {
		if !misses[miss] {
			t.Errorf("no scene has just the faults %v", miss)
		}
	}
}

func TestOutlinesThatOverlapAreOneBlobAndUnseenOnesAreNew(t *testing.T) {
	random, isUnseen, narrow := rand.New(rand.NewPCG(1, 1)), map[*form]bool{}, 0
	for i := range 200 {
		positive, unseen := i%2 == 0, i >= 100
		scene := Bongard(random, positive, unseen)
		switch got := blobs(scene.Draw()); {
		case scene.Facts["overlap"] == positive || !positive && got != 1:
			t.Errorf("scene %d shows %d blobs, but its facts are %v", i, got, scene.Facts)
		case positive && got == 1:
			narrow++ // a gap of under a pixel may leave no dark one
		}
		for _, shape := range scene.shapes {
			if before, met := isUnseen[shape.form]; met && before != unseen {
				t.Fatalf("scene %d has a form of the training scenes", i)
			}
			isUnseen[shape.form] = unseen
		}
	}
	if narrow > 15 {
		t.Errorf("%d of 100 positive scenes show no gap", narrow)
	}
}
