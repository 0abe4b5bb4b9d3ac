package search

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// The cache is emptied when it passes mostBytes, of which each map entry is taken to need entryBytes.
const (
	mostBytes  = 512 << 20
	entryBytes = 64
)

type cache struct {
	theories map[[sha256.Size]byte]*theory
	bytes    int
}

// A theory holds what has been deduced from some knowledge.
type theory struct {
	cache       *cache
	knowledge   sdk.Knowledge
	spaces      map[string]*space
	listings    map[string][][]int32 // by widths
	conclusions []conclusion         // the distinct ones
	numbers     map[string]int32     // of the conclusions
	views       map[string]*view     // by predicates
}

func (c *cache) theory(knowledge *sdk.Knowledge) *theory {
	if c.theories == nil || c.bytes > mostBytes {
		*c = cache{theories: map[[sha256.Size]byte]*theory{}}
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%#v", *knowledge))
	if c.theories[key] == nil {
		c.theories[key] = &theory{
			cache: c, spaces: map[string]*space{}, listings: map[string][][]int32{},
			conclusions: []conclusion{violated: {}}, numbers: map[string]int32{}, views: map[string]*view{},
		}
	}
	c.theories[key].knowledge = *knowledge
	return c.theories[key]
}

// A space is the labellings of one shape.
type space struct {
	shape  *sdk.Shape
	widths []int
	size   float64
	tables map[int]*table   // by the number of draws, as examples need them
	known  map[string]int32 // the conclusions of the labellings that walks have met
}

func (t *theory) space(shape *sdk.Shape) *space {
	key := fmt.Sprintf("%#v", *shape)
	if t.spaces[key] == nil {
		s := &space{shape: shape, size: 1, tables: map[int]*table{}, known: map[string]int32{}}
		for _, slot := range shape.Slots {
			for _, concept := range slot.Concepts {
				width := t.knowledge.Concepts[concept].Width()
				s.widths, s.size = append(s.widths, width), min(s.size*float64(width), math.MaxFloat64)
			}
		}
		t.spaces[key] = s
		t.cache.bytes += 2*len(key) + 4*entryBytes
	}
	return t.spaces[key]
}

func keyOf(labels []int32) string {
	key := make([]byte, 0, len(labels))
	for _, label := range labels {
		key = binary.AppendUvarint(key, uint64(label))
	}
	return string(key)
}

// A conclusion is the target atoms that hold, sorted.
type conclusion []atom

type atom struct {
	text      string
	predicate sdk.Predicate
}

// violated is the number of every conclusion that breaks a constraint.
const violated = 0

// number gives equal conclusions one number.
func (t *theory) number(concluded sdk.Conclusion) (int32, error) {
	if concluded.Violated {
		return violated, nil
	}
	key := strings.Join(concluded.Targets, "\n")
	if number, known := t.numbers[key]; known {
		return number, nil
	}
	var atoms conclusion
	for _, text := range slices.Compact(slices.Sorted(slices.Values(concluded.Targets))) {
		parsed, err := logic.ParseAtom(text)
		if err != nil || parsed.String() != text || !slices.Contains(t.knowledge.Targets, parsed.Predicate()) {
			return 0, mistake.Errorf("the reasoner concludes %q, which is not an atom of the targets %v, written without spaces", text, t.knowledge.Targets)
		}
		atoms = append(atoms, atom{text, parsed.Predicate()})
	}
	t.numbers[key], t.conclusions = int32(len(t.conclusions)), append(t.conclusions, atoms)
	t.cache.bytes += 3*len(key) + (2+len(atoms))*entryBytes
	return t.numbers[key], nil
}

// A view is how conclusions look to an example that observes some predicates.
type view struct {
	theory     *theory
	predicates []sdk.Predicate
	sights     []string // for the first conclusions
}

// A question is an observation, in the terms of a view.
type question struct {
	*view
	observed string
}

func (t *theory) question(observed *sdk.Observation) question {
	if observed == nil {
		observed = new(sdk.Observation)
	}
	key := fmt.Sprint(observed.Predicates)
	if t.views[key] == nil {
		t.views[key] = &view{theory: t, predicates: slices.Clone(observed.Predicates), sights: []string{violated: "#false"}}
	}
	return question{t.views[key], strings.Join(slices.Compact(slices.Sorted(slices.Values(observed.True))), "\n")}
}

// sight is what would be observed of a conclusion.
func (v *view) sight(number int32) string {
	for _, next := range v.theory.conclusions[len(v.sights):] {
		var seen []string
		for _, atom := range next {
			if slices.Contains(v.predicates, atom.predicate) {
				seen = append(seen, atom.text)
			}
		}
		v.sights = append(v.sights, strings.Join(seen, "\n"))
	}
	return v.sights[number]
}
