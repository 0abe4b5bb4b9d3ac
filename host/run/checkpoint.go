package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/abl/host/loop"
	"example.com/abl/host/rename"
	"example.com/abl/host/shortcut"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// A checkpoint is the loop's state, and the name of the models that go with it. New models get a
// new folder, so replacing this one file replaces the whole checkpoint at once.
type checkpoint struct {
	Format int         `json:"format"`
	Number int         `json:"number"`
	State  *loop.State `json:"state"`
	// Checksum is of the models' files, since not every backend would notice damage to them.
	Checksum uint32 `json:"checksum"`
	// Legacy is what the next run inherits, once this one has finished.
	Legacy *task.Legacy `json:"legacy,omitempty"`
	// Shortcuts replaces the manifest's, if that waited for the learned rules.
	Shortcuts *shortcut.Finding `json:"shortcuts,omitempty"`
	// Renamings are those made since it finished, of which its task knows nothing.
	Renamings []rename.Renaming `json:"renamings,omitempty"`
}

func (c *checkpoint) finished() bool { return c.State != nil && c.State.Stage == loop.Finished }

// models names the folder that has a folder for each kind's network.
func (c *checkpoint) models() string {
	if c.finished() {
		return modelFolder
	}
	return fmt.Sprintf("%s-%d", modelFolder, c.Number)
}

// readCheckpoint returns one without a state if none was stored.
func (f folder) readCheckpoint() (*checkpoint, error) {
	last := &checkpoint{}
	if !f.has(checkpointFile) && f.has(resultFile) {
		return nil, mistake.Errorf("%s is %w: it has no %s", f, errDamaged, checkpointFile)
	} else if !f.has(checkpointFile) {
		return last, nil
	}
	if err := f.readJSON(checkpointFile, last); err != nil {
		return nil, err
	}
	if last.State == nil || !last.State.IsSound() {
		return nil, f.damaged(checkpointFile, errors.New("its state is incomplete"))
	}
	return last, nil
}

// readResumable is readCheckpoint for a run that is to go on from the models too.
func (f folder) readResumable() (*checkpoint, error) {
	last, err := f.readCheckpoint()
	if err == nil && last.State != nil {
		if sum, unread := f.checksum(last); unread != nil || sum != last.Checksum {
			err = f.damaged(last.models(), cmp.Or(unread, errors.New("its files are not those that were saved")))
		}
	}
	if errors.Is(err, errDamaged) {
		return nil, fmt.Errorf("%w; without %s, --resume starts from the beginning", err, f.path(checkpointFile))
	}
	return last, err
}

func (f folder) loadModels(ctx context.Context, from *checkpoint, networks []sdk.Perceiver) error {
	for kind, network := range networks {
		path, err := f.networkFolder(from, kind)
		if err == nil {
			err = network.Load(ctx, path)
		}
		if err != nil {
			return fmt.Errorf("loading the model in %s: %w", f.path(from.models()), err)
		}
	}
	return nil
}

func (f folder) networkFolder(of *checkpoint, kind int) (string, error) {
	return filepath.Abs(filepath.Join(f.path(of.models()), strconv.Itoa(kind)))
}

func (f folder) writeCheckpoint(ctx context.Context, next *checkpoint, networks []sdk.Perceiver) error {
	if err := os.RemoveAll(f.path(next.models())); err != nil { // what a kill may have left half written
		return err
	}
	for kind, network := range networks {
		path, err := f.networkFolder(next, kind)
		if err == nil {
			err = saveNetwork(ctx, network, path)
		}
		if err != nil {
			return fmt.Errorf("saving the model: %w", err)
		}
	}
	var err error
	if next.Checksum, err = f.checksum(next); err != nil {
		return err
	}
	if err := f.writeJSON(checkpointFile, next); err != nil {
		return err
	}
	return f.removeOtherModels(next)
}

func (f folder) checksum(of *checkpoint) (uint32, error) {
	sum := crc32.NewIEEE()
	err := eachFile(f.path(of.models()), os.O_RDONLY, func(file *os.File) error {
		if strings.HasPrefix(filepath.Base(file.Name()), ".") { // a file browser's or an archiver's
			return nil
		}
		_, err := io.Copy(sum, file)
		return err
	})
	return sum.Sum32(), err
}

func (f folder) removeOtherModels(kept *checkpoint) error {
	return f.removeIf(func(name string) bool {
		number, isModel := strings.CutPrefix(name, modelFolder+"-")
		_, err := strconv.ParseUint(number, 10, 64)
		return isModel && err == nil && name != kept.models()
	})
}

// saveNetwork waits until the files are on the disk, since the old ones are about to go.
func saveNetwork(ctx context.Context, network sdk.Perceiver, path string) error {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return err
	}
	if err := network.Save(ctx, path); err != nil {
		return err
	}
	return eachFile(path, os.O_WRONLY, (*os.File).Sync)
}

func eachFile(path string, mode int, do func(*os.File) error) error {
	return filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		file, err := os.OpenFile(name, mode, 0)
		if err != nil {
			return err
		}
		return errors.Join(do(file), file.Close())
	})
}
