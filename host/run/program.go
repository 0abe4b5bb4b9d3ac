package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// prologFile holds a Prolog program, since clingo must be able to read knowledgeFile.
const prologFile = "knowledge.pl"

func (f folder) writeProgram(knowledge *sdk.Knowledge) error {
	switch knowledge.Dialect {
	case sdk.NoProgram:
		return f.write(knowledgeFile, []byte("% The run has no program: its reasoner has knowledge of its own.\n"))
	case sdk.Prolog:
		return errors.Join(f.write(prologFile, []byte(knowledge.Sources[0].Text)),
			f.write(knowledgeFile, []byte("% The run's program is in Prolog: see "+prologFile+".\n")))
	}
	program, err := standalone(knowledge)
	if err != nil {
		return err
	}
	return f.write(knowledgeFile, []byte(program))
}

// standalone returns the refined program with what clingo needs to run it on an example's facts alone.
// It adds nothing that is there already, so the result can be the knowledge of another run.
func standalone(knowledge *sdk.Knowledge) (string, error) {
	program, err := task.Rules(knowledge)
	if err != nil {
		return "", err
	}
	const classHeading = "% The classes of each concept"
	text := knowledge.Sources[0].Text
	if slices.Contains(readPredicates(program), task.ClassPredicate) || knowledge.Opaque() && !strings.Contains(text, classHeading) {
		text += paragraph(classHeading, missingClassFacts(program, knowledge.Concepts))
	}
	var declarations []string
	for _, predicate := range underived(program) {
		declared := slices.ContainsFunc(program.Directives, func(d logic.Directive) bool {
			return d.Name == "#defined" && d.Predicate != nil && *d.Predicate == predicate
		})
		if !declared && predicate != task.ClassPredicate {
			declarations = append(declarations, fmt.Sprintf("#defined %s.", predicate))
		}
	}
	return text + paragraph("% What an example may supply", declarations), nil
}

func paragraph(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n" + heading + "\n" + strings.Join(lines, "\n") + "\n"
}

func missingClassFacts(program *logic.Program, concepts []sdk.Concept) (lines []string) {
	stated := map[string]bool{}
	for _, rule := range program.Rules {
		stated[rule.String()] = true
	}
	for _, concept := range concepts {
		var facts []string
		for _, class := range concept.Classes {
			if fact := fmt.Sprintf("class(%s,%s).", concept.Name, class); !stated[fact] {
				facts = append(facts, fact)
			}
		}
		for some := range slices.Chunk(facts, 5) {
			lines = append(lines, strings.Join(some, " "))
		}
	}
	return lines
}

// readPredicates lists the predicates in the rules' bodies, in order of first use.
func readPredicates(program *logic.Program) (read []sdk.Predicate) {
	for _, rule := range program.Rules {
		for _, atom := range rule.BodyAtoms() {
			if !slices.Contains(read, atom.Predicate()) {
				read = append(read, atom.Predicate())
			}
		}
	}
	return read
}

// underived lists the predicates that rules read and none derives.
func underived(program *logic.Program) []sdk.Predicate {
	return slices.DeleteFunc(readPredicates(program), func(p sdk.Predicate) bool { return derives(program.Rules, p) })
}

func derives(rules []logic.Rule, predicate sdk.Predicate) bool {
	return slices.ContainsFunc(rules, func(rule logic.Rule) bool { return hasHead(rule, predicate) })
}

func hasHead(rule logic.Rule, predicate sdk.Predicate) bool {
	return rule.Head != nil && rule.Head.Predicate() == predicate
}
