package learn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

type settings struct {
	name    string // of the plugin
	chooser string
	timeout time.Duration
	effort  sdk.Effort
	noisy   *bool          // nil leaves it to the learner
	options map[string]any // the plugin's own
}

func readSettings(req *Request) (*settings, error) {
	s := &settings{name: req.Plugin, chooser: cmp.Or(req.Chooser, "--with"), timeout: req.Timeout, effort: sdk.Default, options: map[string]any{}}
	for _, setting := range req.Settings {
		if err := s.set(setting); err != nil {
			return nil, mistake.Errorf("--set %s: %w", setting, err)
		}
	}
	if s.timeout < 0 {
		return nil, mistake.Errorf("the timeout is %v, but must be positive, or 0 for none", s.timeout)
	}
	return s, nil
}

// set also takes a key as abl run spells it, with its section.
func (s *settings) set(setting string) (err error) {
	key, text, found := strings.Cut(setting, "=")
	if !found || key == "" {
		return errors.New("write KEY=VALUE, such as noisy=true")
	}
	switch key = strings.TrimPrefix(key, "induction."); key {
	case "plugin":
		s.name = text
	case "timeout":
		s.timeout, err = time.ParseDuration(text)
	case "noisy":
		if s.noisy = new(text == "true"); !*s.noisy && text != "false" {
			return errors.New("noisy is true or false")
		}
	case "effort", "loop.effort":
		efforts := []sdk.Effort{sdk.Fast, sdk.Default, sdk.Thorough}
		if s.effort = sdk.Effort(text); !slices.Contains(efforts, s.effort) {
			return fmt.Errorf("the effort is one of %v", efforts)
		}
	default:
		var value any
		err = yaml.Unmarshal([]byte(text), &value)
		s.options[key] = value
	}
	return err
}
