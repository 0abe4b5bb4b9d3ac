package reduce

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/abl/sdk/logic"
)

// A namer gives predicates, types and values plain names, which every solver reads as constants
// and none has built in. They resemble the originals, for whoever reads a transcript.
type namer struct {
	names map[[2]string]string
	taken map[string]bool
	terms map[string]logic.Term // by the name of a value
}

func newNamer() *namer {
	return &namer{names: map[[2]string]string{}, taken: map[string]bool{}, terms: map[string]logic.Term{}}
}

// word leaves out variables, and the like.
var word = regexp.MustCompile(`\b[a-z0-9][a-z0-9_]*`)

// fresh returns a name that is not yet taken.
func (n *namer) fresh(prefix, text string) string {
	const mostWords = 6
	name := strings.Join(append([]string{prefix}, word.FindAllString(text, mostWords)...), "_")
	for name == prefix || n.taken[name] {
		name = fmt.Sprint(name, "_", len(n.taken))
	}
	n.taken[name] = true
	return name
}

// of returns one name for each prefix and text.
func (n *namer) of(prefix, text string) string {
	key := [2]string{prefix, text}
	if n.names[key] == "" {
		n.names[key] = n.fresh(prefix, text)
	}
	return n.names[key]
}

func (n *namer) values(terms []logic.Term) []string {
	names := make([]string, len(terms))
	for i, term := range terms {
		names[i] = n.of("c", term.String())
		n.terms[names[i]] = term
	}
	return names
}
