package meta

import (
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// unbound stands for the value of a variable that has none.
const unbound = -1

// answers has count tuples, end to end. Any columns before those that were asked about are to be skipped.
type answers struct {
	values []int32
	count  int
}

// tuple returns the last columns of the ith answer.
func (a answers) tuple(i, columns int) []int32 {
	end := (i + 1) * (len(a.values) / a.count)
	return a.values[end-columns : end]
}

// A source answers calls of the background. A call is a scene and then values, which may be unbound.
type source interface {
	solve(call []int32) answers
}

// A stored source looks its answers up.
type stored struct {
	relation *facts.Relation
	indexes  []storedIndex
}

type storedIndex struct {
	*facts.Index
	columns uint64
	places  []int
}

func (s *stored) solve(call []int32) answers {
	if !s.relation.Varies {
		call = call[1:]
	}
	if len(call) == 0 {
		return answers{count: s.relation.Len()}
	}
	var columns uint64
	for i, value := range call {
		if value != unbound {
			columns |= 1 << i
		}
	}
	at := slices.IndexFunc(s.indexes, func(x storedIndex) bool { return x.columns == columns })
	if at < 0 {
		at, s.indexes = len(s.indexes), append(s.indexes, storedIndex{s.relation.Index(columns), columns, facts.Ones(columns)})
	}
	values := s.indexes[at].Lookup(call, s.indexes[at].places)
	return answers{values, len(values) / len(call)}
}

// An Oracle runs background that needs full Prolog.
type Oracle interface {
	// Solve takes nil for an unbound argument. Unless complete, some answers are missing.
	Solve(predicate sdk.Predicate, args []logic.Term) (tuples [][]logic.Term, complete bool, err error)
}

// oracleWork is that of a call to the oracle, in the machine's steps.
const oracleWork = 2000

// An asked source puts each call to the oracle once.
type asked struct {
	*machine
	predicate sdk.Predicate
	calls     *facts.Keys
	known     []answers
}

func (a *asked) solve(call []int32) answers {
	number := a.calls.Add(call, facts.Whole(len(call)))
	if int(number) == len(a.known) {
		a.known = append(a.known, a.ask(call[1:]))
	}
	return a.known[number]
}

func (a *asked) ask(values []int32) (found answers) {
	args := make([]logic.Term, len(values))
	for i, value := range values {
		if value != unbound {
			args[i] = a.terms.Value(value)
		}
	}
	tuples, complete, err := a.oracle.Solve(a.predicate, args)
	if a.work += oracleWork; err != nil {
		a.err, a.nextPoll = err, 0
	}
	a.inexact = a.inexact || !complete
	for _, tuple := range tuples {
		found = answers{a.terms.Append(found.values, tuple), found.count + 1}
		a.work += oracleWork / 16
	}
	return found
}
