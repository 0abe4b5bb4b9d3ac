package supervisor

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
)

// A ward is a group of processes and some folders, which must not outlive the host.
type ward struct {
	*group
	folders []string
}

// newWard makes the folders once the group is there to remove them.
func newWard(folders ...string) (*ward, error) {
	g, err := newGroup(folders)
	if err != nil {
		return nil, err
	}
	w := &ward{group: g}
	for _, folder := range folders {
		if err := os.Mkdir(folder, 0o700); err != nil {
			w.clear()
			return nil, err
		}
		w.folders = append(w.folders, folder)
	}
	return w, nil
}

func (w *ward) clear() {
	w.kill()
	for _, folder := range w.folders {
		_ = os.RemoveAll(folder) // nobody could act on a failure
	}
}

func privateName(root string) string { return filepath.Join(root, "abl-"+rand.Text()[:12]) }

// tempRoot is absolute, since a plugin may change its working folder.
func tempRoot() string {
	if root, err := filepath.Abs(os.TempDir()); err == nil {
		return root
	}
	return os.TempDir()
}

// socketRoot leaves room in a socket's path, of 103 bytes at most on macOS, for the 55 that we
// and go-plugin add. On Windows go-plugin uses a port instead.
func socketRoot() string {
	if root := tempRoot(); len(root) <= 103-55 || runtime.GOOS == "windows" {
		return root
	}
	return "/tmp"
}
