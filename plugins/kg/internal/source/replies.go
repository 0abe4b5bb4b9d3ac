package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

const mostValueBytes = 128 << 20

// A reply is what ConceptNet's API returns: a page of edges, a single edge or a JSON-LD context.
type reply struct {
	Edges           json.RawMessage
	Rel, Start, End reference
	Weight          *float32
	Context         json.RawMessage `json:"@context"`
	Graph           json.RawMessage `json:"@graph"`
	ID              string          `json:"@id"`
}

// A reference is a URI, bare or as the @id of an object.
type reference string

func (r *reference) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(r))
	}
	return json.Unmarshal(data, &struct {
		ID *string `json:"@id"`
	}{(*string)(r)})
}

// readReplies reads JSON values one after another, each a reply or an array of replies.
func (r *reader) readReplies(file string, content io.Reader) error {
	var pending bytes.Buffer // read by the decoder, but not yet returned
	limited := &io.LimitedReader{R: io.TeeReader(content, &pending)}
	values := json.NewDecoder(limited)
	at := position{file, 1}
	for {
		var value json.RawMessage
		start := values.InputOffset()
		limited.N = mostValueBytes
		switch err := values.Decode(&value); {
		case err != nil && limited.N == 0:
			return at.errorf("a JSON value is over the limit of %d MiB; save one edge a line", mostValueBytes>>20)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return explainJSON(at, pending.Bytes(), err)
		}
		at = at.after(pending.Next(int(values.InputOffset()-start) - len(value)))
		if err := r.addReplies(at, value); err != nil {
			return err
		}
		at = at.after(pending.Next(len(value)))
	}
}

func explainJSON(at position, pending []byte, err error) error {
	if _, malformed := errors.AsType[*json.SyntaxError](err); !malformed {
		return at.after(pending).unreadable(err)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(pending, new(json.RawMessage))); ok {
		at = at.after(pending[:max(syntax.Offset-1, 0)])
	}
	return at.errorf("is not JSON (%w); mend it or save it again", err)
}

func (r *reader) addReplies(at position, value []byte) error {
	if !utf8.Valid(value) {
		return at.errorf(notUTF8)
	}
	if !r.addReply(value, 0) {
		return at.errorf("expected a reply of ConceptNet's API, or edges with a rel, start, end and numeric weight; " +
			"convert other JSON-LD to N-Quads")
	}
	return nil
}

func (r *reader) addReply(value []byte, depth int) (understood bool) {
	const deepest = 3 // an array of pages, each with an array of edges
	var p reply
	switch {
	case depth > deepest:
		return false
	case value[0] == '[':
		return r.addEach(value, depth+1)
	case json.Unmarshal(value, &p) != nil:
		return false
	case hasPrefix(p.Edges, "["):
		return r.addReply(p.Edges, depth+1)
	case p.Rel != "" && p.Start != "" && p.End != "":
		r.add(Edge{Term{Entity, string(p.Start)}, string(p.Rel), Term{Entity, string(p.End)}, *cmp.Or(p.Weight, new(float32(1)))})
	case p.isContext():
		r.contexts = true
	default:
		return false
	}
	return true
}

// addEach takes an array's members one by one, since decoded all at once they can be fifty times its size.
func (r *reader) addEach(array []byte, depth int) (understood bool) {
	members := json.NewDecoder(bytes.NewReader(array))
	_, _ = members.Token() // the bracket
	for members.More() {
		var member json.RawMessage
		if members.Decode(&member) != nil || !r.addReply(member, depth) {
			return false
		}
	}
	return true
}

// isContext reports whether the reply defines terms, and describes at most their namespace.
func (p reply) isContext() bool {
	return hasPrefix(p.Context, "{") && p.Graph == nil && (p.ID == "" || strings.HasSuffix(p.ID, ":") || strings.HasSuffix(p.ID, "#"))
}
