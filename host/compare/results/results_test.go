package results

import (
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

const figure = "test.reasoning_accuracy"

func runsOf(variant string, values ...float64) (runs []Run) {
	for i, value := range values {
		outcome := Outcome{Status: OK, Figures: map[string]float64{figure: value}, Cost: Cost{1, 10}, Steps: map[string]Cost{"train": {1, float64(10 + i)}}}
		runs = append(runs, Run{Pairing: Pairing{Task: "t", Variant: variant}, Seed: uint64(i), Folder: "runs/r", Outcome: outcome})
	}
	return runs
}

func summed(runs ...[]Run) *Comparison {
	c := &Comparison{Runs: slices.Concat(runs...), Baseline: Values{VariantKey: runs[0][0].Variant}}
	c.Summarise()
	return c
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-6 {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// The data are the extra hours of sleep in Student (1908), and the figures those of R's t.test.
func TestStatisticsOfKnownData(t *testing.T) {
	c := summed(runsOf("first", 0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2), runsOf("second", 1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4))
	first, test := c.Rows[0].Figures[figure], c.Rows[1].Tests[figure]
	near(t, "the mean", first.Mean, 0.75)
	near(t, "the interval's end", first.Mean+*first.Margin, 2.0297804)
	near(t, "the difference", test.Mean, 1.58)
	near(t, "its interval's end", test.Mean+*test.Margin, 2.4598858)
	near(t, "p", *test.P, 0.002833)
	if !c.Rows[0].IsBaseline || c.Rows[0].Tests != nil {
		t.Error("the baseline is tested against itself")
	}
	near(t, "the step's time", c.Rows[0].Steps["train"].Seconds, 1)
	near(t, "the step's peak", c.Rows[0].Steps["train"].PeakMB, 19)
}

func TestFailuresAreCountedButNotAveraged(t *testing.T) {
	base, other := runsOf("base", 1, 2, 3, 4), runsOf("other", 2, 4, 100, 8)
	base[0].Status, other[2].Status = Failed, TimedOut
	row := summed(base, other).Rows[1]
	if got := row.Counts.String(); got != "3 ok, 1 timed out" {
		t.Errorf("the runs are %s", got)
	}
	near(t, "the mean", row.Figures[figure].Mean, 14.0/3)
	near(t, "the pairs", float64(row.Tests[figure].N), 2)
	near(t, "the difference", row.Tests[figure].Mean, 3)
}

func TestNoSpreadClaimsNothing(t *testing.T) {
	c := summed(runsOf("base", 0.1, 0.7), runsOf("same", 0.1, 0.7), runsOf("shifted", 0.3, 0.9), runsOf("single", 0.5))
	near(t, "p of equal runs", *c.Rows[1].Tests[figure].P, 1)
	if c.Rows[2].Tests[figure].P != nil || c.Rows[3].Tests[figure].P != nil || c.Rows[3].Figures[figure].Margin != nil {
		t.Errorf("unfounded statistics:\n%s", c.Text())
	}
}

func TestPooledSettingsPairLikeSeeds(t *testing.T) {
	c := &Comparison{Varied: []string{"fold"}, Pooled: []string{"fold"}, Baseline: Values{VariantKey: "base"}}
	for i, run := range slices.Concat(runsOf("base", 1, 5, 9), runsOf("other", 2, 7, 12)) {
		run.Seed, run.Values = 1, Values{"fold": fmt.Sprint(i % 3)}
		c.Runs = append(c.Runs, run)
	}
	if c.Summarise(); len(c.Rows) != 2 {
		t.Fatalf("%d rows", len(c.Rows))
	}
	near(t, "the difference", c.Rows[1].Tests[figure].Mean, 2)
}

func TestTextStaysText(t *testing.T) {
	c := summed(runsOf(`=HYPERLINK("x")`, 1), runsOf("[a]|<b>_\\input{c}&50%\n\x1b[2J", 0.5))
	files := c.Files()
	for _, name := range []string{"runs.csv", "summary.csv"} {
		rows, err := csv.NewReader(strings.NewReader(files[name])).ReadAll()
		if err != nil || !slices.Contains(rows[1], `'=HYPERLINK("x")`) {
			t.Errorf("%s is %q (%v)", name, rows, err)
		}
	}
	files["the terminal"] = c.Text()
	for name, want := range map[string]string{
		"summary.md":   `| \[a\]\|\<b\>\_\\input{c}\&50% \[2J |`,
		"summary.tex":  `& {[}a]\textbar{}\textless{}b\textgreater{}\_\textbackslash{}input\{c\}\&50\% {[}2J &`,
		"tests.tex":    `$-$0.5000`,
		"the terminal": `50% [2J`,
	} {
		if !strings.Contains(files[name], want) {
			t.Errorf("%s lacks %s:\n%s", name, want, files[name])
		}
	}
}

func TestLaTeXSpellsOutGreek(t *testing.T) {
	got, want := summed(runsOf("α λ=1 ω Ω ≤ ∞", 1, 2)).Files()["summary.tex"], `$\alpha$ $\lambda$=1 $\omega$ $\Omega$ $\leq$ $\infty$`
	if !strings.Contains(got, want) || !strings.Contains(got, `1.5000 $\pm$ 6.3531`) {
		t.Errorf("got\n%s", got)
	}
}

func BenchmarkThousandRuns(b *testing.B) {
	var rows [][]Run
	for i := range 100 {
		rows = append(rows, runsOf(fmt.Sprint(i), 1, 2, 3, 4, 5, 6, 7, 8, 9, float64(i)))
	}
	for b.Loop() {
		summed(rows...).Files()
	}
}
