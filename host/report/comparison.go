package report

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/host/compare/results"
)

// A comparisonPage is what comparison.html shows.
type comparisonPage struct {
	*results.Comparison
	Name     string
	Headings []results.Heading
	Choices  []string // the titles of the columns that tell a task's combinations apart
	Lines    []line
	Entries  []entry
	Charts   []figure
	Steps    []string
}

// A line is a row of the summary.
type line struct {
	results.Row
	Choices []string
	Cells   []statistic
	Anchor  int // its first run
	Whole   bool
}

// A statistic is a cell, and the number that it sorts by. Without Text it is empty.
type statistic struct {
	Value              float64
	Text, Margin, Test string
}

// An entry is a row of the table of runs.
type entry struct {
	results.Run
	Index      int
	Label      string
	Cells      []statistic
	Link, File string
}

// Comparison writes the page of the comparison in a folder. It links to the runs' pages that exist by now.
func Comparison(dir string, c *results.Comparison, file string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	file, err = filepath.Abs(file)
	if err != nil {
		return err
	}
	page := &comparisonPage{Comparison: c, Name: filepath.Base(dir), Charts: tradeOffs(c)}
	page.Headings = append(c.Shown(), results.Heading{Name: results.Seconds, Title: "Seconds"}, results.Heading{Name: results.PeakMB, Title: "Peak MB"})
	page.Choices = slices.DeleteFunc(slices.Concat([]string{results.VariantKey}, c.Varied), func(key string) bool {
		return !slices.ContainsFunc(c.Rows, func(row results.Row) bool { return choice(row.Pairing, key) != "" })
	})
	for _, row := range c.Rows {
		page.addLine(row)
	}
	slices.Sort(page.Steps)
	for _, row := range c.Rows {
		for _, i := range row.Runs {
			page.addEntry(i, dir, filepath.Dir(file))
		}
	}
	return write(file, "comparison.html", page)
}

func choice(p results.Pairing, key string) string {
	if key == results.VariantKey {
		return p.Variant
	}
	return p.Values[key]
}

func (p *comparisonPage) addLine(row results.Row) {
	l := line{Row: row, Anchor: row.Runs[0], Whole: row.Counts[results.OK] == len(row.Runs)}
	for _, key := range p.Choices {
		l.Choices = append(l.Choices, choice(row.Pairing, key))
	}
	for _, heading := range p.Headings {
		s := estimated(heading.Name, row.Figures[heading.Name])
		if test := row.Tests[heading.Name]; test.N > 0 && heading.IsTested() {
			s.Test = tested(heading.Name, test)
		}
		l.Cells = append(l.Cells, s)
	}
	for step := range row.Steps {
		if !slices.Contains(p.Steps, step) {
			p.Steps = append(p.Steps, step)
		}
	}
	p.Lines = append(p.Lines, l)
}

func estimated(name string, estimate results.Estimate) statistic {
	if estimate.N == 0 || name == results.PeakMB && estimate.Mean == 0 {
		return statistic{}
	}
	text, margin, _ := strings.Cut(estimate.Cell(name), " ± ")
	return statistic{Value: estimate.Mean, Text: text, Margin: margin}
}

// tested leaves out the interval of the difference, for which a cell has no room.
func tested(name string, test results.Test) string {
	test.Margin = nil
	cells := test.Cells(name)
	if test.P == nil {
		return cells[0]
	}
	return strings.Join(cells, ", p ")
}

func (p *comparisonPage) addEntry(index int, dir, from string) {
	run := p.Runs[index]
	e := entry{Run: run, Index: index, Label: p.Label(run.Pairing)}
	for _, heading := range p.Headings {
		var s statistic
		if value, measured := figureOfRun(run, heading.Name); measured {
			s = estimated(heading.Name, results.Estimate{N: 1, Mean: value})
		}
		e.Cells = append(e.Cells, s)
	}
	e.Link, e.File = link(from, filepath.Join(dir, run.Folder))
	p.Entries = append(p.Entries, e)
}

func figureOfRun(run results.Run, name string) (value float64, measured bool) {
	switch name {
	case results.Seconds:
		return run.Seconds, run.Seconds > 0
	case results.PeakMB:
		return run.PeakMB, true
	}
	value, measured = run.Figures[name]
	return value, measured
}

// link leads to the most telling file that a run has left, if any.
func link(from, folder string) (address, file string) {
	for _, name := range []string{File, "result.json", "log.txt"} {
		path := filepath.Join(folder, name)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		if relative, err := filepath.Rel(from, path); err == nil {
			return (&url.URL{Path: filepath.ToSlash(relative)}).String(), name
		}
	}
	return "", ""
}
