package check

import (
	"encoding/binary"
	"math"
)

// extremeBits is how many powers of two above a feature's usual size, and above 1, a value is taken for a fault.
const extremeBits = 20

// A magnitude sums up the sizes of one feature's values, but for zeros.
type magnitude struct {
	exponents, count int
	largest          uint32 // as a float's bits without the sign, which sort as the sizes do
	row              int    // of the largest
}

func (m *magnitude) add(bits uint32, row int) {
	if bits &^= 1 << 31; bits != 0 {
		m.exponents, m.count = m.exponents+exponent(bits), m.count+1
	}
	if bits > m.largest {
		m.largest, m.row = bits, row
	}
}

func exponent(bits uint32) int { return int(bits>>23) - 127 }

func (m *magnitude) isExtreme() bool {
	return m.count > 0 && exponent(m.largest) >= extremeBits+max(0, m.exponents/m.count)
}

// checkExtremes finds the first feature in which a few huge values, such as a code for "missing", would set the scale.
func (c *checker) checkExtremes(kind int) error {
	all := c.problem.Kinds[kind]
	features := make([]magnitude, all.Items.Shape.Channels)
	err := eachItem(all.Items, func(row int, item []byte) {
		for i := range features {
			features[i].add(binary.LittleEndian.Uint32(item[4*i:]), row)
		}
	})
	for i, m := range features {
		if m.isExtreme() {
			c.warnings.Addf(all.Origins[m.row].Path, "the feature %s reaches a size of %g in %s, about a million times its usual one or more, "+
				"which hides its other values from the network; replace such values, or take logarithms", c.featureName(kind, i), math.Float32frombits(m.largest), all.Origins[m.row])
			break
		}
	}
	return err
}
