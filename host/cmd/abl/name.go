package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"example.com/abl/host/internal/readable"
	"example.com/abl/host/run"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

type nameFlags struct {
	graphs, start, settings []string
	triples                 string
	seed                    uint64
	asJSON, save, accept    bool
}

func (a *app) nameCommand() *cobra.Command {
	var f nameFlags
	command := &cobra.Command{
		Use:   "name [RUN]",
		Short: "Find names in a knowledge graph, for a file of triples or for a run's new concepts",
		Example: `  abl name --graph zoo.ttl --start animal --triples unknown.tsv
  abl name RUN --graph zoo.ttl --start animal --accept`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			overrides, err := f.overrides()
			switch {
			case err != nil:
				return err
			case len(args) == 1:
				return a.nameRun(command.Context(), args[0], overrides, &f)
			}
			return a.nameTriples(command.Context(), overrides, &f)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.graphs, "graph", nil, "a `FILE` of RDF or of ConceptNet; may be repeated")
	flags.StringArrayVar(&f.start, "start", nil, "an `ENTITY` that the name is near; may be repeated")
	flags.StringVar(&f.triples, "triples", "", "a `FILE` of tab-separated subject, relation and object, with ? for the unknown")
	flags.StringArrayVar(&f.settings, "set", nil, "a setting of the graph section, or a gloss, as `KEY=VALUE`; may be repeated")
	flags.Uint64Var(&f.seed, "seed", 1, "of the embedding; a run has its own")
	flags.BoolVar(&f.asJSON, "json", false, "print the names as JSON")
	flags.BoolVar(&f.save, "save", false, "keep the names in the run's result.json")
	flags.BoolVar(&f.accept, "accept", false, "save, and give each concept its first name throughout the run")
	a.hostFlags(command)
	return command
}

// overrides turns the flags into settings of a task. Their paths are relative to the working folder.
func (f *nameFlags) overrides() (overrides []string, err error) {
	set := func(key string, value any) {
		text, _ := json.Marshal(value) // of strings
		overrides = append(overrides, fmt.Sprintf("%s.%s=%s", sdk.Graph, key, text))
	}
	paths := append([]string{f.triples}, f.graphs...)
	for i, path := range paths {
		if paths[i], err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	if f.triples != "" {
		set("triples", paths[0])
	}
	if len(f.graphs) > 0 {
		set("path", paths[1:])
	}
	if len(f.start) > 0 {
		set("start", f.start)
	}
	for _, setting := range f.settings {
		if !strings.HasPrefix(setting, string(sdk.Graph)) && !strings.HasPrefix(setting, task.GlossesKey) {
			setting = string(sdk.Graph) + "." + setting
		}
		overrides = append(overrides, setting)
	}
	return overrides, nil
}

func (a *app) nameTriples(ctx context.Context, overrides []string, f *nameFlags) error {
	switch {
	case len(f.graphs) == 0 || len(f.start) == 0 || f.triples == "":
		return mistake.Errorf("give --graph, --start and --triples, or a run folder")
	case f.save || f.accept:
		return mistake.Errorf("--save and --accept need a run folder")
	}
	ranking, err := a.host.Name(ctx, overrides, f.seed)
	if err != nil {
		return err
	}
	if f.asJSON {
		return printJSON(ranking)
	}
	var p page
	p.matches("", ranking.Matches, ranking.Note)
	_, err = fmt.Print(p.String())
	return err
}

func (a *app) nameRun(ctx context.Context, folder string, overrides []string, f *nameFlags) error {
	result, err := a.host.NameRun(ctx, folder, overrides, f.save || f.accept)
	if err != nil {
		return err
	}
	if f.asJSON {
		err = printJSON(map[string]any{"new_concepts": result.NewConcepts})
	} else {
		var p page
		for _, found := range result.NewConcepts {
			p.paragraphf("%s is described by\n  %s", found.Symbol, strings.Join(found.Description, "\n  "))
			p.matches("", found.Names, found.NamingNote)
		}
		_, err = fmt.Print(p.String())
	}
	if err != nil || !f.accept {
		return err
	}
	return a.accept(ctx, folder, result.NewConcepts)
}

func (a *app) accept(ctx context.Context, folder string, concepts []run.NewConcept) error {
	for _, found := range concepts {
		if symbol := task.ClassName(found.Symbol); len(found.Names) > 0 && found.Names[0].Entity != symbol {
			if err := a.host.Rename(ctx, &run.Naming{Run: folder, Symbol: symbol, Name: found.Names[0].Entity}); err != nil {
				return fmt.Errorf("%s keeps its name, which abl rename can change: %w", symbol, err)
			}
			fmt.Fprintf(a.display, "In %s, %s is now %s.\n", folder, symbol, found.Names[0].Entity)
		}
	}
	return nil
}

// matches shows ranked names with their evidence, or why there are none.
func (p *page) matches(indent string, matches []sdk.Match, note string) {
	if len(matches) == 0 {
		p.linef("%s%s", indent, strings.TrimSuffix("no match: "+note, ": "))
	}
	for _, match := range matches {
		basis := "by evidence"
		if match.Basis == sdk.ByElimination {
			basis = "only by elimination, not by its description"
		}
		p.linef("%s%s (%.2f, %s)", indent, readable.Line(match.Entity), match.Score, basis)
		for _, support := range match.Evidence {
			p.linef("%s  %s  [%s]", indent, readable.Line(support.String()), support.Supports)
		}
	}
	if len(matches) > 0 && note != "" {
		p.linef("%sCaution: %s", indent, readable.Line(note))
	}
}

// names shows the first name of each new concept, if the run looked for any.
func (p *page) names(concepts []run.NewConcept, folder string) {
	for _, found := range concepts {
		if len(found.Names) == 0 && found.NamingNote == "" {
			continue
		}
		p.paragraphf("Name for %s", found.Symbol)
		p.matches("  ", found.Names[:min(1, len(found.Names))], found.NamingNote)
		for i, other := range found.Names {
			if i > 0 {
				p.linef("  or %s (%.2f)", readable.Line(other.Entity), other.Score)
			}
		}
		if symbol := task.ClassName(found.Symbol); len(found.Names) > 0 && found.Names[0].Entity != symbol {
			p.linef("  To accept it: %s", shellquote.Join("abl", "rename", folder, symbol, readable.Line(found.Names[0].Entity)))
		}
	}
}
