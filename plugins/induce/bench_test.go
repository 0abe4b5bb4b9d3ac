package induce_test

import (
	"strings"
	"testing"
)

// BenchmarkInduce times a first call, and a later one that has new beliefs and the first's rules as hints.
func BenchmarkInduce(b *testing.B) {
	tasks := []struct {
		name  string
		world func() *world
	}{
		{"ordering", func() *world { return ordering(100, 8) }},
		{"ordering-three", func() *world { return ordering(100, 2, 6, 7) }},
		{"multiples", func() *world { return multiples(100) }},
		{"addition", func() *world { return addition(100) }},
		{"boards", func() *world { return boards(5000, movesHead+stepModes(eightWays)) }},
		{"boards-four-ways", func() *world { return boards(5000, movesHead+"#maxv(4)."+stepModes(fourWays)) }},
		{"boards-by-slot", func() *world { return boards(5000, attacksHead+"#maxv(5)."+stepModes(eightWays)) }},
	}
	for _, task := range tasks {
		b.Run(task.name, func(b *testing.B) {
			w := task.world()
			first, later, inducer := w.request(b, fair, 1), w.request(b, sharp, 2), learner(b, 1, nil)
			b.Run("first", func(b *testing.B) {
				for b.Loop() {
					inducer = learner(b, 1, nil)
					response, err := inducer.Induce(b.Context(), first)
					must(b, err)
					later.Hints = response.Hypotheses[0].Rules
				}
				b.ReportMetric(float64(len(later.Hints)), "rules")
			})
			b.Run("later", func(b *testing.B) {
				for b.Loop() {
					response, err := inducer.Induce(b.Context(), later)
					must(b, err)
					b.Log(strings.Join(response.Hypotheses[0].Rules, " "), response.Limits)
					b.ReportMetric(float64(len(response.Hypotheses[0].Rules)), "rules")
				}
			})
		})
	}
}
