// Package links keeps what is written into a folder from a stranger inside that folder.
package links

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/abl/sdk/mistake"
)

// RefuseOutward is a mistake if a symbolic link anywhere in a folder leads out of it. Plugins write
// there by path, so an os.Root of our own would not hold them.
func RefuseOutward(folder string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil //nolint:nilerr // whoever uses the folder says what is wrong with it
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.Type()&fs.ModeSymlink == 0 {
			return nil
		}
		if _, err := root.Stat(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return mistake.Errorf("%s is a link that leads out of %s, where abl would write; put a copy in its place", filepath.Join(folder, name), folder)
		}
		return nil
	})
}
