// Command library uses the host from Go. It builds a task in memory, in which only the total of two
// noisy readings is known, and learns to read each one.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"strconv"

	"example.com/abl/host/run"
	"example.com/abl/host/supervisor"
	"example.com/abl/host/task"
	"example.com/abl/plugins/abduce"
	"example.com/abl/plugins/nn"
)

// bundle has the backends that this task needs. One of your own could stand beside them.
var bundle = supervisor.Bundle{"nn": supervisor.Entry(nn.New), "compiled": supervisor.Entry(abduce.New)}

func main() {
	bundle.ServeIfAsked()
	rows := flag.Int("rows", 500, "how many pairs of readings to make")
	flag.Parse()
	result, out, err := learn(context.Background(), readings(*rows), "")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("perception %.3f, reasoning %.3f; the run is in %s\n", *result.Test.Perception, *result.Test.Reasoning, out)
}

func learn(ctx context.Context, values *task.Values, out string) (*run.Result, string, error) {
	plugins, err := bundle.Supervisor()
	if err != nil {
		return nil, "", err
	}
	return run.Host{Plugins: plugins}.LearnValues(ctx, values, run.Request{Out: out, Seed: 1, Overrides: []string{"loop.effort=fast"}})
}

func readings(rows int) *task.Values {
	v := &task.Values{
		Rules:    "total(A+B) :- level(a,A), level(b,B).",
		Concepts: map[string][]string{"level": {"0", "1", "2"}},
		Targets:  []string{"total/1"},
		Slots:    []string{"a", "b"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	read := func(level int) (item int) {
		v.Features = append(v.Features, []float32{float32(level) + random.Float32()/2, random.Float32()})
		return len(v.Features) - 1
	}
	for i := range rows {
		a, b := random.IntN(3), random.IntN(3)
		row := task.Row{Items: []int{read(a), read(b)}, Target: strconv.Itoa(a + b)}
		if i < rows*4/5 {
			v.Train = append(v.Train, row)
			continue
		}
		v.Test = append(v.Test, row)
		v.Truth = append(v.Truth, task.Label{Item: row.Items[0], Classes: map[string]string{"level": strconv.Itoa(a)}})
	}
	return v
}
