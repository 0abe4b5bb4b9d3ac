// Package rename gives a class or a target another name in programs, and keeps every other byte.
package rename

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A Renaming replaces the term of a class, or the name of a target.
type Renaming struct {
	Old    string `json:"old"`
	New    string `json:"new"`
	Target bool   `json:"target,omitempty"`
	Arity  int    `json:"arity,omitempty"` // of a target
}

// Program renames in a program's text.
func (r Renaming) Program(name, text string) (string, error) {
	if _, err := logic.Parse(name, text); err != nil {
		return "", err
	}
	// Terms have no positions. So each word that is spelt like the old name gets a mark of its own,
	// and the parser tells what each has become.
	stem := "mark"
	for strings.Contains(text, stem) {
		stem += "_"
	}
	var marks []logic.Edit
	for words := logic.NewParser(name, text); !words.Done(); {
		if word := words.Next(); word.Text == r.Old {
			marks = append(marks, logic.Edit{Span: logic.Span{Start: word.Offset, End: word.Offset + len(word.Text)}, Text: fmt.Sprint(stem, len(marks))})
		}
	}
	marked, err := logic.Parse(name, logic.ApplyEdits(text, marks))
	if err != nil {
		return "", err
	}
	uses := UsesIn(marked)
	marks = slices.DeleteFunc(marks, func(mark logic.Edit) bool { return !r.covers(uses, mark.Text) })
	for i := range marks {
		marks[i].Text = r.New
	}
	return logic.ApplyEdits(text, marks), nil
}

func (r Renaming) covers(uses Uses, name string) bool {
	if r.Target {
		return uses.Predicates[sdk.Predicate{Name: name, Arity: r.Arity}]
	}
	return uses.Terms[name]
}

// Uses are the names that a program has.
type Uses struct {
	Terms      map[string]bool        // those without parts, and the names that #const defines
	Predicates map[sdk.Predicate]bool // without classical negation
}

// UsesIn lists a program's uses.
func UsesIn(program *logic.Program) Uses {
	uses := Uses{map[string]bool{}, map[sdk.Predicate]bool{}}
	var terms []logic.Term
	for _, rule := range program.Rules {
		terms = append(terms, rule.Terms()...)
		rule.MapAtoms(func(atom logic.Atom) logic.Atom {
			uses.Predicates[sdk.Predicate{Name: atom.Name, Arity: len(atom.Args)}] = true
			return atom
		})
	}
	for _, definition := range program.Definitions {
		terms = append(terms, logic.Constant(definition.Name), definition.Value)
	}
	for term := range logic.Subterms(terms...) {
		uses.Terms[term.String()] = true
	}
	for _, directive := range program.Directives {
		if p := directive.Predicate; p != nil {
			uses.Predicates[sdk.Predicate{Name: strings.TrimPrefix(p.Name, "-"), Arity: p.Arity}] = true
		}
	}
	return uses
}

// Statement renames in a rule or an atom, as the logic prints them. It leaves any other text as it is.
func (r Renaming) Statement(text string) string {
	if rule, err := logic.ParseRule(text); err == nil {
		return r.rule(rule).String()
	}
	if atom, err := logic.ParseAtom(text); err == nil {
		return r.rule(logic.Rule{Head: &atom}).Head.String()
	}
	return text
}

func (r Renaming) rule(rule logic.Rule) logic.Rule {
	if r.Target {
		return rule.MapAtoms(func(atom logic.Atom) logic.Atom {
			if atom.Name == r.Old && len(atom.Args) == r.Arity {
				atom.Name = r.New
			}
			return atom
		})
	}
	return rule.MapTerms(func(term logic.Term) logic.Term {
		if term.String() != r.Old {
			return term
		}
		if renamed, err := logic.ParseTerm(r.New); err == nil {
			return renamed
		}
		return term
	})
}

// Statements applies Statement to lists, in place.
func (r Renaming) Statements(lists ...[]string) {
	for _, list := range lists {
		for i, text := range list {
			list[i] = r.Statement(text)
		}
	}
}

// Classes renames in a list of classes, in place.
func (r Renaming) Classes(classes []string) {
	if i := slices.Index(classes, r.Old); i >= 0 && !r.Target {
		classes[i] = r.New
	}
}

// Predicates returns a list of predicates with the target renamed.
func (r Renaming) Predicates(predicates []sdk.Predicate) []sdk.Predicate {
	predicates = slices.Clone(predicates)
	for i, p := range predicates {
		if r.Target && p.Arity == r.Arity && strings.TrimPrefix(p.Name, "-") == r.Old {
			predicates[i].Name = strings.TrimSuffix(p.Name, r.Old) + r.New
		}
	}
	return predicates
}

// Knowledge returns a renamed copy.
func (r Renaming) Knowledge(knowledge sdk.Knowledge) (_ sdk.Knowledge, err error) {
	knowledge.Sources, knowledge.Concepts = slices.Clone(knowledge.Sources), slices.Clone(knowledge.Concepts)
	for i, source := range knowledge.Sources {
		if knowledge.Sources[i].Text, err = r.Program(source.Name, source.Text); err != nil {
			return sdk.Knowledge{}, err
		}
	}
	for i := range knowledge.Concepts {
		knowledge.Concepts[i].Classes = slices.Clone(knowledge.Concepts[i].Classes)
		r.Classes(knowledge.Concepts[i].Classes)
	}
	knowledge.Targets = r.Predicates(knowledge.Targets)
	return knowledge, nil
}

// Touches reports whether some knowledge has the old name.
func (r Renaming) Touches(knowledge sdk.Knowledge) bool {
	renamed, err := r.Knowledge(knowledge)
	return err == nil && !reflect.DeepEqual(renamed, knowledge)
}
