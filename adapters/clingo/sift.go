package clingo

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/search"
)

// sifter lets clingo pick the labels of the chosen group within a cost, so as to give its observation.
const sifter = `
{ _abl_pick(N,C) } :- _abl_group(G), _abl_cost(G,N,C,_).
:- _abl_reads(N,_,_), #count { C : _abl_pick(N,C) } != 1.
:- _abl_group(G), #sum { W,N : _abl_pick(N,C), _abl_cost(G,N,C,W) } > %d.
:- _abl_group(G), _abl_seen(G,A), not _abl_holds(A).
_abl_wanted(A) :- _abl_group(G), _abl_seen(G,A).
_abl_watched(P) :- _abl_group(G), _abl_observes(G,P).
:- _abl_watched(P), _abl_holds(P,A), not _abl_wanted(A).
_abl_holds(A) :- _abl_holds(_,A).`

// Sift lists the labellings that have some answer set with the observation, whatever it costs.
// That covers every explanation only if the answer sets agree.
func (b *backend) Sift(ctx context.Context, knowledge *sdk.Knowledge, sieves []search.Sieve) ([][][]int32, error) {
	p, err := prepare(knowledge, b.trusted)
	if err != nil || b.options.Answers != agreed {
		return nil, err
	}
	batches := slices.Collect(slices.Chunk(sieves, mostShapes))
	passed := make([][][][]int32, len(batches))
	err = b.inWaves(len(batches), func(i int) (err error) {
		passed[i], err = b.sift(ctx, p, batches[i])
		return err
	})
	return slices.Concat(passed...), err
}

// sift gives up where ties have made the sieves far larger than they were meant to be.
func (b *backend) sift(ctx context.Context, p *program, sieves []search.Sieve) ([][][]int32, error) {
	passed, most := make([][][]int32, len(sieves)), 0
	for i, sieve := range sieves {
		passed[i], most = [][]int32{}, most+2*sieve.Size
	}
	take := func(found pick, _ answerSet) bool {
		if found.group < 0 || found.group >= len(sieves) {
			return false
		}
		labels := make([]int32, len(sieves[found.group].Costs))
		for n := range labels {
			labels[n] = int32(found.classes[n])
		}
		passed[found.group] = append(passed[found.group], labels)
		return true
	}
	result, err := b.run(ctx, p, query{encodeSieves(p.Knowledge, sieves), most, []string{"--project=project", "--opt-mode=ignore"}, take})
	if err != nil {
		return nil, err
	}
	if result.Status == unfinished {
		return make([][][]int32, len(sieves)), nil
	}
	return passed, p.failure(result)
}

func encodeSieves(knowledge *sdk.Knowledge, sieves []search.Sieve) string {
	e := newEncoder(knowledge, nil, len(sieves))
	e.linef(sifter, search.MostCost)
	for number, target := range knowledge.Targets {
		e.linef("_abl_holds(%d,%s) :- %[2]s.", number, openAtom(target))
	}
	for number, sieve := range sieves {
		e.linef("_abl_of(%d,%d).", number, e.number(sieve.Shape))
		e.costs(number, sieve.Costs)
		observed := cmp.Or(sieve.Observed, &sdk.Observation{})
		for _, predicate := range observed.Predicates {
			e.linef("_abl_observes(%d,%d).", number, slices.Index(knowledge.Targets, predicate))
		}
		for _, atom := range observed.True {
			e.linef("_abl_seen(%d,%s).", number, atom)
		}
	}
	return e.finish()
}

func (e *encoder) costs(group int, costs [][]int) {
	for n, classes := range costs {
		for class, cost := range classes {
			if cost <= search.MostCost {
				e.linef("_abl_cost(%d,%d,%d,%d).", group, n, class, cost)
			}
		}
	}
}

// openAtom has a variable for each argument.
func openAtom(predicate sdk.Predicate) string {
	var variables []string
	for i := range predicate.Arity {
		variables = append(variables, "V"+strings.Repeat("'", i))
	}
	return predicate.Name + "(" + strings.Join(variables, ",") + ")"
}
