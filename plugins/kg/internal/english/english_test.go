package english

import (
	"slices"
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"move_diagonally": "move diagonally", "IsA": "is a", "hasRDFType": "has rdf type", "T-shirt/top": "t shirt top",
		"-3.5 to 4-5.": "-3.5 to 4 5", "Crème brûlée": "crème brûlée", "?!": "", "C++ or 2+2": "c++ or 2 2",
	} {
		if got := strings.Join(Words(text), " "); got != want {
			t.Errorf("%q has the words %q, want %q", text, got, want)
		}
	}
}

func TestStems(t *testing.T) {
	for a, b := range pairs("moving:moves diagonally:diagonal knives:knife worn:wearing seven:7 greater:higher berries:berry boxes:box") {
		if Stem(a) != Stem(b) {
			t.Errorf("%s has the stem %s, but %s has %s", a, Stem(a), b, Stem(b))
		}
	}
}

func TestRelations(t *testing.T) {
	for name, want := range map[string]Relation{
		"rdf:type": {Family: Kind}, "is located in": {Family: Place}, "PartOf": {Family: Possession, Inverse: true},
		"NotCapableOf": {Family: Function, Negated: true}, "cannot": {Family: Function, Negated: true},
		"eatenBy": {Stems: []string{"eat"}, Inverse: true}, "smaller than": {Stems: []string{"more"}, Inverse: true},
	} {
		got := ReadRelation(name).Rising()
		if got.Family != want.Family || got.Inverse != want.Inverse || got.Negated != want.Negated || !slices.Equal(got.Stems, want.Stems) {
			t.Errorf("%s is read as %+v, want %+v", name, got, want)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("aBc -1.5 not higher than x's")
	f.Fuzz(func(t *testing.T, text string) {
		ReadRelation(text).Turned().Rising()
		words := Words(text)
		Converse(words)
		for _, word := range Content(words) {
			if Stem(word) == "" || strings.Contains(Singular(word), " ") {
				t.Errorf("%q has the word %q, with the stem %q", text, word, Stem(word))
			}
		}
	})
}
