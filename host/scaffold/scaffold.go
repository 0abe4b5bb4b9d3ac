// Package scaffold writes a task.yaml for a user's own items, tables and rules.
//
// It works out what each column holds, and the concepts, classes and targets. Whatever the files
// do not settle is a guess, which is reported and written into the task as a comment.
package scaffold

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// A Request names the user's files. Only Dir, Items and Table are required.
type Request struct {
	Dir string // may exist, and hold those files

	Items, Table            string
	Labelled, LabelledItems string // a folder with a subfolder for each class, or a table
	Test, TestItems, Truth  string
	Rules                   []string
	Bias                    string

	Targets, Ignore []string // headers
	Concept         string
	Classes         []string
	New             string // auto or a count

	Schema []byte
}

// A Draft is what was made of a request.
type Draft struct {
	Request
	Written       []string // the paths of the new files
	Slots         []Role
	Observed      []Role // the columns of targets
	Concepts      []*Concept
	Goals         []sdk.Predicate // the targets
	Renamed       task.Renaming
	FolderConcept string // of the labelled folder's subfolders
	Ignored       []string
	Reasoner      string // if the default cannot read the rules
	Guesses       []string
	ToDo          []string

	program *program
	facts   []Role // the columns that give them
}

// A Role gives a column the name by which the task knows it.
type Role struct {
	Name string
	*task.Column
}

// A Concept has no classes if it is a yes/no concept, or if they are unknown.
type Concept struct {
	Name    string
	YesOrNo bool
	Classes []string
}

// Write adds a task to a folder. It changes no file that exists.
func Write(req Request) (*Draft, error) {
	req.LabelledItems, req.TestItems = cmp.Or(req.LabelledItems, req.Items), cmp.Or(req.TestItems, req.Items)
	d := &Draft{Request: req, Renamed: task.Renaming{}}
	if err := d.checkRequest(); err != nil {
		return nil, err
	}
	names, err := d.checkVacant()
	if err != nil {
		return nil, err
	}
	if err := d.study(); err != nil {
		return nil, err
	}
	return d, d.write(names)
}

func (d *Draft) study() error {
	train, err := task.Survey(d.Table, d.Items)
	if err != nil {
		return err
	}
	if d.program, d.Reasoner, err = readProgram(d.Rules, d.Bias, train); err != nil {
		return err
	}
	if err := d.findConcepts(); err != nil {
		return err
	}
	if err := d.assignColumns(train); err != nil {
		return err
	}
	if err := d.studyTest(train); err != nil {
		return err
	}
	d.listWhatIsLeft()
	for _, name := range d.Ignore {
		if indexAlike(d.Ignored, name) < 0 {
			return mistake.Errorf("--ignore %s: no column or labelled subfolder has that name; %s has %s", name, d.Table, headers(train.Columns))
		}
	}
	return nil
}

func (d *Draft) studyTest(train *task.Sheet) error {
	if d.Test == "" {
		d.guessf("A fifth of the rows is held out for scoring, as there is no --test.")
	} else {
		test, err := task.Survey(d.Test, d.TestItems)
		if err != nil {
			return err
		}
		if err := d.matchColumns(test, train); err != nil {
			return err
		}
	}
	if d.Truth == "" || isFolder(d.Truth) {
		return nil
	}
	_, err := d.readLabels(d.Truth, d.TestItems)
	return err
}

func (d *Draft) listWhatIsLeft() {
	if d.Reasoner != "" {
		d.guessf("The rules are for the reasoner %s, so they were not searched for names.", d.Reasoner)
	}
	if len(d.Rules) == 0 {
		d.ToDo = append(d.ToDo, fmt.Sprintf("Write the rules that derive %s in %s.", list(d.Goals), rulesName))
	}
	for _, concept := range d.Concepts {
		if !concept.YesOrNo && len(concept.Classes) == 0 {
			d.ToDo = append(d.ToDo, fmt.Sprintf("List the classes of %s in %s.", concept.Name, task.FileName))
		}
	}
	switch {
	case !d.writesBias():
	case len(d.Modes()) == 0:
		d.ToDo = append(d.ToDo, fmt.Sprintf("Say in %s which rules may be learned about a new class.", biasName))
	default:
		d.guessf("What is learned about a new class is facts like those that the rules have for the known ones; %s says so.", biasName)
	}
}

func (d *Draft) guessf(format string, args ...any) {
	if guess := fmt.Sprintf(format, args...); !slices.Contains(d.Guesses, guess) {
		d.Guesses = append(d.Guesses, guess)
	}
}

// rename records a column's name, unless its header is that already.
func (d *Draft) rename(name string, column *task.Column) Role {
	role := Role{name, column}
	if role.IsRenamed() && !slices.Contains(d.Renamed[name], column.Header) {
		d.Renamed[name] = append(d.Renamed[name], column.Header)
	}
	return role
}

func (d *Draft) ignore(column *task.Column) {
	if !slices.Contains(d.Ignored, column.Header) {
		d.Ignored = append(d.Ignored, column.Header)
	}
}

func (d *Draft) checkRequest() error {
	switch {
	case d.Items == "" || d.Table == "":
		return mistake.Errorf("a task needs --items, a folder of images or an array file, and --table, a row for each example")
	case d.Concept != "" && !isConceptName(d.Concept):
		return mistake.Errorf("--concept %s: a concept is a predicate, so give a lower-case word other than item and class", d.Concept)
	case slices.ContainsFunc(expandRanges(d.Classes), numberRange.MatchString):
		return mistake.Errorf("--classes: a range goes upwards, and has at most %d classes", mostInRange)
	case d.MayGrow() && d.Labelled == "":
		return mistake.Errorf("--new needs --labelled: a new class is one that is unlike all the labelled items")
	case d.MayGrow() && d.New != "auto" && !isCount(d.New):
		return mistake.Errorf("--new %s: give auto, or how many classes the labels lack", d.New)
	}
	return nil
}

// MayGrow reports whether the data may have classes that the task does not list.
func (d *Draft) MayGrow() bool { return d.New != "" && d.New != "none" && d.New != "0" }

func (d *Draft) writesBias() bool { return d.MayGrow() && d.Bias == "" }
