package kg

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

const kitchen = "testdata/kitchen.ttl"

// clues reads "?,relation,object; ...". One that starts with ! is denied.
func clues(text string) (list []sdk.Clue) {
	for line := range strings.SplitSeq(text, ";") {
		line, denied := strings.CutPrefix(strings.TrimSpace(line), "!")
		if parts := strings.Split(line, ","); len(parts) == 3 {
			list = append(list, sdk.Clue{Wordings: []sdk.Triple{{Subject: parts[0], Relation: parts[1], Object: parts[2]}}, Denied: denied})
		}
	}
	return list
}

// peers reads "name: clues".
func peers(lines ...string) (list []sdk.Peer) {
	for _, line := range lines {
		name, text, _ := strings.Cut(line, ":")
		list = append(list, sdk.Peer{Name: name, Clues: clues(text)})
	}
	return list
}

func configured(t *testing.T, config sdk.Config) sdk.Namer {
	t.Setenv(sdk.CacheVariable, t.TempDir())
	backend := New(hclog.NewNullLogger())
	if err := backend.Configure(t.Context(), &config); err != nil {
		t.Fatal(err)
	}
	return backend
}

func ask(t *testing.T, backend sdk.Namer, q sdk.Query, start string, files ...string) sdk.Ranking {
	t.Helper()
	resp, err := backend.Name(t.Context(), &sdk.NameRequest{Files: files, Start: []string{start}, Queries: []sdk.Query{q}})
	if err != nil {
		t.Fatal(err)
	}
	return resp.Rankings[0]
}

// expect checks the first name and its basis, or with an empty name that there is none and a reason.
func expect(t *testing.T, about string, got sdk.Ranking, name string, basis sdk.Basis) {
	t.Helper()
	if name == "" {
		if len(got.Matches) > 0 || got.Note == "" {
			t.Errorf("%s: got %+v, want no match", about, got)
		}
	} else if len(got.Matches) == 0 || got.Matches[0].Entity != name || got.Matches[0].Basis != basis || len(got.Matches[0].Evidence) == 0 {
		t.Errorf("%s: got %+v, want %s by %s", about, got, name, basis)
	}
}

