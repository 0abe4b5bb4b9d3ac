package run

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"example.com/abl/host/internal/links"
	"example.com/abl/sdk/mistake"
)

func isTransient(name string) bool { return strings.HasPrefix(name, unfinishedFile) }

// isPrelude reports whether a run makes the entry before it begins.
func isPrelude(name string) bool {
	return isTransient(name) || name == lockFile || name == logFile || name == defineFolder
}

// A claim is a run folder that this process alone may write.
type claim struct {
	folder
	lock *flock.Flock
	made []string // the folders that did not exist before, innermost first
}

// claimFolder locks a folder, and makes it if need be. Only to resume may it hold a run.
func claimFolder(f folder, resume bool) (*claim, error) {
	if err := cmp.Or(f.refuseOtherFiles(), links.RefuseOutward(string(f))); err != nil {
		return nil, err
	}
	c := &claim{folder: f, lock: flock.New(f.path(lockFile), flock.SetPermissions(0o644)), made: missingFolders(string(f))}
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return nil, mistake.Errorf("cannot make the run folder: %w", err)
	}
	switch locked, err := c.lock.TryLock(); {
	case err != nil:
		return nil, mistake.Errorf("cannot lock the run folder: %w", err)
	case !locked:
		return nil, mistake.Errorf("%s is in use by another abl: wait for it, or give another --out", f)
	case f.has(manifestFile) && !resume:
		_ = c.lock.Unlock()
		return nil, mistake.Errorf("%s already holds a run: add --resume to carry on with it, or give another --out", f)
	}
	return c, nil
}

// whileClaimed changes a run that has begun, once any change that was cut short is complete.
func (f folder) whileClaimed(change func() error) error {
	if _, err := f.readManifest(); err != nil {
		return err
	}
	claimed, err := claimFolder(f, true)
	if err != nil {
		return err
	}
	if err = f.completeJournal(); err == nil {
		err = change()
	}
	return errors.Join(err, claimed.release())
}

// refuseOtherFiles passes a folder that is absent or empty, holds a run, or holds only the prelude of one.
func (f folder) refuseOtherFiles() error {
	entries, err := os.ReadDir(string(f))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return mistake.Errorf("cannot use %s as the run folder: %w", f, err)
	case f.has(manifestFile):
		_, err := f.readManifest()
		return err
	case len(entries) == 0, f.has(lockFile) && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !isPrelude(e.Name()) }):
		return nil
	}
	return mistake.Errorf("%s is not empty, and holds no run: give a new or empty folder as --out", f)
}

func missingFolders(path string) (missing []string) {
	for path = filepath.Clean(path); path != filepath.Dir(path) && !folder(path).has(""); path = filepath.Dir(path) {
		missing = append(missing, path)
	}
	return missing
}

// release unlocks the folder. If no run has begun in it, it leaves things as they were before.
func (c *claim) release() error {
	if c.has(manifestFile) {
		return errors.Join(c.removeIf(isTransient), c.lock.Unlock())
	}
	err := c.removeIf(func(name string) bool { return isPrelude(name) && name != lockFile })
	err = errors.Join(err, c.lock.Unlock(), os.Remove(c.path(lockFile)))
	for _, made := range c.made {
		_ = os.Remove(made) // which fails, rightly, if another run has moved in
	}
	return err
}

// claimDefault claims runs/NAME-N, where N follows the last number in use, or is the last to resume.
func claimDefault(name string, resume bool) (*claim, error) {
	numbered := func(n int) folder { return folder(filepath.Join("runs", fmt.Sprintf("%s-%d", name, n))) }
	last := 0
	entries, _ := os.ReadDir("runs") // making the folder below says what is wrong
	for _, entry := range entries {
		digits, named := strings.CutPrefix(entry.Name(), name+"-")
		if n, err := strconv.Atoi(digits); named && err == nil {
			last = max(last, n)
		}
	}
	if resume && last > 0 {
		return claimFolder(numbered(last), true)
	}
	for n := last + 1; ; n++ {
		// A run that starts at the same moment may take the name first.
		if c, err := claimFolder(numbered(n), false); err == nil || !numbered(n).has(lockFile) {
			return c, err
		}
	}
}
