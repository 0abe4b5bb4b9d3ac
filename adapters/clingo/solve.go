package clingo

import (
	"bufio"
	"cmp"
	"context"
	"errors"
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
	outOfMemory   = 33 // under a cap of the system's
	rejected      = 65
)

// mostAnswerSets bounds those of a batch, not counting one for each case.
const mostAnswerSets = 1_000_000

// solve fills in the conclusions of a batch.
func (b *backend) solve(ctx context.Context, p *program, groups batch, conclusions []sdk.Conclusion) error {
	result, err := b.enumerate(ctx, p, groups)
	if err != nil {
		return err
	}
	b.measured.CompareAndSwap(false, len(groups) > 0)
	b.log.Debug("solved", "groups", len(groups), "took", result.Elapsed)
	for _, e := range groups.entries() {
		// Until the enumeration has ended, a cheaper answer set may be yet to come.
		if e.rival != nil && b.options.Answers == agreed && (!p.optimises || result.Status == exhausted) {
			return e.disagreement(p.Concepts, e.Case)
		}
		for _, place := range e.asked {
			conclusions[place] = e.conclusion(b.options.Answers)
		}
	}
	return p.failure(result)
}

// enumerate gives a batch's entries their answer sets. It does no harm that they get one twice.
func (b *backend) enumerate(ctx context.Context, p *program, groups batch) (*process.Result, error) {
	cases, count := encode(p.Knowledge, groups), len(groups.entries())
	// Answer sets that differ only in what is not shown count as one, unless their costs matter.
	mode := "--project=project"
	if p.optimises {
		mode = "--opt-mode=enum," + strconv.Itoa(math.MaxInt32)
	} else if !b.ambiguous.Load() { // projecting can double the time, and most programs have no need of it
		result, err := b.run(ctx, p, query{cases, count + 1, nil, groups.take})
		if err != nil || result.Status != unfinished {
			return result, err
		}
		b.ambiguous.Store(true)
	}
	return b.run(ctx, p, query{cases, count + mostAnswerSets, []string{mode}, groups.take})
}

// A query is what one process is asked, beside the program.
type query struct {
	cases string
	most  int // answer sets
	modes []string
	take  taker
}

// A taker gets each answer set, and reports whether it is one that was asked about.
type taker func(pick, answerSet) bool

// A pick is the group of an answer set, and the classes that clingo chose, by label.
type pick struct {
	group   int
	classes map[int]int
}

// run has clingo solve a query, and measures the grounding first, until one with cases has passed.
func (b *backend) run(ctx context.Context, p *program, q query) (*process.Result, error) {
	if !b.measured.Load() {
		if err := b.measure(ctx, p, q.cases); err != nil {
			return nil, err
		}
	}
	args := append([]string{"--models=" + strconv.Itoa(q.most), "--out-atomf=%0,"}, q.modes...)
	return b.read(ctx, p, q.cases, args, 0, func(output io.Reader) error { return readAnswerSets(output, q.take) })
}

// read runs clingo until a reader of its output returns, or it has had any CPU time that is set.
func (b *backend) read(ctx context.Context, p *program, cases string, args []string, cpu time.Duration, reader func(io.Reader) error) (*process.Result, error) {
	command, err := b.command(p, cases, args)
	if err != nil {
		return nil, err
	}
	command.CPU = cpu
	session, err := new(process.Runner).Start(ctx, command)
	if err != nil {
		return nil, err
	}
	unread := reader(session.Stdout)
	result, err := session.Close()
	return result, cmp.Or(ctx.Err(), unread, err)
}

func (b *backend) command(p *program, cases string, args []string) (process.Command, error) {
	path, missing := tool.Find(b.options.Clingo)
	cases, err := screenCases(cases)
	command := process.Command{
		Name: tool.Name, Path: path, Timeout: time.Duration(b.options.Seconds) * time.Second,
		Args:  append([]string{"--verbose=0", "--warn=none", "cases.lp"}, args...),
		Files: map[string]string{"cases.lp": cases},
	}
	for i, text := range p.texts {
		command.Args, command.Files[sourceFile(i)] = append(command.Args, sourceFile(i)), text
	}
	return command, cmp.Or(missing, err)
}

func (p *program) failure(result *process.Result) error {
	const advice = "look for a rule that joins many atoms or labels at once"
	switch {
	case result.Status == exhausted || result.Status == unsatisfiable:
		return nil
	case result.Status == unfinished:
		return mistake.Errorf("%s has more than %d answer sets for one batch of labellings; constrain its choices", p.files(), mostAnswerSets)
	case result.Ending == process.TimedOut:
		return mistake.Errorf("clingo %s on %s; %s; abduction.seconds sets the time", result.Fate(), p.files(), advice)
	case result.Ending == process.OutOfMemory || result.Status == outOfMemory:
		return mistake.Errorf("clingo ran out of memory on %s; %s", p.files(), advice)
	case result.Status == rejected:
		return cmp.Or(p.refusal(result.Stderr), result.Failure(tool.Name))
	}
	return result.Failure(tool.Name)
}

// readAnswerSets reads clingo's output to its end.
func readAnswerSets(output io.Reader, take taker) error {
	var last string
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return nil //nolint:nilerr // the exit status says why it ended
		}
		// A program whose costs all vanish in grounding prints none, so each set waits for the next line.
		_, costs, _ := strings.Cut("\n"+line, "\nOptimization:")
		if strings.Contains(last, groupAtom.Name) {
			if err := record(last, costs, take); err != nil {
				return fmt.Errorf("clingo printed %.200q: %w", last, err)
			}
		}
		last = line
	}
}

func record(line, costs string, take taker) error {
	found, set := pick{-1, map[int]int{}}, answerSet{}
	words := logic.NewParser("", line)
	for ; !words.Done(); words.Accept(",") {
		switch atom := words.Atom(); atom.Predicate() {
		case groupAtom:
			found.group = integer(atom.Args[0])
		case pickAtom:
			found.classes[integer(atom.Args[0])] = integer(atom.Args[1])
		default:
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
	if slices.Sort(set.targets); !take(found, set) {
		return cmp.Or(words.Err(), errors.New("no such case was asked about"))
	}
	return words.Err()
}

func integer(term logic.Term) int {
	n, _ := term.(logic.Number)
	return int(n)
}