func table(t *testing.T, rows ...string) string {
	path := filepath.Join(t.TempDir(), "edges.tsv")
	text := strings.ReplaceAll("start relation end\n"+strings.Join(rows, "\n")+"\n", " ", "\t")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDescriptions(t *testing.T) {
	backend := configured(t, sdk.Config{})
	for description, want := range map[string]string{
		"?,has colour,yellow; ?,tastes,sour":                  "Lemon",
		"?,color,Yellow; ?,flavour,sweet":                     "Banana",
		"?,UsedFor,to make lemonade":                          "Lemon",
		"?,IsA,fruit; ?,HasProperty,green":                    "Lime", // a citrus fruit is a fruit
		"?,contains,vitamin c; ?,tastes,sweet":                "Orange",
		"rabbit,eats,?":                                       "Carrot",
		"?,poisons,monkeys":                                   "",
		"?,eats,rabbit":                                       "",
		"?,HasA,stones":                                       "Cherry",
		"?,perPod,four":                                       "Broad bean",
		"?,perPod,five":                                       "",
		"?,CapableOf,being frozen":                            "Pea",
		"?,NotCapableOf,being frozen":                         "Chilli",
		"?,lighter than,pumpkin":                              "Cabbage",
		"?,heavier than,cabbage":                              "Pumpkin",
		"?,UsedFor,carving lanterns; ?,IsA,vegetable":         "Pumpkin",
		"?,has colour,red; ?,tastes,sweet; !?,grows on,trees": "Strawberry",
		"?,IsA,fruit; ?,tastes,sweet; ?,has colour,red; ?,grows on,trees": "Cherry",
		"?,IsA,vegetable": "",
		"?,IsA,fruit; ?,has colour,purple; ?,grows on,vines":                "",
		"?,IsA,citrus fruit; ?,has colour,red; ?,tastes,bitter":             "",
		"?,IsA,fruit; ?,has colour,yellow; ?,tastes,bitter":                 "",
		"?,IsA,fruit; ?,tastes,sweet; ?,has colour,brown; ?,grows on,palms": "",
		"?,IsA,fruit; ?,tastes,sweet; ?,has colour,blue":                    "",
		"?,IsA,spacecraft; ?,orbits,mars":                                   "",
		"?,,!!!":                                                            "",
		"":                                                                  "",
	} {
		expect(t, description, ask(t, backend, sdk.Query{Clues: clues(description)}, "food", kitchen), want, sdk.ByEvidence)
	}
}

func TestEvidenceIsEdgesOfTheGraph(t *testing.T) {
	got := ask(t, configured(t, sdk.Config{}), sdk.Query{Clues: clues("?,IsA,fruit; ?,colour,green")}, "C0", kitchen).Matches[0]
	var edges []string
	for _, support := range got.Evidence {
		edges = append(edges, support.String()+" <- "+support.Supports)
	}
	want := []string{"Lime type Citrus fruit <- ? IsA fruit", "Citrus fruit subClassOf Fruit <- ? IsA fruit", "Lime has colour green <- ? colour green"}
	if diff := cmp.Diff(want, edges); diff != "" || got.IRI != "http://example.com/k/Q2" {
		t.Errorf("%s\n%s", got.IRI, diff)
	}
}

func TestTriplesMayUseTheGraphsIdentifiers(t *testing.T) {
	backend := configured(t, sdk.Config{})
	for description, want := range map[string]string{
		"?,P2,dessert":          "cheese",
		"?,k:heavierThan,k:Q12": "Pumpkin",
		"<http://example.com/k/salad>,<http://example.com/k/P2>,?": "cheese",
		"?,/r/UsedFor,/c/en/making_lemonade/v":                     "Lemon",
		"?,heavierThan,http://example.com/k/Q7":                    "Cabbage",
	} {
		resp, err := backend.Name(t.Context(), &sdk.NameRequest{Files: []string{kitchen}, Start: []string{"food", "course"}, Queries: []sdk.Query{{Clues: clues(description)}}})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, description, resp.Rankings[0], want, sdk.ByEvidence)
	}
}

func TestTheWaysOfSmallGraphs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "boats.ttl")
	text := `@prefix : <http://example.com/> .
		:canoe a :Boat; :hasSails false; :hull :narrow; :consistsOf :bark; :seats 2; :usedFor :move_quietly; :before :ketch .
		:ketch a :Boat; :hasSails true; :hull :wide; :consistsOf :oak; :seats 8; :usedFor :cruising, :fishing; :before :ferry .
		:ferry a :Boat; :hull :flat; :consistsOf :steel; :seats 300; :usedFor :crossing .`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	backend := configured(t, sdk.Config{})
	const canoe = "?,IsA,boat; ?,hull,narrow; ?,MadeOf,bark; "
	for description, want := range map[string]string{
		"?,HasA,sails":               "ketch",
		"?,NotHasA,sails":            "canoe",
		"?,hasSails,false":           "canoe",
		"?,MadeOf,steel":             "ferry",
		"?,CapableOf,quiet movement": "canoe",
		"?,follows,canoe":            "ketch",
		"?,precedes,ketch":           "canoe",
		canoe + "?,seats,2":          "canoe",
		canoe + "?,seats,1":          "", // a relative, which the graph contradicts
	} {
		expect(t, description, ask(t, backend, sdk.Query{Clues: clues(description)}, "boat", path), want, sdk.ByEvidence)
	}

	got := ask(t, backend, sdk.Query{Clues: clues(canoe + "?,seats,2; ?,UsedFor,racing")}, "boat", path)
	if expect(t, "a clue on which the graph is silent", got, "canoe", sdk.ByEvidence); t.Failed() {
		return
	}
	if got.Matches[0].Score > 0.9 || !strings.HasSuffix(got.Note, "no edge for ? UsedFor racing") {
		t.Errorf("got %+v, want a doubt about the racing", got)
	}
}

