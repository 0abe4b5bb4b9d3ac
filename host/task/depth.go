package task

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"math/bits"
)

// fullDepth is the bits of a deep image's samples. Cameras and scanners often use only the lowest 10, 12 or 14.
const fullDepth = 16

// eachDeepSample visits the bytes of the samples of a 16-bit image, but for alpha.
func eachDeepSample(picture image.Image, visit func(sample []byte)) {
	var samples []byte
	hasAlpha := true
	switch picture := picture.(type) {
	case *image.Gray16:
		samples, hasAlpha = picture.Pix, false
	case *image.RGBA64:
		samples = picture.Pix
	case *image.NRGBA64:
		samples = picture.Pix
	}
	for i := 0; i < len(samples); i += 2 {
		if !hasAlpha || i%8 != 6 {
			visit(samples[i : i+2])
		}
	}
}

// depthOf returns the even number of bits, from 8, that a 16-bit image uses. It is 0 for a black one, and any other sort.
func depthOf(picture image.Image) int {
	var used uint16
	eachDeepSample(picture, func(sample []byte) { used |= binary.BigEndian.Uint16(sample) })
	if used == 0 {
		return 0
	}
	return max(8, (bits.Len16(used)+1)&^1)
}

// brighten makes the greatest value of a kind's depth white, which 8 bits could otherwise hardly tell from black.
func (k KindLayout) brighten(picture image.Image, used int) error {
	switch {
	case used == 0:
	case k.Depth == 0 && used < fullDepth-2:
		return fmt.Errorf("it uses %d of its 16 bits and would be nearly black, as %s give no scale for that; save it with 8 bits", used, k.standard())
	case k.Depth > 0 && used > k.Depth+2:
		return fmt.Errorf("it uses %d of its 16 bits, but %s use %d; prepare both in the same way", used, k.standard(), k.Depth)
	case k.Depth > 0 && k.Depth < fullDepth:
		eachDeepSample(picture, func(sample []byte) {
			binary.BigEndian.PutUint16(sample, uint16(min(int(binary.BigEndian.Uint16(sample))<<(fullDepth-k.Depth), math.MaxUint16)))
		})
	}
	return nil
}
