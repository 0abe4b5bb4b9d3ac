// Package source streams the edges of a knowledge graph from the files that people keep one in.
// A damaged or cut-off file is an error that names the line, never a smaller graph.
package source

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind tells apart the nodes that have a name, those that have none, and values.
type Kind uint8

const (
	Entity  Kind = iota // an IRI, a ConceptNet term such as /c/en/cat, or a word in a table
	Blank               // an RDF blank node
	Literal             // a text or a number, without its datatype
)

// Name is the last segment of an entity's ID, and the whole of any other.
func (k Kind) Name(id string) string {
	if k != Entity {
		return id
	}
	return Name(id)
}

// A Term is one end of an edge.
type Term struct {
	Kind Kind
	Text string
}

// An Edge is one statement of a graph. Its weight is 1 where the source gives none.
type Edge struct {
	Subject  Term
	Relation string
	Object   Term
	Weight   float32
}

// Name returns the last segment of an IRI or a ConceptNet URI, and any other text as it is.
func Name(id string) string {
	if !strings.HasPrefix(id, "/") && (!hasScheme(id) || strings.Contains(id, " ")) {
		return id
	}
	path := strings.TrimRight(id, "/#")
	start := max(strings.LastIndexByte(path, '/'), strings.LastIndexByte(path, '#'))
	if start < 0 {
		start = strings.LastIndexByte(path, ':')
	}
	segment := path[start+1:]
	if segment == "" {
		return id
	}
	if decoded, err := url.PathUnescape(segment); err == nil && (decoded == segment || isText(decoded)) {
		return decoded
	}
	return segment
}

// Spoken is Name for what a user has typed: an IRI may be in angle brackets, and a ConceptNet URI
// may go on to a sense.
func Spoken(text string) string {
	id := Term{Entity, strings.Trim(text, "<>")}
	new(filter).localize(&id)
	if name := Name(id.Text); name != id.Text {
		return name
	}
	return text
}

func isText(s string) bool { return utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl) }

func hasScheme(iri string) bool {
	for i, c := range iri {
		switch {
		case isLetter(c):
		case i > 0 && (isDigit(c) || c == '+' || c == '-' || c == '.'):
		default:
			return i > 0 && c == ':'
		}
	}
	return false
}

func isLetter(c rune) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
func isDigit(c rune) bool  { return '0' <= c && c <= '9' }
