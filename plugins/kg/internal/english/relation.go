package english

import (
	"cmp"
	"slices"
	"strings"
)

// A Family is a meaning that graphs give to relations under many names.
type Family uint8

// The families.
const (
	Particular Family = iota // none of the others: only its words say what it means
	Kind
	Same
	Vague
	Different
	Place
	Possession
	Material
	Function
	Property
	Naming // the object is the subject's own name
)

// IsSymmetric reports whether the direction of an edge says nothing.
func (f Family) IsSymmetric() bool { return f == Same || f == Vague || f == Different }

// familyNames has no spaces within a name. A leading ~ marks one that reads from the object to the subject.
var familyNames = map[Family]string{
	Kind: `isa isan a type hastype rdftype instanceof subclassof kindof typeof isakindof isatypeof broader category
		class kind definedas mannerof hypernym ~narrower ~hyponym ~hassubclass ~hasinstance`,
	Same: `synonym sameas formof similarto derivedfrom equivalentclass exactmatch closematch`,
	Vague: `relatedto related hascontext seealso associatedwith etymologicallyrelatedto comment description
		definition abstract note`,
	Different:  `antonym distinctfrom differentfrom disjointwith oppositeof`,
	Place:      `atlocation location locatedin locatedat locatednear livesin foundin foundat habitat inhabits in at`,
	Possession: `hasa has have haspart hasparts contains ~partof ~ispartof`,
	Material:   `madeof madeoutof madefrom madefrommaterial material hasmaterial composedof consistsof`,
	Function:   `usedfor usedto purpose haspurpose function use hasuse capableof can ableto`,
	Property:   `hasproperty property is hasattribute attribute hasquality trait hastrait hascharacteristic`,
	Naming:     `called named name label`,
}

var knownRelations = func() map[string]Relation {
	known := map[string]Relation{"": {Family: Vague}}
	for family, names := range familyNames {
		for name := range strings.FieldsSeq(names) {
			name, inverse := strings.CutPrefix(name, "~")
			known[name] = Relation{Family: family, Inverse: inverse}
		}
	}
	return known
}()

// A Relation is what the name of one says.
type Relation struct {
	Family  Family
	Stems   []string // of a Particular one
	Inverse bool     // it reads from the object to the subject, as "eaten by" does
	Negated bool
}

// ReadRelation interprets the name of a relation.
func ReadRelation(name string) (r Relation) {
	words := Words(name)
	r.Negated = slices.ContainsFunc(words, isNegation)
	words = slices.DeleteFunc(words, func(word string) bool { return isNegation(word) && word != "cannot" })
	joined := strings.Replace(strings.Join(words, ""), "cannot", "can", 1)
	for _, spelling := range []string{joined, strings.TrimPrefix(joined, "is")} {
		if known, listed := knownRelations[spelling]; listed {
			known.Negated = r.Negated
			return known
		}
	}
	r.Inverse = words[len(words)-1] == "by" || words[len(words)-1] == "of"
	for _, word := range Content(words) {
		r.Stems = append(r.Stems, cmp.Or(orders[Stem(word)], Stem(word)))
	}
	return r
}

// orders has, as stems, the other ways in which a relation says "before" and "after". What has a
// successor comes before it.
var orders = pairs(`preced:befor successor:befor follow:after succeed:after predecessor:after`)

// Rising returns a comparison in the one of its two forms that names the high end of the scale:
// "less than" is the inverse of "more than".
func (r Relation) Rising() Relation {
	if i := slices.IndexFunc(r.Stems, func(stem string) bool { return lowEnds[stem] }); i >= 0 {
		return r.turned(i)
	}
	return r
}

// Turned returns the inverse of a comparison, and any other relation as it is.
func (r Relation) Turned() Relation {
	if i := slices.IndexFunc(r.Stems, func(stem string) bool { return Opposite(stem) != "" }); i >= 0 {
		return r.turned(i)
	}
	return r
}

func (r Relation) turned(i int) Relation {
	r.Stems, r.Inverse = slices.Clone(r.Stems), !r.Inverse
	r.Stems[i] = Opposite(r.Stems[i])
	return r
}
