package task

import (
	"regexp"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

const mostNewClasses = 100

// defaultKind names the one kind of a task that lists none.
const defaultKind = "item"

var (
	foundClass = regexp.MustCompile(`^new[1-9][0-9]*$`)
	// shorthand matches a range of numbers, or numbers without commas.
	shorthand = regexp.MustCompile(`^[0-9]+((\.\.+|[- ]+)[0-9]+)+$`)
)

// IsFoundClass reports whether a term has the form of the names that found classes get.
func IsFoundClass(term string) bool { return foundClass.MatchString(term) }

func (r *specReader) readConcepts(n *node) {
	if n != nil && n.form == mappingForm && len(n.children) == 0 && !r.spec.Says(DefineKey) {
		r.Addf(n.position, "concepts must name at least one concept")
	}
	for _, entry := range r.entries(n) {
		switch {
		case !logic.IsIdentifier(entry.key):
			r.Addf(entry.position, "the concept %q is a predicate, so its name must be a lower-case identifier", entry.key)
		case entry.key == "item" || entry.key == "class":
			r.Addf(entry.position, "the predicate %s is given to every program; choose another name for the concept", entry.key)
		}
		r.allow(entry, conceptKeys.names()...)
		possible := r.newClasses(entry.get("new"))
		if possible.Possible() && entry.child("classes") == nil {
			r.Addf(entry.position, "%s is a yes/no concept, which cannot have new classes; list its known classes", entry.key)
		}
		r.spec.new = append(r.spec.new, possible)
		r.spec.concepts = append(r.spec.concepts, sdk.Concept{Name: entry.key, Classes: r.classes(entry.child("classes"))})
	}
}

func (r *specReader) classes(n *node) []string {
	if n == nil {
		return nil
	}
	if n.form != listForm || len(n.children) == 0 {
		r.Addf(n.position, "classes must be a list, such as [red, green], and not empty; a yes/no concept leaves the key out")
		return nil
	}
	if lone := n.children[0]; len(n.children) == 1 && !lone.quoted && shorthand.MatchString(lone.text) {
		r.Addf(n.position, "YAML reads [%s] as one class; list each, with commas between them", lone.text)
	}
	var classes []string
	for _, entry := range r.scalars(n) {
		class := classTerm(entry.text)
		if slices.Contains(classes, class) {
			r.Addf(entry.position, "the class %s is listed twice", class)
		}
		classes = append(classes, class)
	}
	return classes
}

func (r *specReader) newClasses(n *node) NewClasses {
	switch {
	case n == nil || fold(n.text) == "none":
		return NewClasses{}
	case fold(n.text) == "auto":
		return NewClasses{Auto: true}
	}
	if _, isNumber := n.scalar.(float64); !isNumber {
		r.Addf(n.position, "new must be none, auto or a count")
		return NewClasses{}
	}
	return NewClasses{Count: r.integer(n, 0, mostNewClasses, 0)}
}

func (r *specReader) readKinds(root *node) {
	s := r.spec
	shared := r.service(root, sdk.Perception)
	for _, entry := range r.entries(root.get("kinds")) {
		r.allow(entry, kindKeys.names()...)
		s.kinds = append(s.kinds, KindLayout{Name: entry.key, Slots: r.kindSlots(entry), Concepts: r.kindConcepts(entry)})
		s.Perception = append(s.Perception, r.section(entry.get("perception"), shared))
	}
	if len(s.kinds) == 0 {
		s.kinds, s.Perception = []KindLayout{{Name: defaultKind}}, []Section{shared}
		for concept := range s.concepts {
			s.kinds[0].Concepts = append(s.kinds[0].Concepts, concept)
		}
	}
	for i, kind := range s.kinds {
		s.Perception[i] = r.withNetworks(s.Perception[i], root.get("kinds").get(kind.Name).get("perception"), len(kind.Concepts))
	}
	for i, concept := range s.concepts {
		if !slices.ContainsFunc(s.kinds, func(kind KindLayout) bool { return slices.Contains(kind.Concepts, i) }) {
			r.Addf(s.Position("concepts", concept.Name), "no kind lists the concept %s, so nothing would perceive it", concept.Name)
		}
	}
}

func (r *specReader) kindSlots(kind *node) []string {
	var slots []string
	for _, entry := range r.scalars(kind.get("slots")) {
		if !isSlot(entry.text) {
			r.Addf(entry.position, "the slot %q must be an integer or a lower-case identifier", entry.text)
		}
		if other := kindListing(r.spec.kinds, entry.text); other >= 0 {
			r.Addf(entry.position, "the slot %s already belongs to the kind %s", entry.text, r.spec.kinds[other].Name)
		}
		slots = append(slots, entry.text)
	}
	if len(slots) == 0 && slices.ContainsFunc(r.spec.kinds, KindLayout.takesTheRest) {
		r.Addf(kind.position, "%s needs slots: only one kind can take those that no other lists", kind.key)
	}
	return slots
}

func (r *specReader) kindConcepts(kind *node) []int {
	names := conceptNames(r.spec.concepts)
	listed := r.scalars(kind.get("concepts"))
	if len(listed) == 0 {
		r.Addf(kind.position, "the kind %s needs a list of concepts", kind.key)
	}
	var concepts []int
	for _, entry := range listed {
		concept := slices.Index(names, entry.text)
		if concept < 0 && !r.spec.awaitsDefinition() {
			r.Addf(entry.position, "there is no concept %q%s%s", entry.text, r.spec.Definition.advice(), suggestion{entry.text, names})
		} else if concept >= 0 && !slices.Contains(concepts, concept) {
			concepts = append(concepts, concept)
		}
	}
	return concepts
}

func conceptNames(concepts []sdk.Concept) []string {
	names := make([]string, len(concepts))
	for i, concept := range concepts {
		names[i] = concept.Name
	}
	return names
}
