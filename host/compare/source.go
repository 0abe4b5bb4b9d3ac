package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk/mistake"
)

// A source is a grid's task, found on the disk.
type source struct {
	task.GridTask
	base     string
	path     string // absolute; empty for an example
	symbolic bool   // it is for abl learn
}

func locate(t task.GridTask, base string) (*source, error) {
	s := &source{GridTask: t, base: base}
	if t.Example != "" {
		return s, nil
	}
	s.path = s.inBase(t.Path)
	holds := func(name string) bool { return exists(filepath.Join(s.path, name)) }
	switch info, err := os.Stat(s.path); {
	case err != nil:
		return nil, mistake.Errorf("%s: cannot read the task: %w", t.Position, err)
	case !info.IsDir():
		s.symbolic = !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(s.path)))
	case !holds(task.FileName):
		if s.symbolic = true; !holds("exs.pl") {
			return nil, mistake.Errorf("%s: %s is not a task: it has neither %s nor exs.pl", t.Position, s.path, task.FileName)
		}
	}
	return s, nil
}

func (s *source) inBase(path string) string { return task.Absolute(task.InFolder(s.base, path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// found makes a word absolute if it is a path of the right sort. The example says what any other means.
func (s *source) found(word string, is func(path string) bool) (text string, isPath bool) {
	for _, path := range []string{s.inBase(word), task.Absolute(word)} {
		if word != "" && is(path) {
			return path, true
		}
	}
	return word, false
}

// exampleKey is the section of a grid's settings that holds options of an example.
const exampleKey = "example"

// under returns the source with the options that some settings give it, and the other settings.
func (s source) under(settings []task.Setting) (*source, []task.Setting) {
	s.Options = maps.Clone(s.Options)
	var others []task.Setting
	for _, setting := range settings {
		if s.Example == "" || len(setting.Keys) != 2 || setting.Keys[0] != exampleKey {
			others = append(others, setting)
			continue
		}
		text, _ := strconv.Unquote(setting.Value)
		s.Options[setting.Keys[1]] = []string{cmp.Or(text, setting.Value)}
	}
	return &s, others
}

// optionsAt gives seed 1 each option's first value, so that adding a seed changes no other.
func (s *source) optionsAt(seed uint64) map[string]string {
	options := map[string]string{}
	for name, values := range s.Options {
		count := uint64(len(values))
		options[name] = values[(seed%count+count-1)%count]
	}
	return options
}

// exampleAt is nil unless the task is an example.
func (s *source) exampleAt(seed uint64) *Example {
	if s.Example == "" {
		return nil
	}
	e := &Example{Name: s.Example, Seed: seed, Options: s.optionsAt(seed)}
	e.Data, _ = s.found(s.Data, exists)
	for name, value := range e.Options {
		e.Options[name], _ = s.found(value, isFile)
	}
	return e
}

func (s *source) dataAdvice() string {
	if _, isPath := s.found(s.Data, exists); isPath || s.Data == "" {
		return ""
	}
	return fmt.Sprintf(" (%s is not in %s; --data names another folder to look in)", s.Data, s.base)
}

// ingredients lists the files and folders from which an example is made, at any seed.
func (s *source) ingredients() (paths []string) {
	if path, isPath := s.found(s.Data, exists); isPath {
		paths = append(paths, path)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Options)) {
		for _, value := range s.Options[name] {
			if path, isPath := s.found(value, isFile); isPath {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// generate returns the folder of an example, which it writes unless it is there. The digest is of its ingredients.
func (c *Comparer) generate(ctx context.Context, f folder, e *Example, digest string) (string, error) {
	name := fmt.Sprintf("%s-seed%d-%.*s", slug(e.Name), e.Seed, nameDigits, digestOf(e, digest))
	return obtain(ctx, f.path(tasksFolder, name), func(folder string) error { return c.Generate(ctx, *e, folder) })
}
