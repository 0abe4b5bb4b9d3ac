package run

import (
	"context"
	"fmt"
	"path/filepath"

	"example.com/abl/host/supervisor"
	"example.com/abl/sdk"
)

// transcriptFolder holds a numbered folder for each search in which an adapter ran a solver.
const transcriptFolder = "solvers"

// A transcriber gives each search a folder of the run's, after those of earlier sittings, and holds it to its time.
type transcriber struct {
	sdk.Inducer
	folder folder
}

func (t transcriber) Induce(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	name := ""
	for number := 1; name == "" || t.folder.has(name); number++ {
		name = filepath.Join(transcriptFolder, fmt.Sprintf("%03d", number))
	}
	kept := *req
	var err error
	if kept.Transcripts, err = filepath.Abs(t.folder.path(name)); err != nil {
		return nil, err
	}
	return supervisor.InduceInTime(ctx, t.Inducer, &kept)
}
