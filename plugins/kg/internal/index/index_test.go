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

func open(tb testing.TB, o Options) *Graph {
	tb.Helper()
	g, err := Open(tb.Context(), o)
	check(tb, err)
	tb.Cleanup(func() { check(tb, g.Close()) })
	return g
}

func saved(t *testing.T, name, text string) Options {
	o := Options{Path: filepath.Join(t.TempDir(), name), Cache: t.TempDir()}
	check(t, os.WriteFile(o.Path, []byte(text), 0o644))
	return o
}

// spell lists all that a graph knows.
func spell(g *Graph) (lines []string) {
	for n := range Node(g.Nodes()) {
		lines = append(lines, fmt.Sprint(g.ID(n), g.Kind(n), g.Labels(n), g.Out(n), g.In(n), g.Lookup(g.Name(n))))
	}
	return append(lines, fmt.Sprint(g.Relations(), g.Edges()))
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
	o := saved(t, "birds.ttl", birds)
	first, second := open(t, o), open(t, o)
	same(t, "built", []bool{first.Built, second.Built}, []bool{true, false})
	same(t, "cached", spell(second), spell(first))
	check(t, second.Close())

	german := open(t, Options{o.Path, "deu", o.Cache})
	same(t, "German labels", german.Labels(german.Lookup("Q1")[0]), []string{"Rotkehlchen", "Redbreast"})

	before, err := os.Stat(o.Path)
	check(t, err)
	check(t, os.WriteFile(o.Path, []byte(strings.Replace(birds, "robin", "raven", 1)), 0o644))
	check(t, os.Chtimes(o.Path, before.ModTime(), before.ModTime()))
	same(t, "matches after a change of the same size and date", len(open(t, o).Lookup("european raven")), 1)

	folder := Options{Path: filepath.Dir(o.Path), Cache: o.Cache}
	edges := open(t, folder).Edges()
	check(t, os.WriteFile(filepath.Join(folder.Path, "more.tsv"), []byte("a\tb\tc\n"), 0o644))
	same(t, "edges after a file is added", open(t, folder).Edges(), edges+1)
}

func TestDamagedIndexIsRebuilt(t *testing.T) {
	o := saved(t, "birds.ttl", birds)
	want := spell(open(t, o))
	file, err := cacheFile(o, "en")
	check(t, err)
	intact, err := os.ReadFile(file)
	check(t, err)
	for at := 0; at < len(intact); at += len(intact) / 7 {
		flipped := slices.Clone(intact)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{intact[:at], flipped} {
			check(t, os.WriteFile(file, damaged, 0o600))
			g := open(t, o)
			same(t, "built", g.Built, true)
			same(t, "graph", spell(g), want)
		}
	}
}

func TestUnwritableCacheStillGivesTheGraph(t *testing.T) {
	o := saved(t, "birds.ttl", birds)
	g := open(t, Options{Path: o.Path, Cache: filepath.Join(o.Path, "below a file")})
	if g.Unsaved == nil {
		t.Error("the index is said to be saved")
	}
	same(t, "graph", spell(g), spell(open(t, o)))
}

func TestCacheVariable(t *testing.T) {
	o := saved(t, "birds.ttl", birds)
	t.Setenv(CacheVariable, o.Cache)
	open(t, Options{Path: o.Path})
	same(t, "built again", open(t, Options{Path: o.Path, Cache: filepath.Join(o.Cache, "graphs")}).Built, false)
}

func TestOpeningTogetherBuildsOnce(t *testing.T) {
	o := Options{Path: filepath.Join(t.TempDir(), "dump.csv.gz"), Cache: t.TempDir()}
	generateDump(t, o.Path, 13_000)
	graphs, errs := make([]*Graph, 4), make([]error, 4)
	var all sync.WaitGroup
	for i := range graphs {
		all.Go(func() { graphs[i], errs[i] = Open(t.Context(), o) })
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
	o := saved(t, "birds.ttl", birds[:len(birds)-3])
	if _, err := Open(t.Context(), o); !mistake.Is(err) {
		t.Errorf("a cut file gave %v", err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := Open(stopped, o); !errors.Is(err, context.Canceled) || mistake.Is(err) {
		t.Errorf("an interrupt gave %v", err)
	}
	files, err := filepath.Glob(filepath.Join(o.Cache, "*.index"))
	check(t, err)
	same(t, "indexes", files, nil)
}
