package results

import (
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/host/internal/readable"
)

// sheet writes CSV in which no cell is a formula.
func sheet(rows [][]string) string {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = readable.Cell(cell)
		}
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows) // a Builder does not fail
	return text.String()
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// measurements are a run's figures and costs, by column.
func (r *Run) measurements() map[string]float64 {
	all := r.figuresAndCost()
	for step, cost := range r.Steps {
		all[Seconds+"."+step], all[PeakMB+"."+step] = cost.Seconds, cost.PeakMB
	}
	maps.DeleteFunc(all, func(name string, value float64) bool {
		return value == 0 && (name == Seconds || strings.HasPrefix(name, PeakMB))
	})
	return all
}

// columns puts the figures that tables show first, and the costs of steps last.
func (c *Comparison) columns(names map[string]float64) (columns []string) {
	for _, figure := range c.Shown() {
		columns = append(columns, figure.Name)
	}
	columns = append(columns, Seconds, PeakMB)
	var steps []string
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if strings.HasPrefix(name, Seconds+".") || strings.HasPrefix(name, PeakMB+".") {
			steps = append(steps, name)
		} else if !slices.Contains(columns, name) {
			columns = append(columns, name)
		}
	}
	return append(columns, steps...)
}

func (c *Comparison) runsCSV() string {
	measured, names := make([]map[string]float64, len(c.Runs)), map[string]float64{}
	for i := range c.Runs {
		measured[i] = c.Runs[i].measurements()
		maps.Copy(names, measured[i])
	}
	columns := c.columns(names)
	rows := [][]string{slices.Concat([]string{"task", "seed", "variant"}, c.Varied, []string{"status"}, columns, []string{"build", "folder", "reason"})}
	for i, run := range c.Runs {
		row := append([]string{run.Task, strconv.FormatUint(run.Seed, 10), run.Variant}, run.Values.of(c.Varied)...)
		row = append(row, string(run.Status))
		for _, name := range columns {
			if value, has := measured[i][name]; has {
				row = append(row, number(value))
			} else {
				row = append(row, "")
			}
		}
		rows = append(rows, append(row, run.Build, run.Folder, readable.Line(run.Reason)))
	}
	return sheet(rows)
}

func (v Values) of(keys []string) []string {
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = v[key]
	}
	return values
}

// summaryCSV has a line for each figure of each row. A row without any still has one, for its count of runs.
func (c *Comparison) summaryCSV() string {
	keys := c.apart()
	rows := [][]string{slices.Concat([]string{"task", "variant"}, keys, []string{
		"runs", "ok", "figure", "n", "mean", "low", "high", "pairs", "difference", "difference_low", "difference_high", "p",
	})}
	for _, row := range c.Rows {
		lead := slices.Concat([]string{row.Task, row.Variant}, row.Values.of(keys), []string{strconv.Itoa(len(row.Runs)), strconv.Itoa(row.Counts[OK])})
		names := slices.Sorted(maps.Keys(row.Figures))
		if len(names) == 0 {
			names = []string{""}
		}
		for _, name := range names {
			test, p := row.Tests[name], ""
			if test.P != nil {
				p = strconv.FormatFloat(*test.P, 'g', -1, 64)
			}
			rows = append(rows, slices.Concat(lead, []string{name}, row.Figures[name].fields(), test.fields(), []string{p}))
		}
	}
	return sheet(rows)
}

// fields are the count, the mean and the ends of the interval.
func (e Estimate) fields() []string {
	switch {
	case e.N == 0:
		return []string{"0", "", "", ""}
	case e.Margin == nil:
		return []string{strconv.Itoa(e.N), number(e.Mean), "", ""}
	}
	return []string{strconv.Itoa(e.N), number(e.Mean), number(e.Mean - *e.Margin), number(e.Mean + *e.Margin)}
}