func TestEqualFitsShareTheScore(t *testing.T) {
	got := ask(t, configured(t, sdk.Config{}), sdk.Query{Clues: clues("?,tastes,sour")}, "food", kitchen).Matches
	if len(got) != 2 || got[0].Score != 0.5 || got[1].Score != 0.5 {
		t.Errorf("got %+v, want the two sour fruits at 0.5", got)
	}
}

func TestPeers(t *testing.T) {
	backend := configured(t, sdk.Config{})
	courses := peers("soup:?,p,fish", "fish:?,p,roast", "roast:?,p,salad")
	for about, c := range map[string]struct {
		query sdk.Query
		start string
		want  string
		basis sdk.Basis
	}{
		"they show what a predicate means": {sdk.Query{Clues: clues("?,p,dessert"), Peers: courses}, "course", "cheese", sdk.ByEvidence},
		"several are left":                 {sdk.Query{Clues: clues("?,q,x"), Peers: courses}, "course", "", ""},
		"one is left": {sdk.Query{Clues: clues("?,q,x"), Peers: peers("soup:?,q,y", "fish", "roast", "salad", "cheese")},
			"course", "dessert", sdk.ByElimination},
		"the one left does not fit, as all the others do": {sdk.Query{
			Clues: clues("?,p,fish; ?,p,roast; ?,p,salad"),
			Peers: peers("soup:?,p,fish", "fish:?,p,roast", "roast:?,p,salad", "salad:?,p,cheese", "cheese:?,p,dessert"),
		}, "course", "", ""},
		"none is left":       {sdk.Query{Peers: peers("soup", "fish", "roast", "salad", "cheese", "dessert")}, "course", "", ""},
		"it is none of them": {sdk.Query{Clues: clues("?,tastes,sour"), Peers: peers("lemon")}, "food", "Lime", sdk.ByEvidence},
		"the graph is silent on a predicate": {sdk.Query{
			Clues: clues("?,eaten by,monkeys; ?,aisle,north wing"),
			Peers: peers("lemon:?,aisle,south wing", "lime:?,aisle,south wing", "cherry:?,aisle,north wing"),
		}, "food", "Banana", sdk.ByEvidence},
	} {
		expect(t, about, ask(t, backend, c.query, c.start, kitchen), c.want, c.basis)
	}
}

func TestNamesWithinPhrases(t *testing.T) {
	backend := configured(t, sdk.Config{})
	path := table(t, "ash IsA tree", "elm IsA tree", "fir IsA tree", "oak IsA tree", "yew IsA tree", "box IsA tree",
		"elm IsA taller_tree_than_yew", "ash IsA taller_tree_than_elm", "oak IsA taller_tree_than_ash", "fir IsA taller_tree_than_oak")
	known := peers("elm:?,r,ash", "ash:?,r,oak", "oak:?,r,fir")
	expect(t, "pattern", ask(t, backend, sdk.Query{Clues: clues("?,r,elm"), Peers: known}, "tree", path), "yew", sdk.ByEvidence)
	expect(t, "converse", ask(t, backend, sdk.Query{Clues: clues("?,IsA,shorter tree than oak")}, "tree", path), "ash", sdk.ByEvidence)
	expect(t, "opposite", ask(t, backend, sdk.Query{Clues: clues("?,IsA,shorter tree than yew")}, "tree", path), "", "")
}

func TestFilesMakeOneGraph(t *testing.T) {
	backend, query := configured(t, sdk.Config{}), sdk.Query{Clues: clues("lemon,RelatedTo,?; cherry,RelatedTo,?; !banana,RelatedTo,?; !lime,RelatedTo,?; pea,RelatedTo,?")}
	extra := table(t, "lemon HasProperty on_offer", "cherry HasProperty on_offer", "pea HasProperty on_offer", "lemon HasProperty imported", "banana HasProperty imported")
	expect(t, "without", ask(t, backend, query, "food", kitchen), "", "")
	expect(t, "with", ask(t, backend, query, "food", kitchen, extra), "on_offer", sdk.ByEvidence)
}

