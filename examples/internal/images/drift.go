package images

import "slices"

// A Drift changes how an image looks but not what it shows. It gives a pixel of the new image
// from those of the old.
type Drift func(old func(x, y int) int, x, y int) int

// Blur is close to a Gaussian blur with a deviation of one pixel.
func Blur(old func(x, y int) int, x, y int) int {
	binomial := [...]int{1, 4, 6, 4, 1}
	sum := 0
	for j, down := range binomial {
		for i, across := range binomial {
			sum += down * across * old(x+i-2, y+j-2)
		}
	}
	return (sum + 128) / 256
}

// Shift moves an image three pixels right and two down.
func Shift(old func(x, y int) int, x, y int) int { return old(x-3, y-2) }

// Apply replaces an image with its drifted form. Beyond its edges, an image is black.
func (s *Set) Apply(drift Drift, index int) {
	image := s.Image(index)
	before := slices.Clone(image)
	old := func(x, y int) int {
		if x < 0 || y < 0 || x >= s.Width || y >= s.Height {
			return 0
		}
		return int(before[y*s.Width+x])
	}
	for i := range image {
		image[i] = byte(drift(old, i%s.Width, i/s.Width))
	}
}
