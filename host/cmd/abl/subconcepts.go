package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/abl/host/run"
	"example.com/abl/host/shortcut"
)

// conceptFigures follows the other figures, unless it would repeat the perception accuracy.
func (p *page) conceptFigures(result *run.Result) {
	if result.Test == nil || len(result.Test.Concepts) == 0 || len(result.Supervision.Labels) == 1 {
		return
	}
	p.linef("  accuracy by concept")
	for _, concept := range slices.Sorted(maps.Keys(result.Test.Concepts)) {
		mark := ""
		if result.Shortcuts.Affects(concept) {
			mark = ", not identified"
		}
		p.linef("    %-18s %6.2f%%  (%d labelled%s)", concept, 100*result.Test.Concepts[concept], result.Supervision.Labels[concept], mark)
	}
}

// grounds says what the figures rest on.
func (p *page) grounds(result *run.Result) {
	given := result.Supervision
	if given == nil { // the run is older than this account
		return
	}
	p.conceptFigures(result)
	line := fmt.Sprintf("Supervision: %s on %d rows, and labels for %d of %d items", strings.Join(given.Targets, ", "), given.Rows, given.LabelledItems, given.Items)
	if len(given.Frequencies) > 0 {
		line += ", and the frequencies of " + strings.Join(given.Frequencies, ", ")
	}
	p.linef("%s.", line)
	switch {
	case result.Shortcuts.Found():
		p.linef("Warning: %s", result.Shortcuts.Message)
	case result.Shortcuts != nil:
		p.linef("Note: %s.", result.Shortcuts.Message)
	}
}

func (p *page) caution(shortcuts *shortcut.Finding) {
	if shortcuts.Found() {
		p.paragraphf("Warning: %s.\nThe run may have learned a shortcut: %s.", shortcuts.Caution(), shortcuts.Example)
	}
}
