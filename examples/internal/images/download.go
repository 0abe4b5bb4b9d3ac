package images

import (
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/moby/sys/atomicwriter"

	"example.com/abl/sdk"
)

// MirrorVariable is the environment variable that names another place to download MNIST from.
const MirrorVariable = "ABL_MNIST_MIRROR"

// defaultMirror is kept by the Common Visual Data Foundation.
const defaultMirror = "https://storage.googleapis.com/cvdf-datasets/mnist/"

// A mirror serves gzipped files.
type mirror struct {
	url      string
	maxBytes int64         // of one file, gzipped or not
	timeout  time.Duration // for one file
}

// A published file is known by its contents after decompression, as mirrors compress differently.
type published struct{ name, sha256 string }

var mnistFiles = []published{
	{"train-images-idx3-ubyte", "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db"},
	{"train-labels-idx1-ubyte", "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5"},
	{"t10k-images-idx3-ubyte", "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7"},
	{"t10k-labels-idx1-ubyte", "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2"},
}

// DownloadMNIST fetches what the user's cache lacks of MNIST, and returns the folder that holds it.
func DownloadMNIST(ctx context.Context) (string, error) {
	dir, err := sdk.CacheFolder("mnist")
	if err != nil {
		return "", fmt.Errorf("no place to keep MNIST: %w", err)
	}
	from := mirror{url: cmp.Or(os.Getenv(MirrorVariable), defaultMirror), maxBytes: 64 << 20, timeout: 5 * time.Minute}
	return dir, from.fill(ctx, dir, mnistFiles)
}

// fill downloads the files that are missing from dir, or damaged there.
func (m mirror) fill(ctx context.Context, dir string, files []published) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(dir, file.name)
		if cached, err := os.ReadFile(path); err == nil && file.matches(cached) {
			continue
		}
		contents, err := m.fetch(ctx, file)
		if err != nil {
			return fmt.Errorf("downloading %s.gz: %w; set %s to another mirror, or give --data a folder",
				file.name, err, MirrorVariable)
		}
		if err := atomicwriter.WriteFile(path, contents, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (p published) matches(contents []byte) bool {
	return fmt.Sprintf("%x", sha256.Sum256(contents)) == p.sha256
}

func (m mirror) fetch(ctx context.Context, file published) ([]byte, error) {
	address, err := url.JoinPath(m.url, file.name+".gz")
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: m.timeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the mirror answered %q", response.Status)
	}
	return m.unpack(response.Body, file)
}

func (m mirror) unpack(body io.Reader, file published) ([]byte, error) {
	unzipped, err := gzip.NewReader(io.LimitReader(body, m.maxBytes))
	if err != nil {
		return nil, err
	}
	contents, err := io.ReadAll(io.LimitReader(unzipped, m.maxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case int64(len(contents)) > m.maxBytes:
		return nil, fmt.Errorf("it is larger than %d bytes", m.maxBytes)
	case !file.matches(contents):
		return nil, errors.New("its checksum is wrong")
	}
	return contents, nil
}
