package slurm

import (
	"strings"
	"testing"
)

func FuzzTasks(f *testing.F) {
	f.Add("12|3|RUNNING|None|/a|b/job.sh\n12|N/A|CANCELLED|None|job.sh\n")
	f.Fuzz(func(t *testing.T, output string) {
		if tasks, err := parseTasks(output); err == nil && 4*len(tasks) > strings.Count(output, "|") {
			t.Errorf("read %+v", tasks)
		}
	})
}
