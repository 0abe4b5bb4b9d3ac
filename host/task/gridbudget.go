package task

import (
	"time"

	"github.com/docker/go-units"
)

// leastMemory tells a size whose unit was left out.
const leastMemory = 1 << 20

// A Budget bounds one run. Zero is no bound.
type Budget struct {
	Time   time.Duration `json:"time_ns"`
	Memory int64         `json:"memory"` // bytes
}

// SlurmSettings is a grid's section "slurm": what to ask for each run.
type SlurmSettings struct {
	// Limits has the time and memory that are written as in a budget. In Slurm's own notation, they are among the Options.
	Limits  Budget
	CPUs    int      // 0 if not given
	Options []string // of sbatch
}

// ParseSize reads an amount of memory, in which a GB is 1,024 MB.
func ParseSize(text string) (bytes int64, ok bool) {
	bytes, err := units.RAMInBytes(text)
	return bytes, err == nil && bytes >= leastMemory
}

// SizeAdvice says what ParseSize takes.
const SizeAdvice = "a size of at least 1MB, with its unit, such as 500MB or 4GB"

func (r *gridReader) readBudget(n *node) {
	r.allow(n, budgetKeys.names()...)
	r.grid.Budget.Time = r.duration(n.get("time"), 0)
	if memory := n.get("memory"); memory != nil {
		var ok bool
		if r.grid.Budget.Memory, ok = ParseSize(memory.text); !ok {
			r.Addf(memory.position, "memory must be %s", SizeAdvice)
		}
	}
}

func (r *gridReader) readSlurm(n *node) {
	r.allow(n, slurmKeys.names()...)
	s := &r.grid.Slurm
	for _, key := range sbatchKeys.names() {
		if value := n.get(key); value != nil {
			s.set(key, r.text(value))
		}
	}
	s.CPUs = r.integer(n.get("cpus"), 1, mostCPUs, 0)
	if raw := n.get("sbatch"); raw != nil && !r.spec.Trusted {
		r.Addf(raw.position, "slurm.sbatch can run a program; %s", trustAdvice)
	}
	s.Options = append(s.Options, r.words(n.get("sbatch"))...)
}

func (s *SlurmSettings) set(key, text string) {
	span, _ := time.ParseDuration(text)
	switch size, isSize := ParseSize(text); {
	case key == "time" && span > 0:
		s.Limits.Time = span
	case key == "memory" && isSize:
		s.Limits.Memory = size
	case key == "memory":
		s.Options = append(s.Options, "--mem="+text)
	default:
		s.Options = append(s.Options, "--"+key+"="+text)
	}
}
