package run

import (
	"context"

	"example.com/abl/host/check"
	"example.com/abl/host/loop"
	"example.com/abl/host/task"
	"example.com/abl/sdk/mistake"
)

// Check finds what it can in a task without training, as Learn does first. It reads the request's
// Task, Overrides and Seed. The task's mistakes are in the report, not the error.
func (h Host) Check(ctx context.Context, req *Request) (*check.Report, error) {
	report, err := h.check(ctx, req)
	if mistake.Is(err) {
		return check.Failed(err), nil
	}
	return report, err
}

func (h *Host) check(ctx context.Context, req *Request) (*check.Report, error) {
	spec, err := task.ReadSpec(req.Task, req.Overrides, h.Trust)
	if err != nil {
		return nil, err
	}
	scratch, remove, err := h.Plugins.TempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	t, err := spec.Load(ctx, scratch, req.Seed)
	if err != nil {
		return nil, err
	}
	b, err := h.startFor(ctx, t)
	if err != nil {
		return nil, err
	}
	defer b.plugins.Stop()
	return check.Task(ctx, t, b.abduction, b.induction)
}

func (h *Host) startFor(ctx context.Context, t *task.Task) (*backends, error) {
	return h.start(ctx, demand{sections: taskSections(t.Spec), needs: loop.Needs(t.Problem), effort: t.Spec.Loop.Effort})
}
