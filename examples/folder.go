package examples

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/abl/sdk/mistake"
)

type file struct {
	name     string
	contents []byte
}

func checkVacant(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case dir == "":
		return mistake.Errorf("name a folder to write the example into")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return mistake.Errorf("%w; name a new or empty folder", err)
	case len(entries) > 0:
		return mistake.Errorf("%s is not empty; name a new or empty folder", dir)
	}
	return nil
}

// writeFolder writes all the files, in order, or none. It fills dir in place rather than rename
// a finished folder over it, since dir may be a working directory or a mount point.
func writeFolder(ctx context.Context, dir string, files []file) error {
	// A download may have taken minutes since the first look.
	if err := checkVacant(dir); err != nil {
		return err
	}
	_, absent := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return mistake.Mark(err)
	}
	for i, next := range files {
		err := errors.Join(os.WriteFile(filepath.Join(dir, next.name), next.contents, 0o644), ctx.Err())
		if err == nil {
			continue
		}
		for _, written := range files[:i+1] {
			_ = os.Remove(filepath.Join(dir, written.name))
		}
		if absent != nil {
			_ = os.Remove(dir)
		}
		return err
	}
	return nil
}
