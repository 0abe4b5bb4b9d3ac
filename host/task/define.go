package task

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// DefineKey is the setting that asks for a definition to be learned.
const DefineKey = "define"

// A DefineSpec is the section "define".
type DefineSpec struct {
	Examples string // a .las file or a Popper folder
	Head     logic.Atom
	Also     []logic.Atom
	// Target is what the definition derives: the head's name, or the head itself if targets lists its predicate.
	Target logic.Atom
}

// A Definition is a learned definition, restated over the yes/no concepts of one item. It can be stored as JSON.
type Definition struct {
	Head        string       `json:"head"`
	Rules       []string     `json:"rules"` // as learned, in the dialect of the examples
	Subconcepts []Subconcept `json:"subconcepts"`
	Program     []string     `json:"program"` // the rules over the subconcepts

	Plugin   string   `json:"plugin"`
	Solver   string   `json:"solver,omitempty"`
	Status   string   `json:"status"` // how the search ended
	Examples int      `json:"examples"`
	Notes    []string `json:"notes"`
}

// A Subconcept is a yes/no concept that stands for a part of a definition, or for an atom of "also".
type Subconcept struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"` // an atom, or literals that share variables
}

// String lists the rules as they were learned, and the subconcepts.
func (d *Definition) String() string {
	lines := []string{fmt.Sprintf("Definition of %s, learned by %s (%s)", d.Head, d.Plugin, d.Status)}
	for _, rule := range d.Rules {
		lines = append(lines, "  "+rule)
	}
	lines = append(lines, "Subconcepts")
	width := 0
	for _, part := range d.Subconcepts {
		width = max(width, len(part.Name))
	}
	for _, part := range d.Subconcepts {
		lines = append(lines, fmt.Sprintf("  %-*s  %s", width, part.Name, part.Meaning))
	}
	return strings.Join(lines, "\n")
}

func (d *Definition) source() sdk.Source {
	comment := "% " + strings.ReplaceAll(d.String(), "\n", "\n% ")
	return sdk.Source{Name: "the learned definition", Text: comment + "\n" + strings.Join(d.Program, "\n") + "\n"}
}

// WithDefinition returns the settings with what was learned for Define, ready to load.
func (s *Spec) WithDefinition(definition *Definition) (*Spec, error) {
	r := &specReader{spec: &Spec{File: s.File, Trusted: s.Trusted, Definition: definition}}
	r.read(s.root)
	return r.spec, r.err()
}

// awaitsDefinition reports whether more concepts are yet to come.
func (s *Spec) awaitsDefinition() bool { return s.Says(DefineKey) && s.Definition == nil }

// requireUnlessDefined is for the keys whose content a definition supplies.
func (r *specReader) requireUnlessDefined(key, example string) *node {
	if r.spec.Says(DefineKey) {
		return r.spec.root.get(key)
	}
	return r.require(r.spec.root, key, example)
}

// readDefine follows the task's own concepts and targets.
func (r *specReader) readDefine(n *node) {
	if n == nil {
		return
	}
	s := r.spec
	r.allow(n, defineKeys.names()...)
	s.Define = &DefineSpec{Examples: r.path(r.require(n, "examples", "examples.las")).text, Head: r.groundAtom(r.require(n, "head", `"whole(a,b)"`))}
	for _, entry := range r.list(n.get("also")) {
		s.Define.Also = append(s.Define.Also, r.groundAtom(entry))
	}
	if s.Define.Target = s.Define.Head; !slices.Contains(s.targets, s.Define.Head.Predicate()) {
		s.Define.Target.Args = nil
	}
	if len(s.targets) == 0 {
		s.targets = []sdk.Predicate{s.Define.Target.Predicate()}
	}
	if s.Definition != nil {
		r.addSubconcepts()
	}
}

func (r *specReader) groundAtom(n *node) logic.Atom {
	text := r.text(n)
	atom, err := logic.ParseAtom(strings.TrimSuffix(text, "."))
	switch {
	case text == "":
	case err != nil:
		r.Addf(n.position, "%q is not an atom: %s; quote one that holds a comma", text, reason(err))
	case len(atom.Pooled) > 0 || !logic.IsValue(atom.Term()):
		r.Addf(n.position, "%s must name each part with a constant, in lower case, such as a and b", atom)
	}
	return atom
}

// addSubconcepts lets the task list a subconcept among its own concepts too.
func (r *specReader) addSubconcepts() {
	s := r.spec
	for _, part := range s.Definition.Subconcepts {
		switch own := slices.Index(conceptNames(s.concepts), part.Name); {
		case own < 0:
			s.concepts, s.new = append(s.concepts, sdk.Concept{Name: part.Name}), append(s.new, NewClasses{})
		case len(s.concepts[own].Classes) > 0:
			r.Addf(s.Position("concepts", part.Name), "%s has classes here, but is the yes/no subconcept for %s; rename your concept", part.Name, part.Meaning)
		}
	}
}

// subconceptFor returns the name of the subconcept whose atom a header spells out, or else the header.
func (d *Definition) subconceptFor(header string) string {
	if atom, err := logic.ParseAtom(strings.ToLower(header)); d != nil && err == nil {
		for _, part := range d.Subconcepts {
			if strings.EqualFold(part.Meaning, atom.String()) {
				return part.Name
			}
		}
	}
	return header
}

// advice names the subconcepts, which the author of a table may not have foreseen.
func (d *Definition) advice() string {
	if d == nil {
		return ""
	}
	var names []string
	for _, part := range d.Subconcepts {
		names = append(names, part.Name)
	}
	return " (the learned definition has " + strings.Join(names, ", ") + "; define.also adds others)"
}

// asTarget lets a table write the head in full for the target that stands for it.
func (d *DefineSpec) asTarget(atom logic.Atom) logic.Atom {
	if d != nil && atom.String() == d.Head.String() {
		return d.Target
	}
	return atom
}

// copyExamples writes out the files that the definition is learned from.
func (d *DefineSpec) copyExamples(to io.Writer) error {
	if d == nil {
		return nil
	}
	entries, err := os.ReadDir(d.Examples)
	if err != nil {
		return copyFile(to, d.Examples)
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".pl" {
			if err := copyFile(to, filepath.Join(d.Examples, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}
