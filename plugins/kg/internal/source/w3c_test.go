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
	"gonum.org/v1/gonum/graph/formats/rdf"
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
			got, err := triplesOf(content(entry["action"]), f, entry["action"])
			if refused := strings.Contains(entry["type"], "Negative"); refused != (err != nil) {
				t.Errorf("%s: must be refused: %v; error: %v", id, refused, err)
			} else if entry["result"] != "" {
				if diff := cmp.Diff(canonical(readByGonum(t, content(entry["result"]))), canonical(got)); diff != "" {
					t.Errorf("%s:\n%s", id, diff)
				}
			}
		}
		t.Log(suite, kinds)
	}
}

// manifest returns the properties of each test, by their last segment.
func manifest(t *testing.T, text []byte, base string) map[string]map[string]string {
	triples, err := triplesOf(text, turtle, base+"manifest.ttl")
	if err != nil {
		t.Fatal(err)
	}
	tests := map[string]map[string]string{}
	for _, triple := range triples {
		if Name(triple[1].Text) == "action" {
			tests[triple[0].Text] = map[string]string{}
		}
	}
	for _, triple := range triples {
		if test := tests[triple[0].Text]; test != nil {
			test[Name(triple[1].Text)] = triple[2].Text
		}
	}
	if len(tests) == 0 {
		t.Fatal("the manifest lists no tests")
	}
	return tests
}

func triplesOf(text []byte, f format, base string) (triples []statement, err error) {
	err = parseRDF(newLines("test", bytes.NewReader(text), mostLineBytes), f, base, "1", func(s statement) { triples = append(triples, s) })
	return triples, err
}

// readByGonum reads the expected graphs, so that a fault of ours cannot be on both sides.
func readByGonum(t *testing.T, text []byte) (triples []statement) {
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		parsed, err := rdf.ParseNQuad(line)
		check(t, err)
		var s statement
		for i, term := range []rdf.Term{parsed.Subject, parsed.Predicate, parsed.Object} {
			text, qualifier, kind, err := term.Parts()
			check(t, err)
			s[i].Term = Term{map[rdf.Kind]Kind{rdf.IRI: Entity, rdf.Blank: Blank, rdf.Literal: Literal}[kind], text}
			if tag, tagged := strings.CutPrefix(qualifier, "@"); tagged {
				s[i].language = tag
			} else {
				s[i].datatype = qualifier
			}
		}
		triples = append(triples, s)
	}
	return triples
}

// writeOut spells each statement as a line of N-Triples.
func writeOut(triples []statement, labelOf func(blank string) string) (lines []string) {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace
	spell := func(term rdfTerm) string {
		switch {
		case term.Kind == Entity:
			return "<" + term.Text + ">"
		case term.Kind == Blank:
			return "_:" + labelOf(term.Text)
		case term.language != "":
			return `"` + escape(term.Text) + `"@` + term.language
		case term.datatype != "":
			return `"` + escape(term.Text) + `"^^<` + term.datatype + ">"
		}
		return `"` + escape(term.Text) + `"`
	}
	for _, s := range triples {
		lines = append(lines, spell(s[0])+" "+spell(s[1])+" "+spell(s[2])+" .")
	}
	return lines
}

// canonical spells a graph with each blank node named by a hash of its surroundings, refined
// as often as there are triples, so that isomorphic graphs are spelled alike.
func canonical(triples []statement) (spelled []string) {
	colours := map[string]string{}
	for range len(triples) + 1 {
		spelled = writeOut(triples, func(blank string) string { return colours[blank] })
		around := map[string][]string{}
		for i, s := range triples {
			for role, term := range s {
				if term.Kind == Blank {
					around[term.Text] = append(around[term.Text], fmt.Sprint(role, spelled[i]))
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
