package source

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// readAssertions reads ConceptNet's dump: the edge's URI, relation, start, end and JSON, between tabs.
// Most lines are in other languages, and are passed over without being copied.
func (r *reader) readAssertions(in *lines) error {
	inLanguage := []byte("/c/" + r.language + "/")
	var fields [5][]byte
	for in.next() {
		line := bytes.TrimSpace(in.text)
		if len(line) == 0 {
			continue
		}
		whole := splitAssertion(line, &fields)
		switch {
		case !in.ended() && !json.Valid(fields[4]):
			return in.errorf(cutOff)
		case !whole:
			return in.errorf("expected an assertion: a URI, relation, start, end and JSON object, between tabs; mend or remove the line")
		case !bytes.HasPrefix(fields[2], inLanguage) || !bytes.HasPrefix(fields[3], inLanguage):
			r.foreign++
		default:
			if err := r.addAssertion(in, &fields); err != nil {
				return err
			}
		}
	}
	return in.err()
}

func splitAssertion(line []byte, fields *[5][]byte) bool {
	fields[4] = nil
	for i := range 4 {
		tab := bytes.IndexByte(line, '\t')
		if tab <= 0 {
			return false
		}
		fields[i], line = line[:tab], line[tab+1:]
	}
	fields[4] = line
	return len(line) >= 2 && line[0] == '{' && line[len(line)-1] == '}' && bytes.IndexByte(line, '\t') < 0
}

func (r *reader) addAssertion(in *lines, fields *[5][]byte) error {
	relation, start, end := fields[1], fields[2], fields[3]
	if !utf8.Valid(relation) || !utf8.Valid(start) || !utf8.Valid(end) {
		return in.errorf(notUTF8)
	}
	weight, ok := parseWeight(string(weightIn(fields[4])))
	if !ok {
		return in.errorf("the weight is not a number; mend or remove the line")
	}
	r.add(Edge{Term{Entity, string(start)}, string(relation), Term{Entity, string(end)}, weight})
	return nil
}

// weightIn finds the one member that is needed, which comes last, without parsing the others.
func weightIn(object []byte) []byte {
	const key = `"weight":`
	at := bytes.LastIndex(object, []byte(key))
	if at < 0 {
		return nil
	}
	value := object[at+len(key):]
	return value[:bytes.IndexAny(value, ",}")]
}
