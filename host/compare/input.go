package compare

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// An input is a file or a folder, in two digests: of the content, and of the sizes and times.
// What cannot be read counts as such, and is left for the run to report.
type input struct {
	Digest string `json:"digest"`
	Stamp  string `json:"stamp"` // spares reading it again, to see that it has not changed
}

func digestOf(facts ...any) string {
	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode(facts) // they are plain values
	return hex.EncodeToString(digest.Sum(nil))
}

func readInput(root, skipped string) input {
	stamp, digest := stampOf(root, skipped), sha256.New()
	eachFile(root, skipped, func(name string, _ fs.FileInfo) {
		var size int64
		file, err := os.Open(filepath.Join(root, name))
		if err == nil {
			size, err = io.Copy(digest, file)
			_ = file.Close()
		}
		fmt.Fprintf(digest, "%q %d %t\n", name, size, err == nil)
	})
	return input{hex.EncodeToString(digest.Sum(nil)), stamp}
}

func stampOf(root, skipped string) string {
	stamp := sha256.New()
	eachFile(root, skipped, func(name string, info fs.FileInfo) {
		fmt.Fprintf(stamp, "%q %d %d\n", name, info.Size(), info.ModTime().UnixNano())
	})
	return hex.EncodeToString(stamp.Sum(nil))
}

// eachFile visits the regular files at or under a path, in order of their relative names.
// Unlike filepath.WalkDir it follows links, as the readers of a task do.
func eachFile(root, skipped string, visit func(name string, info fs.FileInfo)) {
	var walk func(name string, above []fs.FileInfo)
	walk = func(name string, above []fs.FileInfo) {
		whole := filepath.Join(root, name)
		switch info, err := os.Stat(whole); {
		case err != nil, whole == skipped && name != "":
		case info.Mode().IsRegular():
			visit(name, info)
		case info.IsDir() && !slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
			entries, _ := os.ReadDir(whole)
			for _, entry := range entries {
				walk(path.Join(name, entry.Name()), append(above, info))
			}
		}
	}
	walk("", nil)
}
