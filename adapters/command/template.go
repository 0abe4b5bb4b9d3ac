package command

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

var placeholder = regexp.MustCompile(`\{[a-z]+\}`)

// A template is a command line in which only {timeout} is left to fill.
type template struct {
	options
	words []string
}

func newTemplate(o options) (*template, error) {
	words, err := split(o.Command)
	if err != nil {
		return nil, err
	}
	values, err := o.placeholders()
	if err != nil {
		return nil, err
	}
	for i, word := range words {
		words[i] = placeholder.ReplaceAllStringFunc(word, func(key string) string {
			if values[key] == "" {
				err = mistake.Errorf("command has %s, but these options give only %s", key, strings.Join(slices.Sorted(maps.Keys(values)), " "))
			}
			return values[key]
		})
	}
	if program := words[0]; filepath.Base(program) != program && !filepath.IsAbs(program) {
		return nil, mistake.Errorf("command starts with the relative path %s, but runs in a private folder; give that path as script, and start with {script}", program)
	}
	if o.NoiseFlag != "" && o.Format != "popper" {
		return nil, mistake.Errorf("noise-flag is for popper's files; a .las file carries its own weights")
	}
	return &template{o, words}, err
}

func split(command any) (words []string, err error) {
	switch command := command.(type) {
	case string:
		if words, err = shellquote.Split(command); err != nil {
			return nil, mistake.Errorf("command: %w", err)
		}
		if i := slices.IndexFunc(words, func(w string) bool { return slices.Contains([]string{"|", "<", ">", "&&", ";", "2>&1"}, w) }); i >= 0 {
			return nil, mistake.Errorf("command has %s, but no shell runs it; put that in a script", words[i])
		}
	case []any:
		for _, word := range command {
			if _, isMap := word.(map[string]any); isMap {
				return nil, mistake.Errorf(`in a list, quote each placeholder of command: "{dir}"`)
			}
			words = append(words, fmt.Sprint(word))
		}
	}
	if len(words) == 0 || words[0] == "" {
		return nil, mistake.Errorf("command must be a line or a list of words; quote it if it starts with {")
	}
	return words, nil
}

// placeholders names files relative to the folder in which the program runs.
func (o options) placeholders() (map[string]string, error) {
	values := map[string]string{"{dir}": ".", "{timeout}": "{timeout}", "{task}": "task.las"}
	if o.Format == "popper" {
		values = map[string]string{"{dir}": ".", "{timeout}": "{timeout}", "{bk}": "bk.pl", "{examples}": "exs.pl", "{bias}": "bias.pl"}
	}
	if o.Script == "" {
		return values, nil
	}
	_, err := os.Stat(o.Script)
	if err == nil {
		values["{script}"], err = filepath.Abs(o.Script)
	}
	if err != nil {
		return nil, mistake.Errorf("script: %w", err)
	}
	return values, nil
}

func (t *template) tool() process.Tool {
	return process.Tool{Name: filepath.Base(t.words[0]), Option: "command", Advice: "give a program on PATH, or an absolute path"}
}

func (t *template) arguments(timeout time.Duration) (args []string) {
	seconds := strconv.Itoa(max(1, int(process.SoftLimit(timeout).Seconds())))
	for _, word := range t.words[1:] {
		args = append(args, strings.ReplaceAll(word, "{timeout}", seconds))
	}
	return args
}
