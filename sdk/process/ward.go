package process

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// A Ward is a group of processes and some folders, which do not outlive the process that made it,
// however that ends.
type Ward struct {
	group   *group
	folders []string
	strays  string // a pattern
	cleared sync.Once
}

// NewWard makes the folders, private to the user, once the group is there to remove them.
func NewWard(folders ...string) (*Ward, error) {
	g, err := newGroup(folders)
	if err != nil {
		return nil, err
	}
	w := &Ward{group: g}
	for _, folder := range folders {
		if err := os.Mkdir(folder, 0o700); err != nil {
			w.Clear()
			return nil, fmt.Errorf("making a temporary folder, under TMPDIR: %w", err)
		}
		w.folders = append(w.folders, folder)
	}
	return w, nil
}

// Start starts a command in the group, which its children join too.
func (w *Ward) Start(cmd *exec.Cmd) error { return w.group.start(cmd) }

// adopt adds the files whose paths start with a prefix to what is removed.
func (w *Ward) adopt(prefix string) {
	w.strays = prefix + "*"
	w.group.adopt(prefix)
}

// Clear kills the processes and removes the folders. It may be called more than once.
func (w *Ward) Clear() {
	w.cleared.Do(func() {
		// The warden dies with the group, so the files go first, while it could still finish the job.
		w.group.freeze()
		w.removeFiles()
		w.group.kill()
		w.removeFiles() // that were being made, or held open
	})
}

func (w *Ward) removeFiles() {
	for _, folder := range w.folders {
		_ = os.RemoveAll(folder) // nobody could act on a failure
	}
	strays, _ := filepath.Glob(w.strays)
	for _, file := range strays {
		_ = os.Remove(file)
	}
}

// PrivateName is a path in root that nobody can guess.
func PrivateName(root string) string { return PrivatePrefix(root) + rand.Text()[:12] }

// PrivatePrefix starts every private name in root.
func PrivatePrefix(root string) string { return filepath.Join(root, "abl-") }

// TempRoot is the temporary folder. It is absolute, since a child may change its working folder.
func TempRoot() string {
	if root, err := filepath.Abs(tempDir()); err == nil {
		return root
	}
	return tempDir()
}
