// Package progress shows how a run stands: as a live display on a terminal, and as log lines elsewhere.
package progress

import (
	"io"
	"os"
	"strconv"

	"golang.org/x/term"

	"example.com/abl/host/loop"
)

// A Display shows events. It is safe for concurrent use.
type Display interface {
	// Write prints lasting lines without disturbing the display.
	io.Writer
	// Show is quick, however often it is called.
	Show(event loop.Event)
	// Clear gives the terminal back, until the next event.
	Clear()
}

// New returns the display that suits a file, which is usually standard error.
func New(out *os.File) Display {
	if term.IsTerminal(int(out.Fd())) && os.Getenv("TERM") != "dumb" {
		return &live{out: out}
	}
	return NewLines(out)
}

// Number keeps four digits of a measurement, and all of a count.
func Number(value float64) string {
	if value >= 1000 || value <= -1000 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}
