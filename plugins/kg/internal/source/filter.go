package source

import (
	"cmp"
	"strings"

	"golang.org/x/text/language"

	"example.com/abl/sdk/mistake"
)

// Language returns the shortest code of a language: "en" for "eng" and "en-GB", and by default.
func Language(tag string) (string, error) {
	code, _, _ := strings.Cut(strings.ReplaceAll(cmp.Or(strings.TrimSpace(tag), "en"), "_", "-"), "-")
	base, err := language.ParseBase(code)
	if err != nil {
		return "", mistake.Errorf("%q is not a language code; give one such as en, de or zh", tag)
	}
	return base.String(), nil
}

// A filter passes on the edges of one language, with ConceptNet's URIs in one spelling.
type filter struct {
	language string
	emit     func(Edge)
	tags     map[string]bool // whether a language tag is wanted
	kept     int
	foreign  int
}

// wants reports whether text with a language tag belongs to the graph.
func (f *filter) wants(tag string) bool {
	wanted, known := f.tags[tag]
	if !known {
		code, _ := Language(tag)
		wanted = tag == "" || code == f.language || code == "mul"
		f.tags[strings.Clone(tag)] = wanted
	}
	return wanted
}

func (f *filter) add(e Edge) {
	// These lead to pages that repeat the term's name, and would be taken for a second entity.
	if e.Relation = conceptNetPath(e.Relation); e.Relation == "/r/ExternalURL" {
		return
	}
	if !f.localize(&e.Subject) || !f.localize(&e.Object) {
		f.foreign++
		return
	}
	f.kept++
	f.emit(e)
}

// localize merges the senses of a ConceptNet term, and reports whether t is in the language.
func (f *filter) localize(t *Term) bool {
	if t.Kind != Entity {
		return true
	}
	t.Text = conceptNetPath(t.Text)
	rest, isTerm := strings.CutPrefix(t.Text, "/c/")
	code, rest, named := strings.Cut(rest, "/")
	if !isTerm || !named {
		return true
	}
	if sense := strings.IndexByte(rest, '/'); sense > 0 {
		t.Text = t.Text[:len(t.Text)-len(rest)+sense]
	}
	return code == f.language
}

// conceptNetPath strips the site from a term or relation of ConceptNet that is written as an IRI.
func conceptNetPath(iri string) string {
	if !strings.HasPrefix(iri, "http") {
		return iri
	}
	_, rest, _ := strings.Cut(iri, "://")
	host, _, _ := strings.Cut(rest, "/")
	if !strings.Contains(host, "conceptnet") {
		return iri
	}
	for _, marker := range []string{"/c/", "/r/"} {
		if at := strings.Index(rest, marker); at >= 0 {
			return rest[at:]
		}
	}
	return iri
}
