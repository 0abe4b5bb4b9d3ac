package source

import (
	"cmp"
	"regexp"
	"strings"
)

var iriParts = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*:)?(//[^/?#]*)?([^?#]*)(\?[^#]*)?(#.*)?$`)

// resolve follows RFC 3986, section 5.2. Package url would also percent-encode what is not ASCII,
// and so make two entities of one that is written both ways.
func resolve(base, iri string) string {
	if hasScheme(iri) {
		return iri
	}
	const scheme, authority, path, query, fragment = 1, 2, 3, 4, 5
	b, r := iriParts.FindStringSubmatch(base), iriParts.FindStringSubmatch(iri)
	switch {
	case r[authority] != "" || strings.HasPrefix(r[path], "/"):
	case r[path] == "":
		return b[scheme] + b[authority] + b[path] + cmp.Or(r[query], b[query]) + r[fragment]
	case b[authority] != "" && b[path] == "":
		r[path] = "/" + r[path]
	default:
		r[path] = b[path][:strings.LastIndexByte(b[path], '/')+1] + r[path]
	}
	return b[scheme] + cmp.Or(r[authority], b[authority]) + removeDots(r[path]) + r[query] + r[fragment]
}

func removeDots(path string) string {
	segments := strings.Split(path, "/")
	kept := make([]string, 0, len(segments))
	for i, segment := range segments {
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
			continue
		}
		if atRoot := len(kept) == 0 || len(kept) == 1 && kept[0] == ""; segment == ".." && !atRoot {
			kept = kept[:len(kept)-1]
		}
		if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return strings.Join(kept, "/")
}
