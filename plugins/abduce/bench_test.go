//go:build unix

package abduce_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

func newAbducer(b *testing.B) sdk.Abducer {
	b.Helper()
	return newBackend(b, 1, nil)
}

func run(b *testing.B, abducer sdk.Abducer, req *sdk.AbduceRequest) []sdk.Abduced {
	b.Helper()
	response, err := abducer.Abduce(b.Context(), req)
	if err != nil {
		b.Fatal(err)
	}
	return response.Results
}

// BenchmarkAbduce times exact posteriors: cold, from the program's text, and warm, as in every
// epoch but the first. Clingo has the smaller job of finding one best labelling. Both use one
// thread and are timed by the CPU. ABL_PYTHON names a Python that has the clingo module.
func BenchmarkAbduce(b *testing.B) {
	for _, t := range tasks {
		b.Run(t.name, func(b *testing.B) {
			req, warmed := t.request(b), newAbducer(b)
			peerSeconds := t.peer(b, warmed, *req)
			measure := func(abducer func(*testing.B) sdk.Abducer) func(*testing.B) {
				return func(b *testing.B) {
					start := cpuSeconds(b)
					for b.Loop() {
						run(b, abducer(b), req)
					}
					report(b, (cpuSeconds(b)-start)/float64(b.N*t.examples), peerSeconds)
				}
			}
			b.Run("cold", measure(newAbducer))
			run(b, warmed, req)
			b.Run("warm", measure(func(*testing.B) sdk.Abducer { return warmed }))
		})
	}
}

// cpuSeconds is the time that the process has used, the garbage collector's included.
func cpuSeconds(b *testing.B) float64 {
	b.Helper()
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func report(b *testing.B, seconds, peerSeconds float64) {
	b.Helper()
	b.ReportMetric(1e6*seconds, "µs/example")
	if peerSeconds > 0 {
		b.ReportMetric(1e6*peerSeconds, "clingo-µs/example")
		b.ReportMetric(peerSeconds/seconds, "x-clingo")
	}
}

// costScale turns log probabilities into clingo's integer costs.
const costScale = 1000

// peer returns clingo's seconds for an example, or 0 without it, and checks that its optima are ours.
func (t task) peer(b *testing.B, abducer sdk.Abducer, req sdk.AbduceRequest) float64 {
	b.Helper()
	python := cmp.Or(os.Getenv("ABL_PYTHON"), "python3")
	if t.peerExamples == 0 {
		return 0
	}
	if err := exec.CommandContext(b.Context(), python, "-c", "import clingo").Run(); err != nil {
		b.Logf("no comparison, since %s cannot import clingo: %v", python, err)
		return 0
	}
	req.Examples, req.Best = req.Examples[:t.peerExamples], 1
	var examples []string
	for _, example := range req.Examples {
		examples = append(examples, t.render(example))
	}
	program := fmt.Sprintf("%s\n1 { is(I,0..%d) } 1 :- item(I).\n:~ is(I,C), cost(I,C,W). [W,I]\n", t.rules, t.classes-1)
	seconds, costs := askClingo(b, python, program, examples)
	for i, result := range run(b, abducer, &req) {
		best := result.Best[0]
		if math.Abs(costs[i]+costScale*best.LogProbability) > float64(len(best.Labels)) {
			b.Fatalf("example %d: clingo's best costs %v, but ours has log probability %v", i, costs[i], best.LogProbability)
		}
	}
	return seconds / float64(t.peerExamples)
}

func askClingo(b *testing.B, python, program string, examples []string) (seconds float64, costs []float64) {
	b.Helper()
	input, err := json.Marshal(map[string]any{"program": program, "examples": examples})
	if err != nil {
		b.Fatal(err)
	}
	command := exec.CommandContext(b.Context(), python, "../../bench/clingo_abduction.py")
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	var answer struct {
		Seconds float64   `json:"seconds"`
		Costs   []float64 `json:"costs"`
	}
	if err := cmp.Or(err, json.Unmarshal(output, &answer)); err != nil {
		b.Fatal(err)
	}
	return answer.Seconds, answer.Costs
}

// render writes an example's facts, its costs, and constraints for what was observed.
func (t task) render(example sdk.Example) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s item(1..%d).\n", example.Shape.Context, len(example.Shape.Slots))
	for i, belief := range example.Beliefs {
		fmt.Fprintf(&text, "cost(%d,%d,%.0f). ", 1+i/t.classes, i%t.classes, -costScale*math.Log(float64(belief)))
	}
	for _, atom := range example.Observed.True {
		fmt.Fprintf(&text, "\nseen(%s). :- not %[1]s.", atom)
	}
	target := logic.NewAtom(t.target.Name)
	for i := range t.target.Arity {
		target.Args = append(target.Args, logic.Variable(fmt.Sprint("X", i)))
	}
	fmt.Fprintf(&text, "\n:- %s, not seen(%[1]s).", target)
	return text.String()
}
