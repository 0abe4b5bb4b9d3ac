package kg

import (
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
)

// A riddle is a row of a table in bench/descriptions.
type riddle struct {
	answers []string
	present bool
	query   sdk.Query
}

// riddles reads such a table, by start entity.
func riddles(b testing.TB, name string) map[string][]riddle {
	text, err := os.ReadFile("../../bench/descriptions/" + name + ".tsv")
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comma, reader.Comment = '\t', '#'
	rows, _ := reader.ReadAll()
	if len(rows) == 0 {
		b.Fatal("no descriptions", err)
	}
	byStart := map[string][]riddle{}
	for _, row := range rows[1:] {
		r := riddle{answers: strings.Split(row[0], "/"), present: row[1] == "yes"}
		for clue := range strings.SplitSeq(row[3], "; ") {
			r.query.Clues = append(r.query.Clues, clues("?,"+strings.Replace(clue, " ", ",", 1))...)
		}
		byStart[row[2]] = append(byStart[row[2]], r)
	}
	return byStart
}

func (r riddle) verdict(ranking sdk.Ranking) string {
	where := "absent"
	if r.present {
		where = "present"
	}
	switch {
	case len(ranking.Matches) == 0:
		return where + "-unnamed"
	case slices.Contains(r.answers, ranking.Matches[0].Entity):
		return where + "-right"
	}
	return where + "-wrong"
}

// BenchmarkDescriptions counts right and wrong names from the ConceptNet at ABL_CONCEPTNET.
func BenchmarkDescriptions(b *testing.B) {
	path := os.Getenv("ABL_CONCEPTNET")
	if path == "" {
		b.Skip("ABL_CONCEPTNET is not set")
	}
	for _, name := range []string{"development", "held-out"} {
		b.Run(name, func(b *testing.B) {
			var counts map[string]float64
			for b.Loop() {
				counts = solve(b, path, riddles(b, name))
			}
			for verdict, count := range counts {
				b.ReportMetric(count, verdict)
			}
		})
	}
}

func solve(b *testing.B, path string, byStart map[string][]riddle) map[string]float64 {
	counts, backend := map[string]float64{}, New(hclog.NewNullLogger())
	for _, start := range slices.Sorted(maps.Keys(byStart)) {
		for _, r := range byStart[start] {
			resp, err := backend.Name(b.Context(), &sdk.NameRequest{Files: []string{path}, Start: []string{start}, Queries: []sdk.Query{r.query}, Seed: 1})
			if err != nil {
				b.Fatal(err)
			}
			ranking := resp.Rankings[0]
			verdict := r.verdict(ranking)
			if counts[verdict]++; strings.HasSuffix(verdict, "wrong") {
				fmt.Printf("%s was named %s (%.2f)\n", r.answers[0], ranking.Matches[0].Entity, ranking.Matches[0].Score)
			}
		}
	}
	return counts
}
