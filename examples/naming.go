package examples

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
)

// demoGraph is the file, among an example's templates, that graph=demo stands for.
const demoGraph = "demo-graph.ttl"

// parseGraph returns the path that task.yaml is to give, or "" for none.
func parseGraph(r *recipe, text string) (string, error) {
	switch text {
	case "none":
		return "", nil
	case "demo":
		if _, err := fs.Stat(templates, path.Join("templates", r.name, demoGraph)); err != nil {
			return "", errors.New("this example has no graph of its own: give a file, or none")
		}
		return demoGraph, nil
	}
	if _, err := os.Stat(text); err != nil {
		return "", err
	}
	return filepath.Abs(text)
}

// A naming is what the template of task.yaml is told about graphs and glosses.
type naming struct {
	Glosses, Graph, Start string
	IsDemo                bool
}

// naming also returns the graph, if the task is to have a copy.
func (d *draft) naming(folder string) (naming, []text) {
	glosses, _ := templates.ReadFile(folder + "/glosses.yaml") // not every example has any
	n := naming{Glosses: string(glosses), Start: d.recipe.graphStart, IsDemo: d.graph == demoGraph}
	if d.graph != "" {
		n.Graph = strconv.Quote(filepath.ToSlash(d.graph))
	}
	if n.IsDemo {
		return n, []text{{demoGraph, folder + "/" + demoGraph, nil}}
	}
	return n, nil
}
