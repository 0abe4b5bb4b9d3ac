package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/kballard/go-shellquote"

	"example.com/abl/host/task"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

const (
	rulesName = "rules.lp"
	biasName  = "bias.las"
)

//go:embed templates
var templates embed.FS

// yamlWords are the identifiers that some readers of YAML take for other things than text.
var yamlWords = strings.Fields("null true false yes no on off y n")

// scalar writes a name in YAML.
func scalar(name string) string {
	if isInteger(name) || logic.IsIdentifier(name) && !slices.Contains(yamlWords, strings.ToLower(name)) {
		return name
	}
	return strconv.Quote(name)
}

func (d *Draft) render(name string) ([]byte, error) {
	parsed, err := template.New("").Funcs(template.FuncMap{
		"path": d.quotedPath, "items": d.items, "isFolder": isFolder,
		"scalar": scalar, "scalars": func(names []string) string { return list(each(names, scalar)) },
		"terms": listTerms, "join": strings.Join, "shell": shellquote.Join,
	}).ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.ExecuteTemplate(&text, name+".tmpl", d)
	return text.Bytes(), err
}

// Report tells the user what was written and guessed, and what comes next.
func (d *Draft) Report(to io.Writer) error {
	text, err := d.render("summary")
	if err == nil {
		_, err = to.Write(text)
	}
	return err
}

func (d *Draft) items(argument string) string {
	path, array := task.CutArray(argument)
	if array == "" {
		return d.quotedPath(path)
	}
	return fmt.Sprintf("{path: %s, array: %s}", d.quotedPath(path), scalar(array))
}

func (d *Draft) quotedPath(path string) string { return strconv.Quote(d.fromDir(path)) }

// fromDir gives a path as the task must. It stays absolute if it was, or if a link makes the relative one ambiguous.
func (d *Draft) fromDir(path string) string {
	dir, _ := filepath.Abs(d.Dir)
	absolute, _ := filepath.Abs(path)
	relative, err := filepath.Rel(dir, absolute)
	meant, _ := os.Stat(path)
	reached, _ := os.Stat(d.Dir + string(filepath.Separator) + relative) // not cleaned, so that links are followed
	if err != nil || !os.SameFile(meant, reached) || filepath.IsAbs(path) && !filepath.IsLocal(relative) {
		return filepath.ToSlash(absolute)
	}
	return filepath.ToSlash(relative)
}

// checkVacant lists the files to write, with task.yaml last, so that a folder that has it is complete.
func (d *Draft) checkVacant() (names []string, err error) {
	if len(d.Rules) == 0 {
		names = append(names, rulesName)
	}
	if d.writesBias() {
		names = append(names, biasName)
	}
	names = append(names, task.FileName)
	advice := map[string]string{rulesName: "pass it as --rules", biasName: "pass it as --bias", task.FileName: "remove it"}
	for _, name := range slices.Backward(names) {
		path := filepath.Join(d.Dir, name)
		if _, err := os.Lstat(path); err == nil {
			return nil, mistake.Errorf("%s exists already; %s, or name another folder", path, advice[name])
		}
	}
	return names, nil
}

// write adds all the files or none. A schema that is there already stays.
func (d *Draft) write(names []string) error {
	if err := os.MkdirAll(d.Dir, 0o777); err != nil {
		return mistake.Mark(err)
	}
	err := d.create(task.SchemaName, d.Schema)
	if errors.Is(err, fs.ErrExist) {
		err = nil
	}
	for _, name := range names {
		text, failed := d.render(name)
		if err = errors.Join(err, failed); err == nil {
			err = d.create(name, text)
		}
	}
	if err != nil {
		for _, path := range d.Written {
			_ = os.Remove(path)
		}
	}
	return err
}

func (d *Draft) create(name string, text []byte) error {
	file, err := os.OpenFile(filepath.Join(d.Dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return mistake.Mark(err)
	}
	d.Written = append(d.Written, file.Name())
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}
