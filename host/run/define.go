package run

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"example.com/abl/host/define"
	"example.com/abl/host/loop"
	"example.com/abl/host/task"
	"example.com/abl/sdk/mistake"
)

// defineFolder holds the search for the definition, as abl learn --out leaves it.
const defineFolder = "define"

// define completes the settings with the definition that they ask for, if any.
func (h *Host) define(ctx context.Context, spec *task.Spec, scratch string) (*task.Spec, error) {
	if spec.Define == nil {
		return spec, nil
	}
	definition, err := define.Learn(ctx, &h.Plugins, spec, h.threads(), filepath.Join(scratch, defineFolder))
	if mistake.Is(err) && !errors.As(err, new(task.Mistakes)) && !strings.HasPrefix(err.Error(), spec.Define.Examples) {
		err = mistake.Mark(task.Mistakes{{Position: spec.Position(task.DefineKey), Message: err.Error()}})
	}
	if err != nil {
		return nil, err
	}
	return spec.WithDefinition(definition)
}

// define keeps to the definition of a run that has begun: a solver under a deadline may not find it twice.
func (s *sitting) define(ctx context.Context, spec *task.Spec) (*task.Spec, error) {
	if spec.Define == nil {
		return spec, nil
	}
	defer s.step("define")()
	if !s.folder.has(manifestFile) {
		defined, err := s.host.define(ctx, spec, s.scratch)
		if err == nil {
			s.show(loop.Event{Step: "define", Note: "learned " + strings.Join(defined.Definition.Rules, " ")})
		}
		return defined, err
	}
	first, err := s.folder.readManifest()
	if err != nil {
		return nil, err
	}
	if first.Definition == nil {
		return nil, mistake.Errorf("%s was started without define: resume it as it was started, or give another --out", s.folder)
	}
	return spec.WithDefinition(first.Definition)
}

// keepDefinitionSearch copies the search's files into the run folder, if this sitting made one.
func (s *sitting) keepDefinitionSearch() error {
	if err := os.RemoveAll(s.folder.path(defineFolder)); err != nil { // what a kill may have left half copied
		return err
	}
	search := folder(s.scratch)
	if !search.has(defineFolder) {
		return nil
	}
	return os.CopyFS(s.folder.path(defineFolder), os.DirFS(search.path(defineFolder)))
}
