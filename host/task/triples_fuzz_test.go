package task

import (
	"testing"

	"example.com/abl/sdk"
)

func FuzzTriples(f *testing.F) {
	f.Add("A title\nobject\trelation\tsubject\n?\tIsA\tcat\n# note\n")
	f.Add("? IsA “big cat”\n")
	f.Fuzz(func(t *testing.T, text string) {
		r := tripleReader{isSymbol: func(string) bool { return false }}
		if r.read("triples.tsv", text); r.err() == nil && len(r.triples) == 0 {
			t.Error("neither triples nor an error")
		}
		for _, triple := range r.triples {
			if (triple.Subject == sdk.Wanted) == (triple.Object == sdk.Wanted) || triple.Relation == "" {
				t.Errorf("read %+v", triple)
			}
		}
	})
}
