package task

import (
	"path/filepath"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// DefaultReasoner is the abduction plugin that reads just what package logic does.
const DefaultReasoner = "compiled"

// Rules parses a program. Of an opaque one the host knows no rule.
func Rules(knowledge *sdk.Knowledge) (*logic.Program, error) {
	if knowledge.Opaque() {
		return new(logic.Program), nil
	}
	return logic.ParseSources(knowledge.Sources...)
}

// ReadKnowledge reads the files of a program that is meant for a reasoner.
func ReadKnowledge(paths []string, reasoner string) ([]sdk.Source, sdk.Dialect, error) {
	var log Log
	files := make([]located, len(paths))
	for i, path := range paths {
		files[i].text = path
	}
	sources, dialect := readKnowledge(&log, files, reasoner)
	return sources, dialect, log.err()
}

// readKnowledge checks the syntax for the default reasoner. Any other is left to check its own.
func readKnowledge(log *Log, files []located, reasoner string) (sources []sdk.Source, dialect sdk.Dialect) {
	dialect = sdk.ASP
	for _, file := range files {
		if reasoner == DefaultReasoner {
			sources = append(sources, readProgram(log, file))
			continue
		}
		text := readRules(log, file)
		sources = append(sources, sdk.Source{Name: file.text, Text: text})
		switch {
		case reasoner != "clingo" && isProlog(file.text) != isProlog(files[0].text):
			log.Addf(file.position, "the knowledge must be all in Prolog, in .pl files, or all in clingo's language")
		case reasoner != "clingo" && isProlog(file.text):
			dialect = sdk.Prolog
		default:
			if _, err := logic.Parse(file.text, text); err != nil {
				dialect = sdk.FullASP
			}
		}
	}
	return sources, dialect
}

func isProlog(path string) bool { return strings.EqualFold(filepath.Ext(path), ".pl") }

// readKnowledgePaths lets a task go without rules if it names a reasoner, which may have its own.
func (r *specReader) readKnowledgePaths(root *node) {
	files := root.get("knowledge")
	if chosen := root.get("abduction").get("plugin"); chosen == nil || chosen.text == DefaultReasoner {
		files = r.requireUnlessDefined("knowledge", "[rules.lp]")
	}
	for _, file := range r.scalars(files) {
		r.spec.knowledge = append(r.spec.knowledge, r.path(file))
	}
}
