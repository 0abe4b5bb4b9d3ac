package task

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/abl/sdk/mistake"
)

// A specReader reads typed values from nodes. It logs each mistake and carries on with a default.
type specReader struct {
	Log
	spec *Spec
}

// entries returns the children of a mapping.
func (r *specReader) entries(n *node) []*node {
	if n == nil || n.form == nullForm {
		return nil
	}
	if n.form != mappingForm {
		r.Addf(n.position, "%s must be a mapping, such as {key: value}", n.key)
		return nil
	}
	return n.children
}

// allow refuses a mapping's keys other than the known ones.
func (r *specReader) allow(n *node, known ...string) {
	for _, child := range r.entries(n) {
		if slices.Contains(known, child.key) {
			continue
		}
		advice := mistake.Suggest(child.key, known)
		if advice == "" {
			advice = "; the keys here are " + strings.Join(known, ", ")
		}
		r.Addf(child.position, "unknown key %q%s", child.key, advice)
	}
}

func (r *specReader) require(parent *node, key, example string) *node {
	child := parent.get(key)
	if child == nil && parent != nil && parent.form == mappingForm {
		r.Addf(parent.position, "%s needs the key %q, as in %s: %s", parent.key, key, key, example)
	}
	return child
}

// list returns the elements of a list. A lone value is a list of one.
func (r *specReader) list(n *node) []*node {
	if n == nil {
		return nil
	}
	if n.form != listForm {
		return []*node{n}
	}
	for _, child := range n.children {
		child.key = "each of " + n.key
	}
	return n.children
}

// scalars returns the elements of a list of words.
func (r *specReader) scalars(n *node) []*node {
	return slices.DeleteFunc(slices.Clone(r.list(n)), func(child *node) bool { return r.text(child) == "" })
}

func (r *specReader) text(n *node) string {
	if n == nil {
		return ""
	}
	if n.form != scalarForm || n.text == "" {
		r.Addf(n.position, "%s must be a word or a piece of text; quote it if it holds punctuation, or is null", n.key)
		return ""
	}
	if !n.quoted && (strings.HasPrefix(n.text, "“") || strings.HasPrefix(n.text, "‘")) {
		r.Addf(n.position, "%s starts with a curly quote, which YAML takes for text; type a straight one", n.text)
	}
	return n.text
}

func (r *specReader) boolean(n *node) bool {
	if n == nil {
		return false
	}
	value, ok := truthValue(n.text)
	if !ok {
		r.Addf(n.position, "%s must be true or false", n.key)
	}
	return value
}

func (r *specReader) number(n *node, least, most, otherwise float64) float64 {
	if n == nil {
		return otherwise
	}
	value, err := strconv.ParseFloat(n.text, 64)
	if err != nil || math.IsNaN(value) || value < least || value > most {
		r.Addf(n.position, "%s must be a number from %v to %v", n.key, least, most)
		return otherwise
	}
	return value
}

func (r *specReader) integer(n *node, least, most, otherwise int) int {
	if n == nil {
		return otherwise
	}
	value, err := strconv.Atoi(n.text)
	if err != nil || value < least || value > most {
		r.Addf(n.position, "%s must be a whole number from %d to %d", n.key, least, most)
		return otherwise
	}
	return value
}

func (r *specReader) duration(n *node, otherwise time.Duration) time.Duration {
	if n == nil {
		return otherwise
	}
	text := n.text
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	value, err := time.ParseDuration(text)
	if err != nil || value < 0 {
		r.Addf(n.position, "%s must be a number of seconds, or a duration such as 90s or 10m", n.key)
		return otherwise
	}
	return value
}

// choose reads one of some words, of which the first is the default.
func choose[Word ~string](r *specReader, n *node, words ...Word) Word {
	if n == nil {
		return words[0]
	}
	if !slices.Contains(words, Word(n.text)) {
		r.Addf(n.position, "%s must be one of %q", n.key, words)
		return words[0]
	}
	return Word(n.text)
}

// A located is a path or a piece of text, with the place that gave it. The zero value is absent.
type located struct{ text, position string }

// path reads a path, which is absolute or relative to the task's file.
func (r *specReader) path(n *node) located {
	path := r.text(n)
	if path == "" {
		return located{}
	}
	if strings.ContainsFunc(path, unicode.IsControl) {
		r.Addf(n.position, "the path %q has a control character, as a backslash gives between double quotes; write / or use single quotes", path)
	}
	path = besideGridOrTask(n.grid, filepath.Dir(r.spec.File), path)
	r.spec.inputs = append(r.spec.inputs, path)
	return located{path, n.position}
}

// InFolder resolves a path as a task's file writes it.
func InFolder(folder, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	return filepath.Clean(path)
}
