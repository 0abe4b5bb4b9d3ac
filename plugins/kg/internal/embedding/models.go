package embedding

// A model scores a triple from the vectors of its parts.
type model interface {
	score(h, r, t *vector) float32
	// slopes stores the score's gradient with respect to each vector.
	slopes(h, r, t, dh, dr, dt *vector)
}

// Names lists the models.
var Names = []string{"transe", "distmult", "complex"}

var models = map[string]model{"transe": transE{}, "distmult": distMult{}, "complex": complEx{}}

// transE takes a relation for a translation (Bordes et al., 2013). We square the distance.
type transE struct{}

func (transE) score(h, r, t *vector) float32 {
	const margin = 4
	score := float32(margin)
	for i := range h {
		gap := h[i] + r[i] - t[i]
		score -= gap * gap
	}
	return score
}

func (transE) slopes(h, r, t, dh, dr, dt *vector) {
	for i := range h {
		gap := 2 * (h[i] + r[i] - t[i])
		dh[i], dr[i], dt[i] = -gap, -gap, gap
	}
}

// distMult is a three-way product (Yang et al., 2015), which cannot tell an edge from its reverse.
type distMult struct{}

func (distMult) score(h, r, t *vector) (score float32) {
	for i := range h {
		score += h[i] * r[i] * t[i]
	}
	return score
}

func (distMult) slopes(h, r, t, dh, dr, dt *vector) {
	for i := range h {
		dh[i], dr[i], dt[i] = r[i]*t[i], h[i]*t[i], h[i]*r[i]
	}
}

// complEx is that product over complex numbers, with the tail conjugated (Trouillon et al., 2016).
// A vector holds real and imaginary parts in turn.
type complEx struct{}

func (complEx) score(h, r, t *vector) (score float32) {
	for i := 0; i < dimensions-1; i += 2 {
		score += (h[i]*r[i]-h[i+1]*r[i+1])*t[i] + (h[i]*r[i+1]+h[i+1]*r[i])*t[i+1]
	}
	return score
}

func (complEx) slopes(h, r, t, dh, dr, dt *vector) {
	for i := 0; i < dimensions-1; i += 2 {
		dh[i], dh[i+1] = r[i]*t[i]+r[i+1]*t[i+1], r[i]*t[i+1]-r[i+1]*t[i]
		dr[i], dr[i+1] = h[i]*t[i]+h[i+1]*t[i+1], h[i]*t[i+1]-h[i+1]*t[i]
		dt[i], dt[i+1] = h[i]*r[i]-h[i+1]*r[i+1], h[i]*r[i+1]+h[i+1]*r[i]
	}
}
