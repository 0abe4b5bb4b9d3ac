package compare

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockInterval = 50 * time.Millisecond

// await takes a lock, which ends with the process at the latest.
func await(ctx context.Context, path string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	_, err = lock.TryLockContext(ctx, lockInterval)
	return func() { _ = lock.Unlock() }, err
}

// obtain returns a folder that is made once, whole or not at all, however many processes ask for it.
func obtain(ctx context.Context, path string, fill func(folder string) error) (string, error) {
	if exists(path) {
		return path, nil
	}
	hidden := filepath.Join(filepath.Dir(path), "."+filepath.Base(path))
	release, err := await(ctx, hidden+".lock")
	if err != nil {
		return "", err
	}
	defer release()
	if exists(path) {
		return path, nil
	}
	draft := hidden + ".draft"
	defer os.RemoveAll(draft)
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o777)); err != nil {
		return "", err
	}
	if err := fill(draft); err != nil {
		return "", err
	}
	return path, os.Rename(draft, path)
}
