package compare

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/abl/host/compare/results"
	"example.com/abl/sdk/process"
)

const ballast = 64 << 20

// TestMain lets the test binary be a process that holds memory until its input ends.
func TestMain(m *testing.M) {
	if os.Getenv("BALLAST") == "" {
		os.Exit(m.Run())
	}
	held := make([]byte, ballast)
	for i := 0; i < len(held); i += 1024 {
		held[i] = 1
	}
	_ = os.Stdout.Close()
	_, _ = io.ReadAll(os.Stdin)
	runtime.KeepAlive(held)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startBallast starts a process in a group of its own, as a plugin is.
func startBallast(t testing.TB) {
	ward, err := process.NewWard()
	must(t, err)
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "BALLAST=1")
	_, err = cmd.StdinPipe()
	must(t, err)
	ready, err := cmd.StdoutPipe()
	must(t, err)
	must(t, ward.Start(cmd))
	t.Cleanup(func() { ward.Clear(); _ = cmd.Wait() })
	_, _ = io.ReadAll(ready)
}

func TestMeterChargesAChildToItsStep(t *testing.T) {
	m := newMeter(filepath.Join(t.TempDir(), "peaks"))
	m.enter("small")
	m.sample()
	m.enter("large")
	m.sample()
	startBallast(t)
	o := results.Outcome{Steps: map[string]results.Cost{"small": {}, "large": {}, "shared": {}}}
	m.report(&o)
	if gain := o.Steps["large"].PeakMB - o.Steps["small"].PeakMB; gain < 0.9*megabytes(ballast) || o.PeakMB != o.Steps["large"].PeakMB || o.Steps["shared"].PeakMB != 0 {
		t.Errorf("got %+v", o)
	}
}

func BenchmarkSample(b *testing.B) {
	m := newMeter(filepath.Join(b.TempDir(), "peaks"))
	for range 5 { // with their wardens, as many processes as a run has
		startBallast(b)
	}
	for b.Loop() {
		m.sample()
	}
}

func TestInputFollowsLinksAndSkipsTheOutput(t *testing.T) {
	root, elsewhere := t.TempDir(), filepath.Join(t.TempDir(), "item")
	out := filepath.Join(root, "out")
	must(t, os.WriteFile(elsewhere, []byte("a"), 0o600))
	if os.Symlink(elsewhere, filepath.Join(root, "item")) != nil {
		t.Skip("no symbolic links")
	}
	must(t, os.Symlink(root, filepath.Join(root, "loop")))
	before := readInput(root, out)
	must(t, os.Mkdir(out, 0o700))
	must(t, os.WriteFile(filepath.Join(out, "result"), nil, 0o600))
	if readInput(root, out) != before {
		t.Error("the output counts as input")
	}
	must(t, os.WriteFile(elsewhere, []byte("b"), 0o600))
	if readInput(root, out).Digest == before.Digest {
		t.Error("a change behind a link goes unseen")
	}
}

func TestObtainFillsOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shelf", "key")
	if _, err := obtain(t.Context(), path, func(string) error { return io.EOF }); err == nil || exists(path) {
		t.Fatal("a failure was kept")
	}
	var fills atomic.Int32
	var askers sync.WaitGroup
	for range 4 {
		askers.Go(func() {
			folder, err := obtain(t.Context(), path, func(draft string) error {
				fills.Add(1)
				return os.WriteFile(filepath.Join(draft, "file"), nil, 0o600)
			})
			if err != nil || !exists(filepath.Join(folder, "file")) {
				t.Errorf("got %s, %v", folder, err)
			}
		})
	}
	if askers.Wait(); fills.Load() != 1 {
		t.Errorf("filled %d times", fills.Load())
	}
}
