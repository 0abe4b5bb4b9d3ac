// Package loop learns perception and rules together from weak labels (Huang et al., 2023).
//
// It pretrains on the labelled items, discovers classes that they lack, and then runs one long
// training cycle in which the network's beliefs are revised by abduction a stretch at a time, and
// the rules are learned afresh now and then. A step with nothing to do is skipped.
// docs/method.md gives the reasons, and the departures from the paper.
package loop

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"example.com/abl/host/model"
	"example.com/abl/host/refine"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

type learner struct {
	*Job
	state    *State
	plan     plan
	data     *data
	style    *style
	started  time.Time // of the step being timed
	timing   string
	surveyed string    // the refinement
	saved    time.Time // of the last checkpoint
}

// Learn runs the loop, and leaves the final models in job.Perception.
// The same job gives the same result, also when it is resumed from any checkpoint.
func Learn(ctx context.Context, job *Job) (*State, error) {
	l := &learner{Job: job, state: job.Resume, saved: time.Now(), plan: planFor(job.Problem.Loop.Effort)}
	if l.state == nil {
		l.state = &State{
			Theory:  Theory{Knowledge: refine.Append(job.Problem.Knowledge, nil), Noise: firstNoise},
			Stage:   Started,
			Seconds: map[string]float64{},
		}
	}
	if err := l.prepare(ctx); err != nil {
		return nil, err
	}
	if err := l.survey(ctx); err != nil {
		return nil, err
	}
	discover, train := l.discover, l.train
	if job.Problem.Loop.Method != task.Full {
		discover, train = l.discoverAsBaseline, l.trainAsBaseline
	}
	for _, stage := range []struct {
		from, to Stage
		run      func(context.Context) error
	}{
		{Started, Pretrained, l.pretrainOnce},
		{Pretrained, Discovered, discover},
		{Discovered, Trained, train},
		{Trained, Finished, l.audit},
	} {
		if l.state.Stage != stage.from {
			continue
		}
		if err := stage.run(ctx); err != nil {
			return nil, err
		}
		l.state.Stage = stage.to
		if err := l.checkpoint(ctx); err != nil {
			return nil, err
		}
	}
	return l.state, nil
}

// model is the networks under the present theory.
func (l *learner) model() *model.Model {
	return &model.Model{Knowledge: &l.state.Knowledge, Kinds: l.Problem.Kinds, Perception: l.Perception, Abduction: l.Abduction}
}

// seed derives a seed from the job's and a purpose, so that no draw depends on the draws before it.
func (l *learner) seed(purpose ...any) uint64 {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, l.Seed, purpose)
	return hash.Sum64()
}

func (l *learner) random(purpose ...any) *rand.Rand {
	return rand.New(rand.NewPCG(l.Seed, l.seed(purpose...)))
}

// time charges the clock to a step until the returned function is called. Steps may nest.
func (l *learner) time(step string) func() {
	outer := l.timing
	l.switchClock(step)
	return func() { l.switchClock(outer) }
}

func (l *learner) switchClock(step string) {
	now := time.Now()
	if l.timing != "" {
		l.state.Seconds[l.timing] += now.Sub(l.started).Seconds()
	}
	if l.timing, l.started = step, now; l.Timing != nil {
		l.Timing(step)
	}
}

func (l *learner) report(step string, done, total int, figures ...Figure) {
	l.Progress(Event{Step: step, Done: done, Total: total, Figures: figures, Rules: l.state.Rules})
}

func (l *learner) note(step, format string, args ...any) {
	l.Progress(Event{Step: step, Rules: l.state.Rules, Note: fmt.Sprintf(format, args...)})
}

func (l *learner) warn(format string, args ...any) {
	l.state.Warnings = append(l.state.Warnings, fmt.Sprintf(format, args...))
}

func (l *learner) record(step string, figures ...Figure) {
	l.Log.Debug(step, "figures", figures, "rules", l.state.Rules)
	l.state.History = append(l.state.History, Round{Step: step, Rules: l.state.Rules, Figures: figures})
}

// A snapshot is a theory and the networks that go with it, put aside while others are tried.
type snapshot struct {
	theory Theory
	folder string
}

func (l *learner) save(ctx context.Context) (*snapshot, error) {
	folder, err := os.MkdirTemp(l.Scratch, "trial")
	if err != nil {
		return nil, err
	}
	return &snapshot{l.state.Theory, folder}, l.saveNetworks(ctx, folder)
}

func (l *learner) saveNetworks(ctx context.Context, folder string) error {
	return l.eachNetwork(folder, func(network sdk.Perceiver, folder string) error {
		if err := os.Mkdir(folder, 0o777); err != nil {
			return err
		}
		return network.Save(ctx, folder)
	})
}

func (l *learner) restore(ctx context.Context, saved *snapshot) error {
	l.state.Theory = saved.theory
	return l.eachNetwork(saved.folder, func(network sdk.Perceiver, folder string) error {
		return network.Load(ctx, folder)
	})
}

func (l *learner) eachNetwork(folder string, do func(network sdk.Perceiver, folder string) error) error {
	for kind, network := range l.Perception {
		if err := do(network, filepath.Join(folder, strconv.Itoa(kind))); err != nil {
			return err
		}
	}
	return nil
}
