package command

import (
	"strings"
	"testing"
	"time"

	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

func FuzzTemplate(f *testing.F) {
	f.Add(`solve --limit={timeout} "{dir}" 'a b'`)
	f.Fuzz(func(t *testing.T, line string) {
		parsed, err := newTemplate(options{Command: line, Format: "popper"})
		if err != nil && !mistake.Is(err) {
			t.Errorf("%v is no mistake", err)
		} else if err == nil && strings.Contains(strings.Join(parsed.arguments(time.Minute), " "), "{timeout}") {
			t.Errorf("%q keeps a placeholder", line)
		}
	})
}

func FuzzRules(f *testing.F) {
	f.Add("log\nf(A) :- p(A),\n  q(A). % best\nf.\n", "")
	f.Add("0.1s f(a).\nBEST\n0.2s f(A):- p(A).", "BEST")
	f.Fuzz(func(t *testing.T, output, after string) {
		for _, rule := range (options{After: after}).rules(&process.Result{Stdout: output}, "f") {
			if !strings.HasPrefix(rule, "f") || !strings.HasSuffix(rule, ".") || !strings.Contains(output, rule) {
				t.Errorf("picked %q", rule)
			}
		}
	})
}
