package run

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/abl/host/loop"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTwoRunsCannotShareAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	first, err := claimDefault("task", false)
	must(t, err)
	for _, resume := range []bool{false, true} {
		if _, err := claimFolder(first.folder, resume); !mistake.Is(err) || !strings.Contains(err.Error(), "in use") {
			t.Errorf("claiming it again gave %v", err)
		}
	}
	second, err := claimDefault("task", false)
	must(t, err)
	if second.folder == first.folder {
		t.Errorf("both runs got %s", first.folder)
	}
	must(t, errors.Join(second.release(), first.release()))
	if folder("runs").has("") {
		t.Error("runs that never began left a folder")
	}
}

// diary is a network whose model is a text.
type diary struct {
	sdk.Perceiver
	text string
	full bool // the disk
}

func (d *diary) Save(_ context.Context, folder string) error {
	if d.full {
		return errors.New("no space left")
	}
	return os.WriteFile(filepath.Join(folder, "text"), []byte(d.text), 0o600)
}

func (d *diary) Load(_ context.Context, folder string) error {
	text, err := os.ReadFile(filepath.Join(folder, "text"))
	d.text = string(text)
	return err
}

func TestACheckpointIsReplacedWholeOrNotAtAll(t *testing.T) {
	f := folder(t.TempDir())
	write := func(number int, networks ...sdk.Perceiver) error {
		state := &loop.State{Stage: loop.Pretrained, Seconds: map[string]float64{}}
		state.Knowledge.Sources = make([]sdk.Source, 1)
		return f.writeCheckpoint(t.Context(), &checkpoint{Format: Format, Number: number, State: state}, networks)
	}
	expect := func(number int, text string) {
		t.Helper()
		last, err := f.readCheckpoint()
		must(t, err)
		a, b := &diary{}, &diary{}
		must(t, f.loadModels(t.Context(), last, []sdk.Perceiver{a, b}))
		if last.Number != number || a.text != text || b.text != text {
			t.Errorf("checkpoint %d holds %q and %q, want %d and %q", last.Number, a.text, b.text, number, text)
		}
	}
	must(t, write(1, &diary{text: "old"}, &diary{text: "old"}))
	if write(2, &diary{text: "half"}, &diary{full: true}) == nil {
		t.Fatal("a full disk went unnoticed")
	}
	expect(1, "old")
	must(t, write(2, &diary{text: "new"}, &diary{text: "new"}))
	expect(2, "new")
	if f.has("model-1") {
		t.Error("the old models are still there")
	}
}

func TestALogThatIsALinkIsNotFollowed(t *testing.T) {
	f, outside := folder(t.TempDir()), filepath.Join(t.TempDir(), "mine")
	if err := os.Symlink(outside, f.path(logFile)); err != nil {
		t.Skip(err)
	}
	if _, err := (&sitting{host: &Host{}, folder: f}).openLog(); err == nil {
		t.Error("the log was opened outside the run folder")
	}
}
