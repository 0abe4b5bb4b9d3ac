package kg

import (
	"os"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/kg/internal/index"
	"example.com/abl/sdk"
)

// BenchmarkName names one thing from a cached index, of the graph in ABL_BENCH_GRAPH if that is set.
func BenchmarkName(b *testing.B) {
	path := os.Getenv("ABL_BENCH_GRAPH")
	if path == "" {
		path = kitchen
		b.Setenv(index.CacheVariable, b.TempDir())
	}
	query := sdk.Query{Clues: clues("?,IsA,citrus fruit; ?,tastes,sour; ?,has colour,yellow")}
	for b.Loop() {
		_, err := New(hclog.NewNullLogger()).Name(b.Context(), &sdk.NameRequest{Files: []string{path}, Start: []string{"food"}, Queries: []sdk.Query{query}})
		if err != nil {
			b.Fatal(err)
		}
	}
}
