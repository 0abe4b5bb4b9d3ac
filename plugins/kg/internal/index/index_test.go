package index

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

const birds = `@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:Q1 skos:altLabel "Redbreast" ; rdfs:label "European robin"@en-GB, "Rotkehlchen"@de ; :P1 :Song_bird ; :legs 2 .
:Caf%C3%A9_sparrow :P1 :Song_bird ; :note "song\n bird" ; :nest [ :height -3 ] .
<http://example.org/other#song-bird> :P1 :Q1 .
:P1 rdfs:label "is a" .
:lonely rdfs:label "hermit" .
`

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func open(tb testing.TB, path string) *Graph {
	tb.Helper()
	g, err := Open(tb.Context(), path, "en")
	check(tb, err)
	tb.Cleanup(func() { check(tb, g.Close()) })
	return g
}

// emptyCache returns the folder that indexes are now kept in.
func emptyCache(tb testing.TB) string {
	root := tb.TempDir()
	tb.Setenv(sdk.CacheVariable, root)
	return filepath.Join(root, "graphs")
}

func saved(t *testing.T, name, text string) (path string) {
	emptyCache(t)
	path = filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// spell lists all that a graph knows.
func spell(g *Graph) (lines []string) {
	for n := range Node(g.Nodes()) {
		lines = append(lines, fmt.Sprint(g.ID(n), g.Kind(n), g.Labels(n), g.Out(n), g.In(n), g.Lookup(g.Name(n))))
	}
	return append(lines, fmt.Sprint(g.relations, g.Edges()))
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestLookup(t *testing.T) {
	g := open(t, saved(t, "birds.ttl", birds))
	for name, want := range map[string][]string{
		"european_ROBIN": {"Q1"}, "q1": {"Q1"}, " redbreast ": {"Q1"}, "hermit": {"lonely"},
		"cafe\u0301 sparrow":             {"Café_sparrow"},
		"song bird":                      {"Song_bird", "song-bird", "song bird"},
		"<http://example.org/Song_bird>": {"Song_bird"},
		"2":                              {"2"}, "-3": {"-3"},
		"3": nil, "Rotkehlchen": nil, "is a": nil, "legs": nil, "": nil, "http://elsewhere.org/Q1": nil,
	} {
		var got []string
		for _, n := range g.Lookup(name) {
			got = append(got, g.Name(n))
		}
		same(t, name, got, want)
	}
	robin := g.Lookup("Q1")[0]
	same(t, "labels", g.Labels(robin), []string{"European robin", "Redbreast"})
	same(t, "degree", g.Degree(robin), 3)
	same(t, "labels of a relation", g.Labels(g.In(robin)[0].Relation), []string{"is a"})
}

func TestLongLiteralsAreShortened(t *testing.T) {
	g := open(t, saved(t, "long.nt", `<a:s> <a:p> "x`+strings.Repeat("é", 5000)+`" .`))
	same(t, "literal", g.Name(g.Out(g.Lookup("s")[0])[0].Node), "x"+strings.Repeat("é", 199)+"…")
}

func TestEdgesAreThoseOfTheSourceInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	want := map[string]float32{}
	var rows []string
	for range 2000 {
		key, weight := fmt.Sprintf("n%d\tr%d\tn%d", random.IntN(30), random.IntN(3), random.IntN(30)), float32(1+random.IntN(5))
		rows, want[key] = append(rows, fmt.Sprintf("%s\t%v\n", key, weight)), max(want[key], weight)
	}
	g := open(t, saved(t, "a.tsv", strings.Join(rows, "")))
	out, in := map[string]float32{}, map[string]float32{}
	for n := range Node(g.Nodes()) {
		for _, l := range g.Out(n) {
			out[g.Name(n)+"\t"+g.Name(l.Relation)+"\t"+g.Name(l.Node)] += l.Weight
		}
		for _, l := range g.In(n) {
			in[g.Name(l.Node)+"\t"+g.Name(l.Relation)+"\t"+g.Name(n)] += l.Weight
		}
	}
	same(t, "out", out, want)
	same(t, "in", in, want)
	slices.Reverse(rows)
	same(t, "reversed", spell(open(t, saved(t, "b.tsv", strings.Join(rows, "")))), spell(g))
}

func TestIndexIsKeptUntilItsSourceChanges(t *testing.T) {
	path := saved(t, "birds.ttl", birds)
	first, second := open(t, path), open(t, path)
	same(t, "built", []bool{first.Built, second.Built}, []bool{true, false})
	same(t, "cached", spell(second), spell(first))
	check(t, second.Close())

	german, err := Open(t.Context(), path, "deu")
	check(t, err)
	same(t, "German labels", german.Labels(german.Lookup("Q1")[0]), []string{"Rotkehlchen", "Redbreast"})

	before, err := os.Stat(path)
	check(t, err)
	check(t, os.WriteFile(path, []byte(strings.Replace(birds, "robin", "raven", 1)), 0o644))
	check(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
	same(t, "matches after a change of the same size and date", len(open(t, path).Lookup("european raven")), 1)

	folder := filepath.Dir(path)
	edges := open(t, folder).Edges()
	check(t, os.WriteFile(filepath.Join(folder, "more.tsv"), []byte("a\tb\tc\n"), 0o644))
	same(t, "edges after a file is added", open(t, folder).Edges(), edges+1)
}

func TestDamagedIndexIsRebuilt(t *testing.T) {
	path := saved(t, "birds.ttl", birds)
	want := spell(open(t, path))
	file, err := cacheFile(path, "en")
	check(t, err)
	intact, err := os.ReadFile(file)
	check(t, err)
	for at := 0; at < len(intact); at += len(intact) / 7 {
		flipped := slices.Clone(intact)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{intact[:at], flipped} {
			check(t, os.WriteFile(file, damaged, 0o600))
			g := open(t, path)
			same(t, "built", g.Built, true)
			same(t, "graph", spell(g), want)
		}
	}
}

func TestUnwritableCacheStillGivesTheGraph(t *testing.T) {
	path := saved(t, "birds.ttl", birds)
	t.Setenv(sdk.CacheVariable, filepath.Join(path, "below a file"))
	g := open(t, path)
	if g.Unsaved == nil {
		t.Error("the index is said to be saved")
	}
	emptyCache(t)
	same(t, "graph", spell(g), spell(open(t, path)))
}

func TestCacheVariable(t *testing.T) {
	path := saved(t, "birds.ttl", birds)
	cache := emptyCache(t)
	open(t, path)
	files, err := filepath.Glob(filepath.Join(cache, "*.index"))
	check(t, err)
	same(t, "indexes", len(files), 1)
}

func TestOpeningTogetherBuildsOnce(t *testing.T) {
	path := saved(t, "dump.csv.gz", "")
	generateDump(t, path, 13_000)
	graphs, errs := make([]*Graph, 4), make([]error, 4)
	var all sync.WaitGroup
	for i := range graphs {
		all.Go(func() { graphs[i], errs[i] = Open(t.Context(), path, "en") })
	}
	all.Wait()
	check(t, errors.Join(errs...))
	builds := 0
	for _, g := range graphs {
		if g.Built {
			builds++
		}
		same(t, "graph", spell(g), spell(graphs[0]))
	}
	for _, g := range graphs {
		check(t, g.Close())
	}
	same(t, "builds", builds, 1)
}

func TestFailureLeavesNoIndex(t *testing.T) {
	path, cache := saved(t, "birds.ttl", birds[:len(birds)-3]), emptyCache(t)
	if _, err := Open(t.Context(), path, "en"); !mistake.Is(err) {
		t.Errorf("a cut file gave %v", err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := Open(stopped, path, "en"); !errors.Is(err, context.Canceled) || mistake.Is(err) {
		t.Errorf("an interrupt gave %v", err)
	}
	files, err := filepath.Glob(filepath.Join(cache, "*.index"))
	check(t, err)
	same(t, "indexes", files, nil)
}
