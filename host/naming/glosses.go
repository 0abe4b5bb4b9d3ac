package naming

import (
	"fmt"
	"slices"

	"example.com/abl/host/rename"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// IdleGlosses warns of the glosses for what a program does not mention.
func IdleGlosses(knowledge *sdk.Knowledge, glosses []task.Gloss) (warnings []task.Finding) {
	program, err := logic.ParseSources(knowledge.Sources...)
	if err != nil || knowledge.Opaque() {
		return nil // the task's checks report it, or the host cannot tell
	}
	var known []string
	uses := rename.UsesIn(program)
	for p := range uses.Predicates {
		known = append(known, p.Name, p.String())
	}
	for term := range uses.Terms {
		known = append(known, task.ClassName(term))
	}
	for _, concept := range knowledge.Concepts {
		known = append(known, concept.Name)
		for _, class := range concept.Classes {
			known = append(known, task.ClassName(class))
		}
	}
	slices.Sort(known)
	for _, gloss := range glosses {
		if !slices.Contains(known, gloss.Name) {
			warnings = append(warnings, task.Finding{
				Position: gloss.Position,
				Message:  fmt.Sprintf("%s has a gloss, but is not in the rules%s", gloss.Name, mistake.Suggest(gloss.Name, known)),
			})
		}
	}
	return warnings
}
