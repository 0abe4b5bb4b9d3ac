package compare

import (
	"encoding/json"
	"math"
	"os"
	"sync"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"

	"example.com/abl/host/compare/results"
)

// Samples start close together, so that a short run has some, and then spread out to cost next to nothing.
const (
	shortestPause = 20 * time.Millisecond
	longestPause  = 250 * time.Millisecond
	pauseShare    = 4 // a pause is one part in this many of the time so far
	keepInterval  = 2 * time.Second
)

// wholeRun stands among the steps for all of them, and for the time between them.
const wholeRun = ""

// A meter samples the memory of this process and its descendants, and keeps the peak of each step.
// Plugins and solvers have process groups of their own, so it goes by parentage.
type meter struct {
	file        string // that has the peaks, should the process die
	began, kept time.Time
	family      map[int32]bool // has every process of the last sample
	peaks       map[string]float64
	latest      int64
	unkept      bool

	mutex  sync.Mutex
	step   string
	recent map[string]bool // the steps that have run since the last sample
}

// newMeter must be called before the process has children.
func newMeter(file string) *meter {
	m := &meter{file: file, began: time.Now(), family: map[int32]bool{}, peaks: map[string]float64{}, recent: map[string]bool{}}
	pids, _ := psutil.Pids()
	for _, pid := range pids {
		m.family[pid] = int(pid) == os.Getpid()
	}
	if text, err := os.ReadFile(file); err == nil {
		_ = json.Unmarshal(text, &m.peaks) // without them, the earlier steps count as not measured
	}
	return m
}

func (m *meter) enter(step string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.step, m.recent[step] = step, true
}

func (m *meter) present() string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.step
}

func (m *meter) takeRecent() (steps map[string]bool, present string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	steps = m.recent
	m.recent, steps[wholeRun] = map[string]bool{m.step: true}, true
	return steps, m.step
}

func (m *meter) pause() time.Duration {
	return min(max(time.Since(m.began)/pauseShare, shortestPause), longestPause)
}

// sample returns the bytes held now. A step that has ended since the last sample is charged the
// greater of the two, as the plugins may be gone by now.
func (m *meter) sample() int64 {
	before := m.latest
	m.latest = m.held()
	recent, present := m.takeRecent()
	for step := range recent {
		size := megabytes(max(before, m.latest))
		if step == present {
			size = megabytes(m.latest)
		}
		if size > m.peaks[step] {
			m.peaks[step], m.unkept = size, true
		}
	}
	if m.unkept && time.Since(m.kept) > keepInterval {
		text, _ := json.Marshal(m.peaks)
		m.kept, m.unkept = time.Now(), os.WriteFile(m.file, text, 0o666) != nil
	}
	return m.latest
}

// held asks a process for its parent only once, as a machine may have thousands.
func (m *meter) held() (bytes int64) {
	pids, _ := psutil.Pids()
	alive := make(map[int32]bool, len(pids))
	for _, pid := range pids {
		if alive[pid] = m.isOurs(pid); !alive[pid] {
			continue
		}
		if info, err := (&psutil.Process{Pid: pid}).MemoryInfo(); err == nil {
			bytes += int64(info.RSS)
		}
	}
	m.family = alive
	return bytes
}

func (m *meter) isOurs(pid int32) bool {
	if _, met := m.family[pid]; !met {
		m.family[pid] = false // in case reused ids have made a loop
		parent, err := (&psutil.Process{Pid: pid}).Ppid()
		m.family[pid] = err == nil && m.isOurs(parent)
	}
	return m.family[pid]
}

// report adds the peaks to an outcome.
func (m *meter) report(o *results.Outcome) {
	m.sample()
	o.PeakMB = m.peaks[wholeRun]
	for step, cost := range o.Steps {
		o.Steps[step] = results.Cost{Seconds: cost.Seconds, PeakMB: m.peaks[step]}
	}
	_ = os.Remove(m.file)
}

func megabytes(bytes int64) float64 { return math.Round(float64(bytes)/(1<<20)*10) / 10 }
