package progress

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"example.com/abl/host/loop"
)

const (
	barWidth   = 40
	detailRows = 10 // under the bar: the figures, then the rules
)

// live redraws the latest event on a clock, so that showing one only stores it.
type live struct {
	out    io.Writer
	latest atomic.Pointer[loop.Event]

	mutex   sync.Mutex
	started time.Time
	screen  *mpb.Progress // nil while nothing is drawn
	bar     *mpb.Bar
}

func (l *live) Show(event loop.Event) {
	if event.Note != "" {
		fmt.Fprintln(l, event.Note)
		return
	}
	event.Figures, event.Rules = slices.Clone(event.Figures), slices.Clone(event.Rules)
	l.latest.Store(&event)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.screen == nil {
		l.open()
	}
}

func (l *live) Write(text []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.screen == nil {
		return l.out.Write(text)
	}
	return l.screen.Write(text)
}

func (l *live) Clear() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.screen != nil {
		l.bar.Abort(true)
		l.screen.Wait()
		l.screen = nil
	}
}

func (l *live) open() {
	if l.started.IsZero() {
		l.started = time.Now()
	}
	rows := make([]mpb.BarFiller, detailRows)
	for i := range rows {
		rows[i] = l.row(i)
	}
	step := func(decor.Statistics) string { return l.latest.Load().Step }
	l.screen = mpb.New(mpb.WithOutput(l.out), mpb.WithAutoRefresh())
	l.bar = l.screen.New(0, mpb.NopStyle(),
		mpb.BarWidth(barWidth),
		mpb.BarFillerMiddleware(func(mpb.BarFiller) mpb.BarFiller { return l.gauge() }),
		mpb.PrependDecorators(decor.Any(step, decor.WC{W: len("pretrain"), C: decor.DindentRight})),
		mpb.AppendDecorators(decor.NewElapsed(decor.ET_STYLE_MMSS, l.started)),
		mpb.BarBtmExtender(rows...))
}

// gauge is a bar for a step of known length, and a spinner for the others.
func (l *live) gauge() mpb.BarFiller {
	bar, spinner := mpb.BarStyle().Build(), mpb.SpinnerStyle().PositionLeft().Build()
	return mpb.BarFillerFunc(func(w io.Writer, stat decor.Statistics) error {
		event := l.latest.Load()
		if event.Total == 0 {
			return spinner.Fill(w, stat)
		}
		stat.Current, stat.Total = int64(event.Done), int64(event.Total)
		return bar.Fill(w, stat)
	})
}

// row draws one line of details. A line that wrapped would not be erased, so it is cut.
func (l *live) row(i int) mpb.BarFiller {
	return mpb.BarFillerFunc(func(w io.Writer, stat decor.Statistics) error {
		rows := details(l.latest.Load())
		if i >= len(rows) {
			return nil
		}
		_, err := fmt.Fprintln(w, runewidth.Truncate("  "+rows[i], stat.AvailableWidth, "…"))
		return err
	})
}

func details(event *loop.Event) []string {
	var figures, rows []string
	for _, figure := range event.Figures {
		figures = append(figures, figure.Name+" "+Number(figure.Value))
	}
	if len(figures) > 0 {
		rows = append(rows, strings.Join(figures, ", "))
	}
	rows = append(rows, event.Rules...)
	if len(rows) > detailRows {
		rows = append(rows[:detailRows-1], fmt.Sprintf("and %d more rules", len(rows)-detailRows+1))
	}
	return rows
}
