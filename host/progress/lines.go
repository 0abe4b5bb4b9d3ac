package progress

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/host/loop"
)

// pause is the least time between two lines about one step.
const pause = 5 * time.Second

type lines struct {
	io.Writer
	log hclog.Logger

	mutex  sync.Mutex
	logged map[string]time.Time // by step, since steps may take quick turns
	rules  []string
}

// NewLines returns a display that logs every note and change of rules, and each step now and then.
func NewLines(out io.Writer) Display {
	log := hclog.New(&hclog.LoggerOptions{Output: out, TimeFormat: time.TimeOnly})
	return &lines{Writer: out, log: log, logged: map[string]time.Time{}}
}

func (l *lines) Show(event loop.Event) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if event.Note != "" {
		l.log.Info(event.Note)
	} else if time.Since(l.logged[event.Step]) >= pause {
		l.logged[event.Step] = time.Now()
		l.log.Info(event.Step, fields(event)...)
	}
	if len(event.Rules) > 0 && !slices.Equal(event.Rules, l.rules) {
		l.rules = slices.Clone(event.Rules)
		l.log.Info("rules so far: " + strings.Join(event.Rules, " "))
	}
}

func (l *lines) Clear() {}

func fields(event loop.Event) []any {
	var pairs []any
	if event.Total > 0 {
		pairs = append(pairs, "done", fmt.Sprintf("%d/%d", event.Done, event.Total))
	}
	for _, figure := range event.Figures {
		pairs = append(pairs, strings.ReplaceAll(figure.Name, " ", "_"), Number(figure.Value))
	}
	return pairs
}
