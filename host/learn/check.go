package learn

import (
	"context"

	"example.com/abl/host/supervisor"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// Check says, without a search, why Learn would refuse a request or find its solver missing.
func Check(ctx context.Context, plugins *supervisor.Supervisor, req *Request) error {
	chosen, err := readSettings(req)
	if err != nil {
		return err
	}
	s := &session{settings: chosen, plugins: plugins}
	if err = s.open(ctx, req); s.plugin != nil {
		defer s.plugin.Stop()
	}
	if err != nil {
		return err
	}
	j := &judge{Task: s.task}
	defer j.close()
	if err := s.refuseTask(ctx, j, func() error { return j.prepare(ctx) }); err != nil {
		return err
	}
	probe := s.task.Request()
	probe.Symbolic = &sdk.SymbolicTask{Trusted: req.Trust}
	response, err := s.induce(ctx, probe, s.timeout, "check")
	if err == nil && response.Outcome == sdk.NotInstalled {
		return mistake.Mark(response.Err())
	}
	return err
}
