package clingo

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

// clingo's exit statuses.
const (
	unfinished    = 10 // it found answer sets, and stopped at their limit
	unsatisfiable = 20
	exhausted     = 30
)

// mostAnswerSets bounds those of a batch, not counting one for each case.
const mostAnswerSets = 1_000_000

// solve fills in the conclusions of a batch.
func (b *backend) solve(ctx context.Context, p *program, cases batch, conclusions []sdk.Conclusion) error {
	command, err := b.command(p, cases)
	if err != nil {
		return err
	}
	session, err := new(process.Runner).Start(ctx, command)
	if err != nil {
		return err
	}
	verdicts := make([]verdict, len(cases))
	unread := readAnswerSets(session.Stdout, verdicts)
	result, err := session.Close()
	if err := cmp.Or(ctx.Err(), unread, err); err != nil {
		return err
	}
	b.log.Debug("solved", "cases", len(cases), "took", result.Elapsed)
	for i, v := range verdicts {
		// Until the enumeration has ended, a cheaper answer set may be yet to come.
		if v.rival != nil && b.options.Answers == agreed && (!p.optimises || result.Status == exhausted) {
			return v.disagreement(p.Concepts, cases[i].Case)
		}
		for _, place := range cases[i].asked {
			conclusions[place] = v.conclusion(b.options.Answers)
		}
	}
	return p.failure(result)
}

func (b *backend) command(p *program, cases batch) (process.Command, error) {
	// Answer sets that differ only in what is not shown count as one, unless their costs matter.
	mode := "--project=project"
	if p.optimises {
		mode = "--opt-mode=enum," + strconv.Itoa(math.MaxInt32)
	}
	path, err := tool.Find(b.options.Clingo)
	command := process.Command{
		Name: tool.Name, Path: path, Timeout: time.Duration(b.options.Seconds) * time.Second,
		Args:  []string{"--models=" + strconv.Itoa(len(cases)+mostAnswerSets), "--verbose=0", "--warn=none", "--out-atomf=%0,", mode, "cases.lp"},
		Files: map[string]string{"cases.lp": encode(p.Knowledge, cases)},
	}
	for i, text := range p.texts {
		command.Args, command.Files[sourceFile(i)] = append(command.Args, sourceFile(i)), text
	}
	return command, err
}

func (p *program) failure(result *process.Result) error {
	switch {
	case result.Status == exhausted || result.Status == unsatisfiable:
		return nil
	case result.Status == unfinished:
		return mistake.Errorf("the program has more than %d answer sets for one batch of labellings; constrain its choices", mostAnswerSets)
	case result.Ending == process.TimedOut || result.Ending == process.OutOfMemory:
		return mistake.Errorf("clingo %s; look for a rule that grounds without end, or that reads many labels at once; "+
			"abduction.seconds sets the time", result.Fate())
	}
	return cmp.Or(p.refusal(result.Stderr), result.Failure(tool.Name))
}

// readAnswerSets reads clingo's output to its end.
func readAnswerSets(output io.Reader, verdicts []verdict) error {
	var last string
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return nil //nolint:nilerr // the exit status says why it ended
		}
		// A program whose costs all vanish in grounding prints none, so each set waits for the next line.
		_, costs, _ := strings.Cut("\n"+line, "\nOptimization:")
		if strings.Contains(last, lowDigit) {
			if err := record(last, costs, verdicts); err != nil {
				return fmt.Errorf("clingo printed %.200q: %w", last, err)
			}
		}
		last = line
	}
}

var digitWeights = map[string]int{highDigit: base, lowDigit: 1}

func record(line, costs string, verdicts []verdict) error {
	number, set := 0, answerSet{targets: []string{}}
	words := logic.NewParser("", line)
	for !words.Done() {
		atom := words.Atom()
		words.Accept(",")
		if weight, isDigit := digitWeights[atom.Name]; isDigit && len(atom.Args) == 1 {
			digit, _ := atom.Args[0].(logic.Number)
			number += weight * int(digit)
		} else {
			set.targets = append(set.targets, atom.String())
		}
	}
	for field := range strings.FieldsSeq(costs) {
		cost, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return err
		}
		set.costs = append(set.costs, cost)
	}
	if number < 0 || number >= len(verdicts) {
		return fmt.Errorf("there is no case %d", number)
	}
	slices.Sort(set.targets)
	verdicts[number].add(set)
	return words.Err()
}

type answerSet struct {
	targets []string
	costs   []int64 // by falling priority
}

// A verdict sums up the cheapest answer sets of one case.
type verdict struct {
	first, rival *answerSet // the rival has other targets
	any, all     []string
}

func (v *verdict) add(set answerSet) {
	switch {
	case v.first == nil || slices.Compare(set.costs, v.first.costs) < 0:
		*v = verdict{first: &set, any: set.targets, all: set.targets}
	case slices.Equal(set.costs, v.first.costs) && !slices.Equal(set.targets, v.first.targets):
		v.rival = cmp.Or(v.rival, &set)
		v.any = slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.any, set.targets))))
		v.all = slices.DeleteFunc(slices.Clone(v.all), func(atom string) bool { return !slices.Contains(set.targets, atom) })
	}
}

func (v *verdict) conclusion(answers string) sdk.Conclusion {
	if answers == brave {
		return sdk.Conclusion{Targets: v.any, Violated: v.first == nil}
	}
	return sdk.Conclusion{Targets: v.all, Violated: v.first == nil}
}

func (v *verdict) disagreement(concepts []sdk.Concept, c sdk.Case) error {
	list := func(atoms []string) string { return "{" + strings.Join(atoms, " ") + "}" }
	given := strings.TrimSpace(list(c.Atoms(concepts)) + " " + c.Shape.Context)
	return mistake.Errorf("answer sets disagree on the target: given %s, one has %s and another %s; "+
		"constrain the program, or set abduction.answers to brave or cautious", given, list(v.first.targets), list(v.rival.targets))
}
