package examples

import (
	"bytes"
	"embed"
	"encoding/csv"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
)

//go:embed templates
var templates embed.FS

// files renders the task. task.yaml is last, so that a folder that has it is complete.
func (d *draft) files() ([]file, error) {
	files := []file{
		{"images.idx", d.images.IDX()},
		{"train.csv", d.exampleTable(d.train)},
		{"test.csv", d.exampleTable(d.test)},
		{"truth.csv", d.labelTable(imagesOf(d.test))},
	}
	if len(d.labelledImages) > 0 {
		files = append(files, file{"labelled.csv", d.labelTable(d.labelledImages)})
	}
	return withTexts(files, d.texts())
}

func withTexts(files []file, texts []text) ([]file, error) {
	for _, text := range texts {
		contents, err := text.render()
		if err != nil {
			return nil, err
		}
		files = append(files, file{text.name, contents})
	}
	return files, nil
}

// A text is a file that comes from a template.
type text struct {
	name, template string
	data           any
}

func (t text) render() ([]byte, error) {
	parsed, err := template.ParseFS(templates, t.template)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, t.data)
	return out.Bytes(), err
}

// texts has the rules twice: as far as they are known, and in full as the reference.
func (d *draft) texts() []text {
	folder := path.Join("templates", d.recipe.name)
	var known []string
	for _, class := range d.knownClasses() {
		known = append(known, d.recipe.classes[class])
	}
	texts := []text{
		{"rules.lp", folder + "/rules.lp.tmpl", program{Classes: known, Variant: d.recipe.variant}},
		{"answer.lp", folder + "/rules.lp.tmpl", program{Classes: d.recipe.classes, Answer: true, Variant: d.recipe.variant}},
	}
	_, err := fs.Stat(templates, folder+"/bias.las")
	hasBias := err == nil && !d.recipe.withoutBias
	if hasBias {
		texts = append(texts, text{"bias.las", folder + "/bias.las", nil})
	}
	naming, graph := d.naming(folder)
	return append(append(texts, graph...), text{"task.yaml", "templates/task.yaml.tmpl", map[string]any{
		"Origin": d.origin, "Training": d.images.Training,
		"Concept": d.recipe.concept, "Classes": terms(known), "CanHaveNew": d.recipe.canHaveNew(),
		"Targets": d.recipe.targets, "Exclusive": d.recipe.exclusive,
		"HasBias": hasBias, "Naming": naming, "HasLabelled": len(d.labelledImages) > 0,
	}})
}

// A program is what a template of rules is told.
type program struct {
	Classes []string // those that the rules may mention
	Answer  bool     // the true program is wanted
	Variant any      // what the example's own settings chose
}

// Knows reports whether the rules may mention a class.
func (p program) Knows(class string) bool { return slices.Contains(p.Classes, class) }

// A neighbours is two known classes with no known one between them.
type neighbours struct {
	Low, High string
	Adjacent  bool // nor any other
}

// Neighbours lists them in order, for classes that are digits.
func (p program) Neighbours() []neighbours {
	var list []neighbours
	for i, high := range p.Classes[1:] {
		low := p.Classes[i]
		list = append(list, neighbours{low, high, low[0]+1 == high[0]})
	}
	return list
}

var plainWord = regexp.MustCompile(`^[a-z0-9_.,%]+$`)

func quoteIfNeeded(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return strconv.Quote(word)
}

func terms(classes []string) string {
	var list []string
	for _, class := range classes {
		list = append(list, quoteIfNeeded(class))
	}
	return strings.Join(list, ", ")
}

func (d *draft) labelTable(images []int) []byte {
	rows := [][]string{{"item", d.recipe.concept}}
	for _, image := range images {
		rows = append(rows, []string{strconv.Itoa(image), d.recipe.classes[d.images.Labels[image]]})
	}
	return formatCSV(rows)
}

func (d *draft) exampleTable(table []example) []byte {
	slots, header := 2, []string{"a", "b"}
	if d.recipe.onBoard || d.recipe.numbered {
		fullest := slices.MaxFunc(table, func(a, b example) int { return len(a.images) - len(b.images) })
		slots = len(fullest.images)
		header = numerals(span(1, slots+1))
	}
	if d.recipe.onBoard {
		header = append(header, "context")
	}
	rows := [][]string{append(header, "target")}
	for _, example := range table {
		cells := append(numerals(example.images), make([]string, slots-len(example.images))...)
		if d.recipe.onBoard {
			cells = append(cells, example.context())
		}
		rows = append(rows, append(cells, example.target))
	}
	return formatCSV(rows)
}

func (e *example) context() string {
	var facts []string
	for i, at := range e.squares {
		facts = append(facts, fmt.Sprintf("at(%d,(%d,%d)).", i+1, at.x, at.y))
	}
	return strings.Join(facts, " ")
}

func numerals(numbers []int) []string {
	var list []string
	for _, number := range numbers {
		list = append(list, strconv.Itoa(number))
	}
	return list
}

func formatCSV(rows [][]string) []byte {
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // a buffer takes everything
	return out.Bytes()
}
