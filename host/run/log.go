package run

import (
	"io"
	"os"

	"github.com/hashicorp/go-hclog"
)

// openLog sends every line of the host and the plugins to the run's log file, as well as to the caller's logger.
func (s *sitting) openLog() (io.Closer, error) {
	root, err := os.OpenRoot(string(s.folder)) // a stranger's log file may be a link to one of ours
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	log := hclog.NewInterceptLogger(&hclog.LoggerOptions{Output: file, Level: hclog.Debug})
	log.RegisterSink(forward{s.host.log()})
	s.log, s.host.Plugins.Log = log, log
	return file, nil
}

func (h *Host) log() hclog.Logger {
	if h.Plugins.Log == nil {
		return hclog.NewNullLogger()
	}
	return h.Plugins.Log
}

type forward struct{ to hclog.Logger }

func (f forward) Accept(name string, level hclog.Level, message string, args ...any) {
	f.to.ResetNamed(name).Log(level, message, args...)
}
