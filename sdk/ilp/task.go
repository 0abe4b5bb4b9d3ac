// Package ilp reads symbolic tasks as Popper, ILASP and FastLAS write them, and hides from a
// learner which of the two dialects a task is in.
//
// Whatever a file says is honoured or refused, with its line. The exception is a restriction of
// the search that the bias has no form for: that is left out, and reported in the task's notes.
package ilp

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

const mostBytes = 256 << 20 // in a file

// A Task is a symbolic task as it was read.
type Task struct {
	Format    string // "Popper", "ILASP" or "FastLAS"
	Knowledge sdk.Knowledge
	Bias      *bias.Bias
	Symbolic  sdk.SymbolicTask
	Notes     []string // what was left out or looks wrong, each with its position

	biasFile, exampleFile string
	lines                 []int // of the examples
}

// Read reads a Popper folder or a .las file. An error in them is a mistake that starts with its position.
func Read(ctx context.Context, path string) (*Task, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return readPopper(ctx, path)
	}
	if strings.EqualFold(filepath.Ext(path), ".pl") {
		return nil, mistake.Errorf("%s is a Prolog file; name the folder that holds bk.pl, exs.pl and bias.pl", path)
	}
	source, err := readSource(path)
	if err != nil {
		return nil, err
	}
	return ParseLAS(ctx, source)
}

// lineEnds ends a line at a lone CR too, or a comment would swallow the rest of the file.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readSource reads UTF-8, or UTF-16 with a byte-order mark.
func readSource(path string) (sdk.Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return sdk.Source{}, mistake.Mark(err)
	}
	defer func() { _ = file.Close() }()
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(min(info.Size(), mostBytes)))
	}
	_, err = io.Copy(&text, io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), mostBytes+1))
	if text.Len() > mostBytes {
		err = fmt.Errorf("%s is over the limit of %d MiB", path, mostBytes>>20)
	}
	source := sdk.Source{Name: path, Text: text.String()}
	if strings.Contains(source.Text, "\r") {
		source.Text = lineEnds.Replace(source.Text)
	}
	return source, mistake.Mark(err)
}

// Request returns the task as an inducer takes it.
func (t *Task) Request() *sdk.InduceRequest {
	return &sdk.InduceRequest{Knowledge: &t.Knowledge, Bias: t.Bias.Source(t.biasFile), Symbolic: &t.Symbolic}
}

// Describe says where an example was written, and which it is.
func (t *Task) Describe(example int) string {
	e := &t.Symbolic.Examples[example]
	var name string
	switch {
	case e.ID != "":
		name = e.ID
	case t.Knowledge.Dialect == sdk.ASP:
		name = fmt.Sprintf("{%s}, {%s}", strings.Join(e.Inclusions, ", "), strings.Join(e.Exclusions, ", "))
	case len(e.Inclusions) > 0:
		name = "pos(" + e.Inclusions[0] + ")"
	default:
		name = "neg(" + e.Exclusions[0] + ")"
	}
	const longest = 80
	if len(name) > longest {
		name = fmt.Sprintf("%.*s...", longest, name)
	}
	return fmt.Sprintf("%s:%d: %s", t.exampleFile, t.lines[example], name)
}

func (t *Task) addExample(line int, example sdk.CrispExample) {
	t.Symbolic.Examples, t.lines = append(t.Symbolic.Examples, example), append(t.lines, line)
}

func (t *Task) note(pos logic.Position, format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf("%s:%d: %s", pos.File, pos.Line, fmt.Sprintf(format, args...)))
}
