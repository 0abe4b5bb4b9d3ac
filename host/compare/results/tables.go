package results

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/host/internal/readable"
)

// absent fills a cell that has no figure.
const absent = "-"

// A table is plain text, which each format escapes in its own way.
type table struct {
	title  string
	header []string
	words  int // the leading columns, which are not numbers
	rows   [][]string
}

// Files has the text of each table's file, by name.
func (c *Comparison) Files() map[string]string {
	summary, tests, steps := c.summaryTable(), c.testTable(), c.stepTable()
	return map[string]string{
		"runs.csv": c.runsCSV(), "summary.csv": c.summaryCSV(),
		"summary.md":  markdown(summary, tests, c.troubleTable(), steps),
		"summary.tex": summary.latex(), "tests.tex": tests.latex(), "steps.tex": steps.latex(),
	}
}

// Text is the summary for a terminal.
func (c *Comparison) Text() string { return text(c.summaryTable(), c.testTable(), c.troubleTable()) }

// Listing is a line for each run, and the reasons why any is not OK.
func (c *Comparison) Listing() string {
	t := c.newTable(fmt.Sprintf("%s: %s", readable.Count(len(c.Runs), "run"), c.Counts()), c.Varied, []string{"Seed", "Status"})
	for _, run := range c.Runs {
		t.rows = append(t.rows, append(c.coordinates(run.Pairing, c.Varied), strconv.FormatUint(run.Seed, 10), string(run.Status)))
	}
	return text(t, c.troubleTable())
}

// Title names a run in a line.
func (c *Comparison) Title(run *Run) string {
	return readable.Line(fmt.Sprintf("%s, seed %d", strings.TrimSpace(run.Task+" "+c.Label(run.Pairing)), run.Seed))
}

func (c *Comparison) hasVariants() bool { return len(c.Runs) > 0 && c.Runs[0].Variant != "" }

// apart lists the varied settings that have rows of their own.
func (c *Comparison) apart() []string {
	return slices.DeleteFunc(slices.Clone(c.Varied), func(key string) bool { return slices.Contains(c.Pooled, key) })
}

func (c *Comparison) newTable(title string, keys, words []string, numbers ...string) *table {
	header := []string{"Task"}
	if c.hasVariants() {
		header = append(header, "Variant")
	}
	header = slices.Concat(header, keys, words)
	return &table{title: title, header: append(header, numbers...), words: len(header)}
}

func (c *Comparison) coordinates(p Pairing, keys []string) []string {
	cells := []string{p.Task}
	if c.hasVariants() {
		cells = append(cells, p.Variant)
	}
	return append(cells, p.Values.of(keys)...)
}

func (c *Comparison) summaryTable() *table {
	keys, shown := c.apart(), append(c.Shown(), Heading{Seconds, "Seconds"}, Heading{PeakMB, "Peak MB"})
	t := c.newTable("Means of the runs that are ok, with 95% intervals", keys, []string{"Runs"})
	for _, figure := range shown {
		t.header = append(t.header, figure.Title)
	}
	for _, row := range c.Rows {
		cells := append(c.coordinates(row.Pairing, keys), row.Counts.String())
		for _, figure := range shown {
			cells = append(cells, row.Figures[figure.Name].Cell(figure.Name))
		}
		t.rows = append(t.rows, cells)
	}
	return t
}

// Cell is the estimate of a figure, as every table shows it.
func (e Estimate) Cell(name string) string {
	switch {
	case e.N == 0:
		return absent
	case name == agrees:
		return fmt.Sprintf("%.0f of %d", e.Mean*float64(e.N), e.N)
	case name == PeakMB:
		return fmt.Sprintf("%.0f", e.Mean)
	}
	return e.format(name, "")
}

// format gives an accuracy four decimals, and anything else about three digits.
func (e Estimate) format(name, sign string) string {
	decimals := 4
	if !strings.Contains(name, "accuracy") && !strings.Contains(name, "recall") {
		decimals = max(0, 2-int(math.Log10(max(1, math.Abs(e.Mean)))))
	}
	cell := fmt.Sprintf("%"+sign+".*f", decimals, e.Mean)
	if e.Margin != nil {
		cell += fmt.Sprintf(" ± %.*f", decimals, *e.Margin)
	}
	return cell
}

// IsTested reports whether tables show the figure's test. A t-test does not suit yes or no.
func (h Heading) IsTested() bool { return h.Name != agrees && h.Name != PeakMB }

func (c *Comparison) testTable() *table {
	keys, shown := c.apart(), append(c.Shown(), Heading{Seconds, "Seconds"})
	shown = slices.DeleteFunc(shown, func(figure Heading) bool { return !figure.IsTested() })
	against := cmp.Or(c.Label(Pairing{}.under(c.Baseline)), "the baseline")
	t := c.newTable("Differences from "+against+", by paired t-tests", keys, nil, "Pairs")
	for _, figure := range shown {
		t.header = append(t.header, figure.Title, "p")
	}
	for _, row := range c.Rows {
		if len(row.Tests) == 0 {
			continue
		}
		cells := append(c.coordinates(row.Pairing, keys), strconv.Itoa(row.Tests[Seconds].N))
		for _, figure := range shown {
			cells = append(cells, row.Tests[figure.Name].Cells(figure.Name)...)
		}
		t.rows = append(t.rows, cells)
	}
	return t
}

// Cells are the difference in a figure, and its p.
func (t Test) Cells(name string) []string {
	switch {
	case t.N == 0:
		return []string{absent, absent}
	case t.P == nil:
		return []string{t.format(name, "+"), absent}
	case *t.P < 0.001:
		return []string{t.format(name, "+"), "<0.001"}
	}
	return []string{t.format(name, "+"), fmt.Sprintf("%.3f", *t.P)}
}

// stepTable has each row's slowest step first.
func (c *Comparison) stepTable() *table {
	keys := c.apart()
	t := c.newTable("Mean time and peak memory by step", keys, []string{"Step"}, "Seconds", "Peak MB")
	for _, row := range c.Rows {
		steps := slices.Sorted(maps.Keys(row.Steps))
		slices.SortStableFunc(steps, func(a, b string) int { return cmp.Compare(row.Steps[b].Seconds, row.Steps[a].Seconds) })
		for _, step := range steps {
			cost, peak := row.Steps[step], absent
			if cost.PeakMB > 0 {
				peak = fmt.Sprintf("%.0f", cost.PeakMB)
			}
			t.rows = append(t.rows, append(c.coordinates(row.Pairing, keys), step, fmt.Sprintf("%.2f", cost.Seconds), peak))
		}
	}
	return t
}

// troubleTable has a line for the seeds of a pairing that share a reason.
func (c *Comparison) troubleTable() *table {
	t := c.newTable("Runs that went wrong, were cut short or are waiting", c.Varied, []string{"Seeds", "Status", "Reason"})
	places := map[string]int{}
	for _, run := range c.Runs {
		if run.Reason == "" {
			continue
		}
		key, seed := run.key()+string(run.Status)+run.Reason, strconv.FormatUint(run.Seed, 10)
		if place, met := places[key]; met {
			t.rows[place][t.words-3] += "," + seed
		} else {
			places[key] = len(t.rows)
			t.rows = append(t.rows, append(c.coordinates(run.Pairing, c.Varied), seed, string(run.Status), run.Reason))
		}
	}
	return t
}
