package loop

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"example.com/abl/host/task"
)

// A Shelf returns the folder that belongs to a key. If there is none yet, it has fill make one.
type Shelf func(ctx context.Context, key string, fill func(folder string) error) (folder string, err error)

// pretrainingFile lies beside shared networks, with what pretraining added to the state.
const pretrainingFile = "pretraining.json"

// pretrainOnce takes the networks from the shelf if another run has pretrained just as this one would.
// Every run is charged the time that it took.
func (l *learner) pretrainOnce(ctx context.Context) error {
	if l.Shelf == nil || l.Start != NoNetworks || !slices.ContainsFunc(l.Problem.Kinds, func(k task.Kind) bool { return len(k.Labelled) > 0 }) {
		return l.pretrain(ctx)
	}
	key, err := l.pretrainingKey()
	if err != nil {
		return err
	}
	trained := false
	folder, err := l.Shelf(ctx, key, func(folder string) error {
		trained = true
		return l.pretrainInto(ctx, folder)
	})
	if err != nil || trained {
		return err
	}
	l.Log.Debug("the pretrained networks are shared", "from", folder)
	return l.takePretrained(ctx, folder)
}

// A pretraining is the part of the state that pretrain changes.
type pretraining struct {
	History []Round `json:"history"`
	Seconds float64 `json:"seconds"`
}

func (l *learner) pretrainInto(ctx context.Context, folder string) error {
	if err := l.pretrain(ctx); err != nil {
		return err
	}
	text, err := json.Marshal(pretraining{l.state.History, l.state.Seconds["pretrain"]})
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, pretrainingFile), text, 0o666); err != nil {
		return err
	}
	return l.saveNetworks(ctx, folder)
}

func (l *learner) takePretrained(ctx context.Context, folder string) error {
	var done pretraining
	text, err := os.ReadFile(filepath.Join(folder, pretrainingFile))
	if err == nil {
		err = json.Unmarshal(text, &done)
	}
	if err != nil {
		return err
	}
	l.state.History, l.state.Seconds["pretrain"] = done.History, done.Seconds
	return l.restore(ctx, &snapshot{l.state.Theory, folder})
}

// pretrainingKey is a digest of all that pretrain reads of the job.
func (l *learner) pretrainingKey() (string, error) {
	digest := sha256.New()
	for k, kind := range l.Problem.Kinds {
		taught, _ := l.withholdSpies(k)
		request := l.createRequest(k, l.Seed)
		request.Items.Path = "" // its content stands for it
		facts := []any{request, l.Problem.Loop.Effort, l.style.kinds[k], taught}
		if err := json.NewEncoder(digest).Encode(facts); err != nil {
			return "", err
		}
		items, err := os.Open(kind.Items.Path)
		if err != nil {
			return "", err
		}
		_, err = io.Copy(digest, items)
		if _ = items.Close(); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}
