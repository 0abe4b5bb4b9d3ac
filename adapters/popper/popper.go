// Package popper learns rules with the user's installation of Popper 4 or 5 (Cropper and Morel,
// "Learning programs by learning from failures", Machine Learning 110, 2021).
package popper

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk"
	"example.com/abl/sdk/process"
)

var (
	script = process.Tool{
		Name: "Popper", Option: "path", Variable: "ABL_POPPER", Files: []string{"popper.py", "popper-ilp"}, Library: true,
		Advice: "install it from github.com/logic-and-learning-lab/Popper, and set ABL_POPPER to its folder",
	}
	python = process.Tool{
		Name: "Python", Option: "python", Variable: "ABL_PYTHON", Files: []string{"python3", "python"},
		Advice: "set ABL_PYTHON to the Python that has Popper's dependencies",
	}
)

type options struct {
	Path   string `option:"path" runs:"code" help:"Popper's folder, or its popper.py or popper-ilp; by default ABL_POPPER, then PATH"`
	Python string `option:"python" runs:"code" help:"the Python that runs popper.py; by default ABL_PYTHON, then PATH"`
	Swipl  string `option:"swipl" runs:"code" help:"SWI-Prolog's command; by default ABL_SWIPL, then PATH"`
	Memory int    `option:"memory" help:"the megabytes that the solver may use"`
}

type system struct{ options }

// New returns the adapter.
func New(log hclog.Logger) *horn.Inducer {
	s := &system{options{Memory: process.DefaultMemory >> 20}}
	return horn.NewInducer(log, script.Name, s, sdk.Description{
		Summary:      "runs your installation of Popper 4 or 5",
		Options:      sdk.OptionsOf(s.options),
		Programs:     process.Installed(script, python, process.SWIProlog),
		Capabilities: []sdk.Capability{sdk.Weights, sdk.Recursion, sdk.Invention, sdk.FullProlog},
	})
}

func (s *system) Configure(config *sdk.Config) (int, error) {
	err := config.Decode(&s.options)
	return s.Memory, err
}

func (s *system) Locate() (*process.Command, error) {
	path, err := script.Find(s.Path)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// Without a fixed seed, the order of literals varies. Without unbuffering, a kill loses the best so far.
	command := &process.Command{Path: path, Version: version(string(text)), Env: []string{"PYTHONHASHSEED=0", "PYTHONUNBUFFERED=1", "PYTHONUTF8=1", "PYTHONWARNINGS=ignore"}}
	// Popper's library takes its boot file from the first swipl on PATH, and aborts on another version's.
	if s.Swipl != "" || os.Getenv(process.SWIProlog.Variable) != "" {
		swipl, err := process.SWIProlog.Find(s.Swipl)
		if err != nil {
			return nil, fmt.Errorf("%s needs it, but %w", script.Name, err)
		}
		command.Env = append(command.Env, "PATH="+filepath.Dir(swipl)+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	if filepath.Ext(path) == ".py" {
		command.Args = []string{path}
		if command.Path, err = python.Find(s.Python); err != nil {
			return nil, fmt.Errorf("%s needs it, but %w", script.Name, err)
		}
	}
	return command, nil
}

// version goes by the script, since there is no flag for it and 4.4.0 declares itself as 4.2.0.
func version(script string) string {
	switch {
	case strings.Contains(script, "Settings.from_args()"):
		return "5"
	case strings.Contains(script, "Settings(cmd_line=True)"):
		return "4"
	}
	return ""
}
