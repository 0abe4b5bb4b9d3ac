package results

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	confidence = 0.95
	// roundOff is the share of a mean below which a spread is only the error of subtracting floats.
	roundOff = 1e-9
)

// Counts has the number of runs of each status.
type Counts map[Status]int

// String is like "8 ok, 2 timed out".
func (c Counts) String() string {
	var parts []string
	for _, status := range statuses {
		if c[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", c[status], status))
		}
	}
	return strings.Join(parts, ", ")
}

// Counts counts all the runs.
func (c *Comparison) Counts() Counts {
	counts := Counts{}
	for _, run := range c.Runs {
		counts[run.Status]++
	}
	return counts
}

// Summarise makes the Rows from the Runs, in order of first appearance.
func (c *Comparison) Summarise() {
	c.Rows = []Row{}
	places := map[string]int{}
	for i, run := range c.Runs {
		pairing := run.Pairing
		pairing.Values = maps.Clone(run.Values)
		maps.DeleteFunc(pairing.Values, func(key, _ string) bool { return slices.Contains(c.Pooled, key) })
		place, met := places[pairing.key()]
		if !met {
			place, places[pairing.key()] = len(c.Rows), len(c.Rows)
			c.Rows = append(c.Rows, Row{Pairing: pairing, Counts: Counts{}})
		}
		c.Rows[place].Runs = append(c.Rows[place].Runs, i)
		c.Rows[place].Counts[run.Status]++
	}
	for i := range c.Rows {
		row := &c.Rows[i]
		row.Figures, row.Steps = c.estimates(row), c.steps(row)
		if base, found := places[row.under(c.Baseline).key()]; found && len(c.Baseline) > 0 {
			if row.IsBaseline = base == i; !row.IsBaseline {
				row.Tests = c.tests(row, &c.Rows[base])
			}
		}
	}
}

func (p Pairing) key() string { return fmt.Sprintf("%q %q %q", p.Task, p.Variant, p.Values) }

// under is the pairing with some of its choices replaced.
func (p Pairing) under(choices Values) Pairing {
	changed := Pairing{p.Task, p.Variant, Values{}}
	maps.Copy(changed.Values, p.Values)
	for key, value := range choices {
		if key == VariantKey {
			changed.Variant = value
		} else {
			changed.Values[key] = value
		}
	}
	return changed
}

func (c *Comparison) succeeded(row *Row) (runs []*Run) {
	for _, i := range row.Runs {
		if c.Runs[i].Status == OK {
			runs = append(runs, &c.Runs[i])
		}
	}
	return runs
}

func (r *Run) figuresAndCost() map[string]float64 {
	all := map[string]float64{Seconds: r.Seconds, PeakMB: r.PeakMB}
	maps.Copy(all, r.Figures)
	return all
}

func (c *Comparison) estimates(row *Row) map[string]Estimate {
	samples := map[string][]float64{}
	for _, run := range c.succeeded(row) {
		for name, value := range run.figuresAndCost() {
			samples[name] = append(samples[name], value)
		}
	}
	estimates := map[string]Estimate{}
	for name, sample := range samples {
		estimates[name] = estimate(sample)
	}
	return estimates
}

// steps counts a step that a run skipped as taking no time, so that the means add up to the whole.
func (c *Comparison) steps(row *Row) map[string]Cost {
	steps, runs := map[string]Cost{}, c.succeeded(row)
	for _, run := range runs {
		for name, cost := range run.Steps {
			steps[name] = Cost{steps[name].Seconds + cost.Seconds/float64(len(runs)), max(steps[name].PeakMB, cost.PeakMB)}
		}
	}
	return steps
}

func (c *Comparison) tests(row, baseline *Row) map[string]Test {
	partners := map[string]map[string]float64{}
	for _, run := range c.succeeded(baseline) {
		partners[c.repetition(run)] = run.figuresAndCost()
	}
	differences := map[string][]float64{}
	for _, run := range c.succeeded(row) {
		partner := partners[c.repetition(run)]
		for name, value := range run.figuresAndCost() {
			if base, measured := partner[name]; measured {
				differences[name] = append(differences[name], value-base)
			}
		}
	}
	tests := map[string]Test{}
	for name, sample := range differences {
		tests[name] = Test{estimate(sample), pValue(sample)}
	}
	return tests
}

// repetition tells the runs of a row apart.
func (c *Comparison) repetition(run *Run) string {
	key := fmt.Sprint(run.Seed)
	for _, pooled := range c.Pooled {
		key += fmt.Sprintf(" %q", run.Values[pooled])
	}
	return key
}

func estimate(sample []float64) Estimate {
	e := Estimate{N: len(sample), Mean: stat.Mean(sample, nil)}
	if e.N > 1 {
		e.Margin = new(student(sample).Quantile((1+confidence)/2) * standardError(sample))
	}
	return e
}

func pValue(differences []float64) *float64 {
	if len(differences) < 2 {
		return nil
	}
	mean, spread := math.Abs(stat.Mean(differences, nil)), standardError(differences)
	switch {
	case mean == 0:
		return new(1.0)
	case spread <= roundOff*mean:
		return nil
	}
	return new(2 * student(differences).CDF(-mean/spread))
}

func student(sample []float64) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(len(sample) - 1)}
}

func standardError(sample []float64) float64 {
	return stat.StdErr(math.Sqrt(max(0, stat.Variance(sample, nil))), float64(len(sample)))
}
