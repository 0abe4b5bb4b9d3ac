package index

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/edsrzf/mmap-go"
	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"example.com/abl/plugins/kg/internal/source"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

const sampleBytes = 1 << 20 // hashed at each end of a file, for the changes that keep its size and date

// Open returns the graph in a file, folder or tar archive. It builds the index unless the cache has an intact and current one.
func Open(ctx context.Context, path, language string) (*Graph, error) {
	language, err := source.Language(language)
	if err != nil {
		return nil, err
	}
	state, err := fingerprintOf(path, language)
	if err != nil {
		return nil, err
	}
	file, unsaved := cacheFile(path, language)
	if unsaved == nil {
		if g := load(file, state); g != nil {
			return g, nil
		}
		// The lock only saves a second process the work: the file is replaced atomically in any case.
		lock := flock.New(file + ".lock")
		defer lock.Close()
		if locked, _ := lock.TryLockContext(ctx, 50*time.Millisecond); locked {
			removeUnfinished(file)
		}
		if g := load(file, state); g != nil {
			return g, nil
		}
		unsaved = refuseNewer(file)
	}
	built, err := build(ctx, path, language)
	if err != nil {
		return nil, err
	}
	if unsaved == nil {
		unsaved = save(file, built.encode(state))
	}
	if unsaved != nil {
		unsaved = fmt.Errorf("the graph's index is not kept, and will be built again (%w); set %s to another folder", unsaved, sdk.CacheVariable)
	}
	return &Graph{Built: true, Unsaved: unsaved, tables: built}, nil
}

// cacheFile returns the one place for the index of a path and language, so that a new index replaces the old.
func cacheFile(path, language string) (string, error) {
	folder, err := sdk.CacheFolder("graphs")
	if err != nil {
		return "", err
	}
	path, err = filepath.Abs(path)
	hash := sha256.Sum256([]byte(path))
	return filepath.Join(folder, fmt.Sprintf("%x-%s.index", hash[:12], language)), cmp.Or(err, os.MkdirAll(folder, 0o755))
}

func fingerprintOf(path, language string) (fingerprint, error) {
	files, err := source.Files(path)
	if err != nil {
		return fingerprint{}, err
	}
	hash := sha256.New()
	_, _ = io.WriteString(hash, language)
	for _, file := range files {
		name, _ := filepath.Rel(path, file) // cannot fail for a file under path
		if err := describe(hash, name, file); err != nil {
			return fingerprint{}, mistake.Errorf("cannot read the graph: %w", err)
		}
	}
	return fingerprint(hash.Sum(nil)), nil
}

func describe(w io.Writer, name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%q %d %d\n", name, info.Size(), info.ModTime().UnixNano())
	tail := max(sampleBytes, info.Size()-sampleBytes)
	_, err = io.Copy(w, io.MultiReader(io.NewSectionReader(file, 0, sampleBytes), io.NewSectionReader(file, tail, sampleBytes)))
	return err
}

// load returns nil for an index that is missing, stale or damaged.
func load(path string, state fingerprint) *Graph {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	g := new(Graph)
	if g.mapped, err = mmap.Map(file, mmap.RDONLY, 0); err != nil {
		return nil
	}
	if !g.decode(g.mapped, state) {
		_ = g.Close()
		return nil
	}
	return g
}

// refuseNewer keeps the index of a later abl from being replaced. Magics sort by their version.
func refuseNewer(path string) error {
	found := make([]byte, len(magic))
	if file, err := os.Open(path); err == nil {
		_, _ = io.ReadFull(file, found) // a short file is no index
		_ = file.Close()
	}
	if anyMagic.Match(found) && string(found) > magic {
		return fmt.Errorf("%s has the format %q, which is newer than this abl's", path, bytes.TrimSpace(found))
	}
	return nil
}

var anyMagic = regexp.MustCompile(`^abl graph v\d+\n$`)

// removeUnfinished removes what atomicwriter has left of an index whose process was killed.
func removeUnfinished(path string) {
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".tmp-"+name) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// save keeps the index to its owner, since the source may be private.
func save(path string, parts [][]byte) error {
	file, err := atomicwriter.New(path, 0o600)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if _, err = file.Write(part); err != nil {
			break
		}
	}
	return errors.Join(err, file.Close())
}
