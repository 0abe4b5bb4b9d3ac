package images

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/sdk/mistake"
)

const (
	oneImage = "\x00\x00\x08\x03\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x02" // of 2 x 1 pixels
	oneLabel = "\x00\x00\x08\x01\x00\x00\x00\x01"
)

func gzipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

// readChanged reads a folder that spells each name another way, with some files replaced.
func readChanged(t *testing.T, changes map[string]string) (*Set, error) {
	dir, files := t.TempDir(), map[string]string{
		"train-images-idx3-ubyte": oneImage + "ab", "train-labels-idx1-ubyte.gz": gzipped(oneLabel + "\x03"),
		"t10k-images.idx3-ubyte": oneImage + "cd", "t10k-labels.idx1-ubyte.gz": gzipped(oneLabel + "\x09"),
	}
	maps.Copy(files, changes)
	for name, contents := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Read(dir)
}

func TestRead(t *testing.T) {
	got, err := readChanged(t, nil)
	want := &Set{Height: 1, Width: 2, Pixels: []byte("abcd"), Labels: []byte{3, 9}, Training: 1}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	pixels, extents, err := decode(bytes.NewReader(got.IDX()), 3)
	if err != nil || string(pixels) != "abcd" || !slices.Equal(extents, []int{2, 1, 2}) {
		t.Errorf("wrote %q of %v: %v", pixels, extents, err)
	}
}

func TestReadRefusesDamagedFiles(t *testing.T) {
	const images, labels = "train-images-idx3-ubyte", "train-labels-idx1-ubyte.gz"
	for _, c := range []struct{ name, contents, want string }{
		{images, "<html>", "not an IDX file"},
		{images, oneImage + "a", "promises 2 values"},
		{images, oneImage + "abc", "promises 2 values"},
		{images, oneImage[:4] + strings.Repeat("\xff", 12), "more than 1 GiB"},
		{images, oneImage[:15] + "\x01a", "the test images are 2 x 1"},
		{labels, gzipped(oneLabel + "\x0a"), "the label 10"},
		{labels, gzipped(oneLabel[:7] + "\x02\x01\x01"), "1 images but 2 labels"},
		{labels, "not gzipped at all", "invalid header"},
	} {
		if _, err := readChanged(t, map[string]string{c.name: c.contents}); !mistake.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want a mistake with %q", err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(oneImage + "ab"))
	f.Fuzz(func(t *testing.T, file []byte) {
		pixels, extents, err := decode(bytes.NewReader(file), 3)
		if err != nil {
			return
		}
		set := Set{Labels: make([]byte, extents[0]), Height: extents[1], Width: extents[2], Pixels: pixels}
		if !bytes.Equal(set.IDX(), file) {
			t.Error("writing it again gives other bytes")
		}
	})
}

var greeting = []published{{"greeting", fmt.Sprintf("%x", sha256.Sum256([]byte("hello")))}}

func serve(t *testing.T, handler http.HandlerFunc) mirror {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return mirror{url: server.URL + "/sets", maxBytes: 1000, timeout: time.Minute}
}

func TestDownloadFetchesOnlyWhatTheCacheLacks(t *testing.T) {
	var requests atomic.Int32
	from := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.Path == "/sets/greeting.gz" {
			_, _ = w.Write([]byte(gzipped("hello")))
		}
	})
	path := filepath.Join(t.TempDir(), "cache", "greeting")
	expect := func(want int32) {
		t.Helper()
		err := from.fill(t.Context(), filepath.Dir(path), greeting)
		if cached, _ := os.ReadFile(path); err != nil || string(cached) != "hello" || requests.Load() != want {
			t.Fatalf("cached %q after %d requests, want %d: %v", cached, requests.Load(), want, err)
		}
	}
	expect(1)
	expect(1)
	if err := os.Truncate(path, 2); err != nil {
		t.Fatal(err)
	}
	expect(2)
}

func TestFailedDownloadKeepsNothing(t *testing.T) {
	sending := func(body string) mirror {
		return serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) })
	}
	stalling := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	stalling.timeout = 20 * time.Millisecond
	for want, from := range map[string]mirror{
		"checksum":       sending(gzipped("jello")),
		"larger than":    sending(gzipped(strings.Repeat("o", 5000))),
		"unexpected EOF": sending(gzipped("hello")[:20]),
		"404":            serve(t, http.NotFound),
		"Timeout":        stalling,
	} {
		dir := t.TempDir()
		err := from.fill(t.Context(), dir, greeting)
		if left, _ := os.ReadDir(dir); !strings.Contains(fmt.Sprint(err), want) || len(left) > 0 {
			t.Errorf("got %v, want %q; left %v", err, want, left)
		}
	}
}

func TestDrift(t *testing.T) {
	const centre = 3*7 + 3
	dot := func(drift Drift) []byte {
		set := Set{Height: 7, Width: 7, Pixels: make([]byte, 49)}
		set.Pixels[centre] = 255
		set.Apply(drift, 0)
		return set.Pixels
	}
	if got := bytes.IndexByte(dot(Shift), 255); got != centre+2*7+3 {
		t.Errorf("the dot moved to %d", got)
	}
	if got := dot(Blur)[centre-3 : centre+4]; !bytes.Equal(got, []byte{0, 6, 24, 36, 24, 6, 0}) {
		t.Errorf("the dot spread to %v", got)
	}
}

// Drawn digits must be readable, yet vary too much for the nearest training image to be always right.
func TestDrawnDigitsAreLearnableButVaried(t *testing.T) {
	set, err := Draw(t.Context(), []rune("0123456789"), 50, 20, 1)
	if err != nil {
		t.Fatal(err)
	}
	right := 0
	for test := set.Training; test < len(set.Labels); test++ {
		distances := make([]int, set.Training)
		for i := range distances {
			for j, pixel := range set.Image(i) {
				difference := int(pixel) - int(set.Image(test)[j])
				distances[i] += difference * difference
			}
		}
		if set.Labels[slices.Index(distances, slices.Min(distances))] == set.Labels[test] {
			right++
		}
	}
	if right < 100 || right > 190 {
		t.Errorf("the nearest image is right for %d of 200", right)
	}
}
