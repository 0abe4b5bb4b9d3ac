package nn

import "slices"

// A tint weighs red, green and blue.
type tint [3]float32

// drain turns standardised planes of red, green and blue into one of grey. Each pixel takes its
// strongest weighted channel, so that a thing stands out from the ground whatever its hue. A mean
// of the channels would leave pure blue at a third of white.
func (t *tint) drain(grey []float32, planes [3][]float32) {
	var brightest, darkest float32
	for _, plane := range planes {
		brightest, darkest = max(brightest, slices.Max(plane)), min(darkest, slices.Min(plane))
	}
	onDark := brightest >= -darkest // the ground is what lies near the mean
	for i := range grey {
		red, green, blue := t[0]*planes[0][i], t[1]*planes[1][i], t[2]*planes[2][i]
		if onDark {
			grey[i] = max(red, green, blue)
		} else {
			grey[i] = min(red, green, blue)
		}
	}
}
