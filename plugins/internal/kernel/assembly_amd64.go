package kernel

// These kernels have no NEON form.

func (*assembly) Collect(into *Lists, c Collection) {
	into.reset(len(c.Sums), len(c.Places))
	for j := 0; j < len(c.Sums); j += Lanes {
		collect(&into.entries[0], &c.Gradients[j], &c.Sums[j], &c.Winners[j], &c.Places[0], &into.ends[j], len(c.Places), j*into.room, into.room)
	}
}

func (*assembly) Transpose(dst, src []float32, rows, columns int) {
	for row := 0; row < rows; row += Lanes {
		transpose(&dst[row], &src[row*columns], columns/Lanes, 4*rows, 4*columns)
	}
}

func (*assembly) Widen(dst []float32, src []byte, scale, offset float32) {
	whole := len(src) / Lanes * Lanes
	if whole > 0 {
		widen(&dst[0], &scale, &offset, &src[0], whole)
	}
	Plain{}.Widen(dst[whole:], src[whole:], scale, offset)
}

func (*assembly) Warp(dst, src, xs, ys []float32, m *Affine) {
	warp(&dst[0], &src[0], &xs[0], &ys[0], m, int(m.MaxX)+1, len(dst))
}