func TestAPropertyByTheThingsThatHaveIt(t *testing.T) {
	backend, query := configured(t, sdk.Config{}), sdk.Query{Clues: clues("ash,HasProperty,?; elm,HasProperty,?; oak,HasProperty,?")}
	rows := []string{"yew HasProperty toxic"}
	var wide []string
	for _, tree := range strings.Fields("ash elm oak fir yew pine larch cedar spruce") {
		rows, wide = append(rows, tree+" IsA tree", tree+" RelatedTo timber"), append(wide, tree+" HasProperty woody")
	}
	trees := table(t, rows...)
	expect(t, "a mere neighbour of them all", ask(t, backend, query, "tree", trees), "", "")
	got := ask(t, backend, query, "tree", trees, table(t, append(wide, "ash HasProperty leafy", "elm HasProperty leafy", "oak HasProperty leafy")...))
	if expect(t, "the narrower of two", got, "leafy", sdk.ByEvidence); !t.Failed() && got.Matches[0].Score < 0.9 {
		t.Errorf("got %+v, want little doubt", got)
	}
}

func TestDepthBoundsTheNames(t *testing.T) {
	query := sdk.Query{Clues: clues("?,UsedFor,making lemonade")}
	expect(t, "depth 2", ask(t, configured(t, sdk.Config{Options: map[string]any{"depth": 2}}), query, "food", kitchen), "", "")
}

func TestThreadsChangeNothing(t *testing.T) {
	query := sdk.Query{Clues: clues("?,tastes,sweet; ?,grows on,trees")}
	one, many := ask(t, configured(t, sdk.Config{Threads: 1}), query, "food", kitchen), ask(t, configured(t, sdk.Config{Threads: 3}), query, "food", kitchen)
	if diff := cmp.Diff(one, many); diff != "" || !strings.Contains(one.Method, "filtered MRR") {
		t.Errorf("%s\n%s", one.Method, diff)
	}
}

func TestVectorsLinkWhatWordsCannot(t *testing.T) {
	backend := configured(t, sdk.Config{})
	req := &sdk.NameRequest{Files: []string{kitchen}, Start: []string{"food"}, Queries: []sdk.Query{{Clues: clues("?,tastes,spicy")}}, OffersVectors: true}
	expect(t, "without", ask(t, backend, req.Queries[0], "food", kitchen), "", "")
	resp, err := backend.Name(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	req.Texts, req.Vectors = resp.Texts, sdk.NewMatrix(len(resp.Texts), len(resp.Texts))
	for i, text := range req.Texts {
		req.Vectors.Row(i)[slices.Index(req.Texts, strings.Replace(text, "spicy", "hot", 1))] = 2
	}
	if resp, err = backend.Name(t.Context(), req); err != nil {
		t.Fatal(err)
	}
	expect(t, "with", resp.Rankings[0], "Chilli", sdk.ByEvidence)
}

func TestMistakes(t *testing.T) {
	_, err := configured(t, sdk.Config{}).Name(t.Context(), &sdk.NameRequest{Files: []string{kitchen}, Start: []string{"vegtable"}})
	if !mistake.Is(err) || !strings.Contains(err.Error(), `did you mean "Vegetable"`) {
		t.Errorf("a misspelt start: %v", err)
	}
	for name, value := range map[string]any{"depth": 0, "embedding": "bert", "language": "not one"} {
		if err := New(hclog.NewNullLogger()).Configure(t.Context(), &sdk.Config{Options: map[string]any{name: value}}); !mistake.Is(err) {
			t.Errorf("%s=%v: %v", name, value, err)
		}
	}
}
