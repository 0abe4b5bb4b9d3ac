package task

import (
	"cmp"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// An Earlier is the finished run from which a task carries on. It can be stored as JSON.
type Earlier struct {
	Concepts     []sdk.Concept `json:"concepts"`
	Layout       *Layout       `json:"layout"`
	Plugins      []string      `json:"plugins"` // of perception, for each kind
	Legacy       *Legacy       `json:"legacy"`
	Separate     []int         `json:"separate,omitempty"`     // the kinds that have a network for each concept
	Unidentified bool          `json:"unidentified,omitempty"` // its supervision left some classes open
}

// A Descent says how one kind's network follows from one of the earlier run.
type Descent struct {
	Kind  int     // of the earlier run
	Heads [][]int // for each head, as sdk.GrowRequest.From
	Grows []int   // the heads whose classes have changed
}

// CarryOn fits the settings to the run that From names, before they are loaded. Its found classes
// join the concepts, the items take the form that its networks read, and its rules will join the program.
func (s *Spec) CarryOn(earlier *Earlier) error {
	if err := earlier.Layout.validate(&sdk.Knowledge{Concepts: earlier.Concepts}); err != nil {
		return err
	}
	r := &specReader{spec: s}
	s.earlier = earlier
	r.requireSame(s.Position("concepts"), "concepts", conceptNames(s.concepts), conceptNames(earlier.Concepts))
	r.requireSame(s.Position("kinds"), "kinds of item", kindNames(s.kinds), kindNames(earlier.Layout.Kinds))
	if err := r.err(); err != nil {
		return err
	}
	for i := range s.concepts {
		r.inheritClasses(&s.concepts[i])
	}
	for kind := range s.kinds {
		r.inheritKind(kind)
	}
	return r.err()
}

func (r *specReader) requireSame(position, what string, ours, theirs []string) {
	if ours, theirs := slices.Sorted(slices.Values(ours)), slices.Sorted(slices.Values(theirs)); !slices.Equal(ours, theirs) {
		r.Addf(position, "the %s are %s, but in the earlier run they are %s; its networks serve only the same, so make them match or start afresh",
			what, strings.Join(ours, ", "), strings.Join(theirs, ", "))
	}
}

// inheritClasses puts the classes that have no name yet last, where scoring expects found ones.
func (r *specReader) inheritClasses(concept *sdk.Concept) {
	earlier := r.spec.earlier
	before := earlier.Concepts[slices.Index(conceptNames(earlier.Concepts), concept.Name)]
	if (len(before.Classes) == 0) != (len(concept.Classes) == 0) {
		r.Addf(r.spec.Position("concepts", concept.Name), "%s is a yes/no concept in only one of this task and the earlier run", concept.Name)
		return
	}
	unnamed := earlier.Legacy.unnamed(concept.Name)
	for _, class := range earlier.Legacy.Classes[concept.Name] {
		if !slices.Contains(concept.Classes, class) {
			concept.Classes = append(concept.Classes, class)
		}
	}
	concept.Classes = append(slices.DeleteFunc(concept.Classes, func(class string) bool { return slices.Contains(unnamed, class) }), unnamed...)
}

func (r *specReader) inheritKind(index int) {
	s, kind := r.spec, &r.spec.kinds[index]
	descent := Descent{Kind: slices.Index(kindNames(s.earlier.Layout.Kinds), kind.Name)}
	before, position := s.earlier.Layout.Kinds[descent.Kind], s.Position("kinds", kind.Name)
	heads := namesAt(s.earlier.Concepts, before.Concepts)
	r.requireSame(position, "concepts of the kind "+kind.Name, namesAt(s.concepts, kind.Concepts), heads)
	if section, plugin := s.Perception[index], s.earlier.Plugins[descent.Kind]; filepath.Base(section.Plugin) != filepath.Base(plugin) {
		r.Addf(cmp.Or(section.Position, s.File), "the perception plugin is %s, but the earlier run's network was made by %s; choose that, or start afresh", section.Plugin, plugin)
	}
	if was := slices.Contains(s.earlier.Separate, descent.Kind); was != (s.Perception[index].Networks > 0) {
		r.Addf(s.Position("perception", networksKey), "the concepts have separate networks in only one of this task and the earlier run; set perception.networks as it did, or start afresh")
	}
	if size := s.data.sizes[index]; size != (image.Point{}) && size != image.Pt(before.Shape.Width, before.Shape.Height) {
		r.Addf(position, "the size is [%d, %d], but the earlier run's items are %s; leave the size out", size.Y, size.X, before.form())
	}
	kind.Shape, kind.Type, kind.Features, kind.inherited = before.Shape, before.Type, before.Features, true
	kind.Levels, kind.Depth = before.Levels, before.Depth
	kind.Concepts = nil // a network's heads cannot change places
	for head, name := range heads {
		concept := slices.Index(conceptNames(s.concepts), name)
		now, then := s.concepts[concept], s.earlier.Concepts[before.Concepts[head]]
		kind.Concepts, descent.Heads = append(kind.Concepts, concept), append(descent.Heads, ancestors(now, then))
		if !slices.Equal(now.Classes, then.Classes) {
			descent.Grows = append(descent.Grows, head)
		}
	}
	s.Descents = append(s.Descents, descent)
}

func namesAt(concepts []sdk.Concept, indices []int) (names []string) {
	for _, index := range indices {
		names = append(names, concepts[index].Name)
	}
	return names
}

// ancestors gives each class of a concept its index in the earlier one, or sdk.Fresh.
func ancestors(now, then sdk.Concept) []int {
	if len(now.Classes) == 0 {
		return []int{0, 1}
	}
	from := slices.Repeat([]int{sdk.Fresh}, len(now.Classes))
	for class, term := range now.Classes {
		if ancestor := slices.Index(then.Classes, term); ancestor >= 0 {
			from[class] = ancestor
		}
	}
	return from
}

// InheritsMeanings reports whether the networks come from a run that identified their classes, and gain none.
func (s *Spec) InheritsMeanings() bool {
	return s.earlier != nil && !s.earlier.Unidentified && !slices.ContainsFunc(s.Descents, func(d Descent) bool { return len(d.Grows) > 0 })
}

// Inherited is what the task takes over from the earlier run, and is empty without one.
func (s *Spec) Inherited() *Legacy {
	if s.earlier == nil {
		return &Legacy{}
	}
	return s.earlier.Legacy
}
