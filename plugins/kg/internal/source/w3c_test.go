package source

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/knakk/rdf"
)

// TestW3C runs the RDF 1.1 syntax tests of github.com/w3c/rdf-tests, if ABL_RDF_TESTS names its rdf/rdf11.
func TestW3C(t *testing.T) {
	root := os.Getenv("ABL_RDF_TESTS")
	if root == "" {
		t.Skip("ABL_RDF_TESTS is not set")
	}
	for suite, f := range map[string]format{"rdf-n-triples": nTriples, "rdf-n-quads": nQuads, "rdf-turtle": turtle} {
		base := "https://w3c.github.io/rdf-tests/rdf/rdf11/" + suite + "/"
		content := func(iri string) []byte {
			text, err := os.ReadFile(filepath.Join(root, suite, strings.TrimPrefix(iri, base)))
			if err != nil {
				t.Fatal(err)
			}
			return text
		}
		kinds := map[string]int{}
		for id, entry := range manifest(t, content("manifest.ttl"), base) {
			kinds[entry["type"][strings.Index(entry["type"], "#")+1:]]++
			got, err := triplesOf(t, content(entry["action"]), f, entry["action"])
			if refused := strings.Contains(entry["type"], "Negative"); refused != (err != nil) {
				t.Errorf("%s: must be refused: %v; error: %v", id, refused, err)
			} else if entry["result"] != "" {
				want, err := triplesOf(t, content(entry["result"]), nTriples, "")
				if diff := cmp.Diff(canonical(want), canonical(got)); err != nil || diff != "" {
					t.Errorf("%s: %v\n%s", id, err, diff)
				}
			}
		}
		t.Log(suite, kinds)
	}
}

// manifest returns the properties of each test, by their last segment.
func manifest(t *testing.T, text []byte, base string) map[string]map[string]string {
	triples, err := triplesOf(t, text, turtle, base+"manifest.ttl")
	if err != nil {
		t.Fatal(err)
	}
	tests := map[string]map[string]string{}
	for _, triple := range triples {
		if Name(triple.Pred.String()) == "action" {
			tests[triple.Subj.String()] = map[string]string{}
		}
	}
	for _, triple := range triples {
		if test := tests[triple.Subj.String()]; test != nil {
			test[Name(triple.Pred.String())] = triple.Obj.String()
		}
	}
	if len(tests) == 0 {
		t.Fatal("the manifest lists no tests")
	}
	return tests
}

// triplesOf fails the test if the library refuses what the flattener passed.
func triplesOf(t *testing.T, text []byte, f format, base string) (triples []rdf.Triple, err error) {
	written := 0
	d := decoder{emit: func(triple rdf.Triple) { triples = append(triples, triple) }}
	err = flatten(newLines("test", bytes.NewReader(text)), f, base, "1", func(s statement) {
		written++
		d.write(s)
	})
	if err := d.close(); err != nil || len(triples) != written {
		t.Fatalf("%d statements gave %d triples: %v", written, len(triples), err)
	}
	return triples, err
}

// canonical spells a graph with each blank node named by a hash of its surroundings, refined
// as often as there are triples, so that isomorphic graphs are spelled alike.
func canonical(triples []rdf.Triple) (spelled []string) {
	colours := map[string]string{}
	spell := func(term rdf.Term) string {
		if term.Type() == rdf.TermBlank {
			return "_:" + colours[term.String()]
		}
		return term.Serialize(rdf.NTriples)
	}
	for range len(triples) + 1 {
		around := map[string][]string{}
		spelled = nil
		for _, t := range triples {
			line := spell(t.Subj) + " " + spell(t.Pred) + " " + spell(t.Obj)
			spelled = append(spelled, line)
			for role, term := range []rdf.Term{t.Subj, t.Obj} {
				if term.Type() == rdf.TermBlank {
					around[term.String()] = append(around[term.String()], fmt.Sprint(role, line))
				}
			}
		}
		for blank, lines := range around {
			slices.Sort(lines)
			colours[blank] = fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(slices.Compact(lines), "\n"))))
		}
	}
	slices.Sort(spelled)
	return slices.Compact(spelled)
}
