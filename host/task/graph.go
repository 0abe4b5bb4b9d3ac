package task

import (
	"encoding/json"
	"strings"

	"example.com/abl/sdk"
)

// GlossesKey is the setting that says in words what predicates and constants mean.
const GlossesKey = "glosses"

const encoderKey = "encoder"

// A GraphSpec says how to name what a run finds.
type GraphSpec struct {
	Section
	Encoder *Section // a perception backend that embeds text, or nil
	Files   []string
	Start   []string
	Triples string // a file of the user's own, or empty
	Glosses []Gloss

	// Where the files, the start entities and the triples were given.
	FilesAt, StartAt, TriplesAt string
}

// A Gloss has one or more wordings for a predicate, as NAME or NAME/ARITY, or for a constant.
type Gloss struct {
	Name     string
	Wordings []string
	Position string
}

// ReadGraphSpec reads only the settings for naming, from those that a run has stored of the task
// in a file. Both may be empty.
func ReadGraphSpec(settings map[string]any, file string, overrides []string, trusted bool) (*GraphSpec, error) {
	text, err := json.Marshal(map[string]any{string(sdk.Graph): settings[string(sdk.Graph)], GlossesKey: settings[GlossesKey]})
	if err != nil {
		return nil, err
	}
	r := &specReader{spec: &Spec{File: file, Trusted: trusted}}
	root := parseYAML(&r.Log, "the run's settings", string(text), true)
	if root == nil {
		return nil, r.err()
	}
	for _, setting := range overrides {
		r.override(root, setting)
	}
	r.allow(root, string(sdk.Graph), GlossesKey)
	return r.graph(root), r.err()
}

// graph returns nil if there is no such section.
func (r *specReader) graph(root *node) *GraphSpec {
	glosses, n := r.glosses(root.get(GlossesKey)), root.get(string(sdk.Graph))
	if n == nil {
		return nil
	}
	g := &GraphSpec{Section: r.service(root, sdk.Graph), Glosses: glosses}
	for _, file := range r.scalars(r.requireSome(n, "path", "graph.ttl")) {
		g.Files, g.FilesAt = append(g.Files, r.path(file).text), file.position
	}
	for _, entity := range r.scalars(r.requireSome(n, "start", "[animal]")) {
		g.Start, g.StartAt = append(g.Start, entity.text), entity.position
	}
	triples := r.path(n.get("triples"))
	g.Triples, g.TriplesAt = triples.text, triples.position
	if encoder := n.get(encoderKey); encoder != nil {
		r.require(encoder, "plugin", "onnx")
		g.Encoder = new(r.section(encoder, Section{Service: sdk.Perception, trusted: r.spec.Trusted}))
	}
	return g
}

func (r *specReader) requireSome(parent *node, key, example string) *node {
	n := r.require(parent, key, example)
	if n != nil && len(r.list(n)) == 0 {
		r.Addf(n.position, "%s must not be empty", key)
	}
	return n
}

func (r *specReader) glosses(n *node) (glosses []Gloss) {
	for _, entry := range r.entries(n) {
		gloss := Gloss{Name: strings.TrimSpace(entry.key), Position: entry.position}
		for _, wording := range r.scalars(entry) {
			gloss.Wordings = append(gloss.Wordings, wording.text)
		}
		glosses = append(glosses, gloss)
	}
	return glosses
}
