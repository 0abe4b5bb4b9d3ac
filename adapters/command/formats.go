package command

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/adapters/internal/las"
	"example.com/abl/adapters/popper"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/process"
)

// A hornSystem gives the program Popper's three files.
type hornSystem struct{ *template }

func hornInducer(log hclog.Logger, t *template) sdk.Inducer {
	var capabilities []sdk.Capability
	if t.Recursion {
		capabilities = append(capabilities, sdk.Recursion)
	}
	if t.NoiseFlag != "" {
		capabilities = append(capabilities, sdk.Weights)
	}
	return horn.NewInducer(log, t.tool().Name, hornSystem{t}, sdk.Description{Capabilities: capabilities})
}

func (s hornSystem) Configure(*sdk.Config) (int, error) { return s.Memory, nil }

func (s hornSystem) Locate() (*process.Command, error) {
	tool := s.tool()
	path, err := tool.Find(s.words[0])
	return &process.Command{Path: path}, err
}

func (s hornSystem) Render(task *horn.Task, command *process.Command) error {
	command.Files, command.Args = popper.Files(task), s.arguments(task.Timeout)
	if task.Noisy && s.NoiseFlag != "" {
		command.Args = append(command.Args, s.NoiseFlag)
	}
	return nil
}

func (s hornSystem) Parse(task *horn.Task, result *process.Result) (*horn.Answer, error) {
	var program []logic.Rule
	for _, text := range s.rules(result, task.Head.Name) {
		rule, err := prolog.ParseRule(text)
		if err != nil {
			return nil, fmt.Errorf("it printed %q: %w", text, err)
		}
		program = append(program, rule)
	}
	if len(program) == 0 {
		return &horn.Answer{}, nil
	}
	return &horn.Answer{Outcome: sdk.Feasible, Programs: [][]logic.Rule{program}}, nil
}

// lasInducer gives the program the file that a known system would get.
func lasInducer(log hclog.Logger, t *template, known las.System) sdk.Inducer {
	return las.NewInducer(log, las.System{
		Tool: t.tool(), Needs: "to print its rules on standard output", Recursion: t.Recursion,
		Render: func(task *las.Task) (*process.Command, error) {
			command, err := known.Render(task)
			if err == nil {
				command.Args = t.arguments(task.Timeout)
			}
			return command, err
		},
		Answer: func(task *las.Task, result *process.Result) string {
			var heads []string
			for _, predicate := range task.Bias.Defines() {
				heads = append(heads, predicate.Name)
			}
			rules := t.rules(result, heads...)
			for i, rule := range rules {
				rules[i] = strings.ReplaceAll(rule, "\n", " ")
			}
			return strings.Join(rules, "\n")
		},
	})
}

// rules picks from a program's output those for some heads. Each starts a line, and may run over
// several. In a log, it may follow a stamp.
func (o options) rules(result *process.Result, heads ...string) (rules []string) {
	output, start := result.Stdout, `^[ \t]*`
	if o.After != "" {
		output, start = result.Stderr+"\n"+result.Stdout, `(?:^|[ \t])`
		last := strings.LastIndex(output, o.After)
		if last < 0 {
			return nil
		}
		output = output[last+len(o.After):]
	}
	var quoted []string
	for _, head := range heads {
		quoted = append(quoted, regexp.QuoteMeta(head))
	}
	rule := regexp.MustCompile(`(?m)` + start + `((?:` + strings.Join(quoted, "|") + `)(?:\.|(?:\(|\s*:-)(?s:.*?)\.))[ \t\r]*(?:%.*)?$`)
	for _, match := range rule.FindAllStringSubmatch(output, -1) {
		rules = append(rules, match[1])
	}
	return rules
}
