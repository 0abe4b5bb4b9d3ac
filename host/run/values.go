package run

import (
	"context"
	"path/filepath"

	"example.com/abl/host/task"
)

// LearnValues is Learn for a task in memory, which takes the place of the request's Task. The
// task passes through a private folder, so it is checked as any other is.
func (h Host) LearnValues(ctx context.Context, values *task.Values, req Request) (result *Result, out string, err error) {
	scratch, remove, err := h.Plugins.TempDir()
	if err != nil {
		return nil, "", err
	}
	defer remove()
	req.Task = filepath.Join(scratch, "task")
	if err := values.Write(req.Task); err != nil {
		return nil, "", err
	}
	return h.Learn(ctx, &req)
}
