// Package learn runs an inducer on a symbolic task, and takes none of its claims on trust: every
// hypothesis that it returns is scored again on the task as the user wrote it.
package learn

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/abl/host/supervisor"
	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/mistake"
)

// The time that others get beyond the timeout.
const (
	scoringTime = 2 * time.Minute
	// judgeGrace is for reading the background, once a search has timed out with nothing to score.
	judgeGrace = 3 * time.Second
)

// A Request is the command line of abl learn.
type Request struct {
	Path     string
	Plugin   string
	Accept   func(*sdk.Description) error          // may be nil; see supervisor.Spec
	Options  func(*sdk.Description) map[string]any // likewise
	Chooser  string                                // what the user writes before a plugin's name to choose it; "--with" if empty
	Timeout  time.Duration                         // 0 for none
	Settings []string                              // each KEY=VALUE
	Expected []string                              // rules in the task's dialect
	Out      string                                // a folder for the result and the solver's transcripts, or ""
	Threads  int                                   // 0 for all processors
	Trust    bool
}

// A session is one use of the command.
type session struct {
	*settings
	plugins *supervisor.Supervisor
	plugin  *supervisor.Plugin
	task    *ilp.Task
	out     folder
}

// Learn returns a result however the search ended; Result.Err says whether it has an answer.
func Learn(ctx context.Context, plugins *supervisor.Supervisor, req *Request) (*Result, error) {
	started := time.Now()
	chosen, err := readSettings(req)
	s := &session{settings: chosen, plugins: plugins, out: folder(req.Out)}
	if err = cmp.Or(err, s.out.refuseUsed()); err != nil {
		return nil, err
	}
	err = s.open(ctx, req)
	if s.plugin != nil {
		defer s.plugin.Stop()
	}
	if err != nil {
		return nil, err
	}
	result, err := s.learn(ctx, req.Expected)
	if err != nil {
		return nil, err
	}
	result.Seconds = time.Since(started).Seconds()
	return result, s.out.keep(result)
}

// open reads the task while the plugin starts.
func (s *session) open(ctx context.Context, req *Request) error {
	var starting errgroup.Group
	starting.Go(func() (err error) {
		s.plugin, err = s.plugins.Start(ctx, supervisor.Spec{
			Name: s.name, Service: sdk.Induction, Accept: req.Accept, Options: req.Options,
			Config: sdk.Config{Options: s.options, Effort: s.effort, Threads: cmp.Or(req.Threads, runtime.GOMAXPROCS(0))},
		})
		return err
	})
	task, err := ilp.Read(ctx, req.Path)
	if err = cmp.Or(err, starting.Wait()); err != nil {
		return err
	}
	task.Symbolic.Trusted, s.task = req.Trust, task
	if s.noisy == nil {
		return nil
	}
	return declareNoise(&task.Symbolic, *s.noisy)
}

// declareNoise settles whether a Popper folder's examples may be wrong.
func declareNoise(task *sdk.SymbolicTask, noisy bool) error {
	if !task.PreferExact {
		return mistake.Errorf("noisy is for Popper folders; in a .las file, give a weight to each example that may be wrong: #pos(id@1, ...)")
	}
	task.PreferExact = false
	for i := 0; !noisy && i < len(task.Examples); i++ {
		task.Examples[i].Weight = 0
	}
	return nil
}

func (s *session) learn(ctx context.Context, expectedTexts []string) (*Result, error) {
	expected, err := parseExpected(s.task.Knowledge.Dialect, expectedTexts)
	if err != nil {
		return nil, err
	}
	ctx, cancel := s.within(ctx, supervisor.InductionGrace+scoringTime)
	defer cancel()
	// The judge gets ready during the search, and stops it on finding a mistake in the background.
	searching, stop := context.WithCancel(ctx)
	defer stop()
	j := &judge{Task: s.task}
	defer j.close()
	var preparing errgroup.Group
	preparing.Go(func() (err error) {
		if err = j.prepare(ctx); err != nil {
			stop()
		}
		return err
	})
	response, err := s.search(searching, j, preparing.Wait)
	if err == nil && response.TimedOut && len(response.Hypotheses) == 0 {
		watch := time.AfterFunc(judgeGrace, cancel)
		if _ = preparing.Wait(); !watch.Stop() {
			result := s.newResult(response)
			result.Failure = "the background was still being evaluated; raise --timeout, or look for a directive or rule that never ends"
			return result, nil
		}
	}
	if err = cmp.Or(preparing.Wait(), err); err != nil {
		return nil, err
	}
	return s.conclude(ctx, j, response, expected)
}

// within bounds some work by the timeout, if there is one, and a margin.
func (s *session) within(ctx context.Context, margin time.Duration) (context.Context, context.CancelFunc) {
	if s.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, s.timeout+margin)
}

func (s *session) search(ctx context.Context, j *judge, prepared func() error) (*sdk.InduceResponse, error) {
	if err := s.refuseTask(ctx, j, prepared); err != nil {
		return nil, err
	}
	return s.induce(ctx, s.task.Request(), s.timeout, "search")
}

// refuseTask passes a task that the plugin can express.
func (s *session) refuseTask(ctx context.Context, j *judge, prepared func() error) error {
	needs := needsOf(s.task)
	// Only a plugin that may have to refuse the background waits for it to be read.
	if !s.plugin.Description.Can(sdk.FullProlog) || len(lacking(s.plugin, needs)) > 0 {
		if err := prepared(); err != nil {
			return err
		}
		if j.needsProlog != nil {
			needs = append(needs, need{sdk.FullProlog, j.needsProlog.Error()})
		}
	}
	return s.refuseUnable(ctx, needs)
}

// induce gives up on a plugin that overruns its time.
func (s *session) induce(ctx context.Context, req *sdk.InduceRequest, timeout time.Duration, purpose string) (*sdk.InduceResponse, error) {
	var err error
	if req.Transcripts, err = s.out.transcripts(purpose); err != nil {
		return nil, err
	}
	req.Timeout = timeout
	return supervisor.InduceInTime(ctx, s.plugin.Backend.(sdk.Inducer), req)
}
