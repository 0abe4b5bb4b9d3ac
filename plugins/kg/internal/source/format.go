package source

import (
	"bytes"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/abl/sdk/mistake"
)

type format int

const (
	unknown format = iota
	assertions
	table
	replies
	nTriples
	nQuads
	turtle
	anyRDF // Turtle that may name a graph after the object, and so includes the other two
	otherRDF
	otherArchive
)

var formatByExtension = map[string]format{
	".nt": nTriples, ".nq": nQuads, ".tql": nQuads, ".ttl": turtle, ".n3": turtle,
	".json": replies, ".jsonld": replies, ".jsonl": replies, ".ndjson": replies,
	".csv": table, ".tsv": table,
	".trig": otherRDF, ".hdt": otherRDF,
	".zip": otherArchive, ".xz": otherArchive, ".zst": otherArchive, ".7z": otherArchive,
}

var (
	xmlOpening  = regexp.MustCompile(`^\s*<(\?xml|rdf:RDF\s)`)
	jsonOpening = regexp.MustCompile(`^[\s\[]*\{`)
	rdfOpening  = regexp.MustCompile(`^(\s|#.*\n)*(@prefix|@base|(?i:prefix\s+\S*:\s*<|base\s*<)|<[^\s<>]*>\s*<[^\s<>]*>|<[^\s<>]*>\s+a\s|_:)`)
	rowOpening  = regexp.MustCompile(`^\s*[^\t\n]+\t[^\t\n]+\t[^\t\n]`)
	dumpOpening = regexp.MustCompile(`^\s*/a/\[[^\t\n]*\t`)
)

// formatOf trusts an extension that names a format, but for the dump, which is published as .csv.
func formatOf(name string, opening []byte) format {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".bz2")
	switch named := formatByExtension[filepath.Ext(name)]; {
	case dumpOpening.Match(opening):
		return assertions
	case named != unknown:
		return named
	case xmlOpening.Match(opening):
		return otherRDF
	case jsonOpening.Match(opening):
		return replies
	case rdfOpening.Match(opening):
		return anyRDF
	case rowOpening.Match(opening):
		return table
	}
	return unknown
}

func (r *reader) parse(d document, opening []byte, content io.Reader) error {
	f := formatOf(d.name, opening)
	switch {
	case f == unknown && d.optional:
		return nil
	case f == assertions:
		return r.readAssertions(newLines(d.name, content, mostLineBytes))
	case f == replies:
		return r.readReplies(d.name, content)
	case f == nTriples, f == nQuads, f == turtle, f == anyRDF:
		return r.readRDF(newLines(d.name, content, mostLineBytes), f)
	case f == otherRDF:
		return mistake.Errorf("%s: RDF/XML, TriG and HDT are not read; convert it to N-Triples, N-Quads or Turtle", d.name)
	case f == otherArchive || bytes.IndexByte(opening, 0) >= 0:
		return mistake.Errorf("%s: is not text, gzip, bzip2 or tar; unpack it, or save it as text", d.name)
	}
	return r.readTable(d.name, opening, content)
}
