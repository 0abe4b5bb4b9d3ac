package scaffold

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// nameless is the concept that neither the rules nor a header names.
const nameless = "category"

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// findConcepts starts from the predicates that the rules expect of perception, and adds what the labels say.
func (d *Draft) findConcepts() error {
	if d.Concept != "" {
		d.Concepts = []*Concept{{Name: d.Concept}}
	}
	for _, predicate := range d.program.perceived() {
		if d.concept(predicate.Name).YesOrNo = predicate.Arity == 1; predicate.Name != d.Concept {
			d.guessf("%s is a concept, because the rules use it and do not define it.", predicate)
		}
	}
	if err := d.addLabelled(); err != nil {
		return err
	}
	if len(d.Concepts) == 0 || len(d.Classes) > 0 {
		d.mainConcept().addClasses(expandRanges(d.Classes))
	}
	for _, concept := range d.Concepts {
		d.addClassesOfRules(concept)
		slices.SortStableFunc(concept.Classes, inOrder)
	}
	return nil
}

// concept finds a concept by name, or adds it.
func (d *Draft) concept(name string) *Concept {
	i := slices.Index(d.conceptNames(), name)
	if i < 0 {
		i, d.Concepts = len(d.Concepts), append(d.Concepts, &Concept{Name: name})
	}
	return d.Concepts[i]
}

func (d *Draft) conceptNames() []string {
	return each(d.Concepts, func(concept *Concept) string { return concept.Name })
}

// mainConcept is the one for classes that do not say whose they are.
func (d *Draft) mainConcept() *Concept {
	if len(d.Concepts) == 0 {
		d.guessf("The concept is called %s, as nothing names it; --concept gives another name.", nameless)
		return d.concept(nameless)
	}
	return d.Concepts[max(0, slices.IndexFunc(d.Concepts, func(concept *Concept) bool { return !concept.YesOrNo }))]
}

// owner returns the concept of some classes: the one for which the rules have most of them.
func (d *Draft) owner(classes []string) *Concept {
	best, most := d.mainConcept(), 0
	if d.Concept != "" {
		return d.concept(d.Concept)
	}
	for _, concept := range d.Concepts {
		known := d.program.namesAt(d.program.classPlaces(concept.Name))
		if shared := len(where(classes, func(class string) bool { return indexAlike(known, class) >= 0 })); shared > most {
			best, most = concept, shared
		}
	}
	return best
}

func (c *Concept) addClasses(classes []string) {
	for _, class := range classes {
		if number, err := strconv.Atoi(class); err == nil {
			class = strconv.Itoa(number)
		}
		if !c.YesOrNo && !slices.Contains(c.Classes, class) {
			c.Classes = append(c.Classes, class)
		}
	}
}

// expandRanges writes out a range such as 0..9.
func expandRanges(classes []string) (expanded []string) {
	for _, class := range classes {
		var low, high int
		if _, err := fmt.Sscanf(class, "%d..%d", &low, &high); err != nil || high < low || uint(high-low) >= mostInRange {
			expanded = append(expanded, strings.TrimSpace(class))
			continue
		}
		for n := range high - low + 1 {
			expanded = append(expanded, strconv.Itoa(low+n))
		}
	}
	return expanded
}

func (d *Draft) addLabelled() error {
	if d.Labelled == "" {
		return nil
	}
	if isFolder(d.Labelled) {
		return d.addSubfolders()
	}
	roles, err := d.readLabels(d.Labelled, d.LabelledItems)
	for _, role := range roles {
		d.concept(role.Name).addClasses(role.Classes())
	}
	return err
}

func (d *Draft) addSubfolders() error {
	all, err := task.ClassFolders(d.Labelled)
	names := where(all, func(name string) bool { return indexAlike(d.Ignore, name) < 0 })
	if err != nil || len(names) == 0 {
		return mistake.Mark(cmp.Or(err, fmt.Errorf("--labelled %s: it has no subfolder for each class; give such a folder, or a table of labels", d.Labelled)))
	}
	d.Ignored = append(d.Ignored, without(all, names...)...)
	concept := d.owner(names)
	if len(d.Concepts) > 1 {
		d.guessf("The subfolders of %q are the classes of %s.", d.Labelled, concept.Name)
	}
	d.settleForm(concept, &task.Column{Values: names})
	concept.addClasses(names)
	d.FolderConcept = concept.Name
	return nil
}

// settleForm lets labels make a concept a yes/no one, unless the rules give it classes.
func (d *Draft) settleForm(concept *Concept, labels *task.Column) {
	withClasses := slices.Contains(d.program.perceived(), sdk.Predicate{Name: concept.Name, Arity: 2})
	if !concept.YesOrNo && !withClasses && len(concept.Classes) == 0 && labels.IsYesOrNo() {
		concept.YesOrNo = true
		d.guessf("%s is a yes/no concept, as its labels are %q.", concept.Name, labels.Values)
	}
}

// readLabels names the columns of a table of labels, and returns those of the concepts.
func (d *Draft) readLabels(path, items string) (roles []Role, err error) {
	sheet, err := task.Survey(path, items)
	if err != nil {
		return nil, err
	}
	item, err := d.itemColumn(sheet, items)
	if err != nil {
		return nil, err
	}
	rest := without(d.kept(sheet), item)
	if roles = d.conceptColumns(rest); len(roles) == 0 {
		return nil, mistake.Errorf("%s: it is unclear which column has the classes, among %s; name it label, or leave out the others with --ignore",
			path, headers(sheet.Columns))
	}
	for _, role := range roles {
		d.settleForm(d.concept(role.Name), role.Column)
		rest = without(rest, role.Column)
	}
	for _, column := range rest {
		d.ignore(column)
	}
	return roles, nil
}

func (d *Draft) itemColumn(sheet *task.Sheet, items string) (*task.Column, error) {
	candidates := where(sheet.Columns, func(column *task.Column) bool { return column.NamesItems })
	if len(candidates) == 0 {
		return nil, noItems(sheet, items)
	}
	i := slices.IndexFunc(candidates, func(column *task.Column) bool { return alike(column.Header, "item") })
	if i < 0 && len(candidates) > 1 {
		d.guessf("In %q, the column %q names the items, as the first that could.", sheet.Path, candidates[0].Header)
	}
	return d.rename("item", candidates[max(i, 0)]).Column, nil
}

func (d *Draft) conceptColumns(columns []*task.Column) (roles []Role) {
	for _, column := range columns {
		if i := indexAlike(d.conceptNames(), column.Header); i >= 0 {
			roles = append(roles, d.rename(d.Concepts[i].Name, column))
		}
	}
	if len(roles) > 0 {
		return roles
	}
	candidates := where(columns, func(column *task.Column) bool { return !isIncidental(column) })
	if usual := where(candidates, func(column *task.Column) bool { return hasWordOf(column.Header, classWords) }); len(usual) == 1 {
		candidates = usual
	}
	if len(d.Concepts) > 0 {
		return d.soleConceptColumn(candidates)
	}
	for _, column := range candidates {
		name := identifier(column.Header, nameless)
		if !isConceptName(name) {
			name = nameless
		}
		roles = append(roles, d.rename(d.concept(unused(name, d.conceptNames())).Name, column))
		d.guessf("The column %q of the labels is a concept.", column.Header)
	}
	return roles
}

func (d *Draft) soleConceptColumn(candidates []*task.Column) []Role {
	if len(candidates) != 1 {
		return nil
	}
	column := candidates[0]
	concept := d.owner(column.Classes())
	d.guessf("The column %q has the labels of %s.", column.Header, concept.Name)
	return []Role{d.rename(concept.Name, column)}
}

// addClassesOfRules spells the classes as the rules do, and adds those that only the rules have.
func (d *Draft) addClassesOfRules(concept *Concept) {
	labelled := slices.Clone(concept.Classes)
	var added []string
	named := d.program.namesAt(d.program.classPlaces(concept.Name))
	for _, name := range without(named, labelled...) {
		switch i := slices.IndexFunc(labelled, func(class string) bool { return alike(class, name) && !slices.Contains(named, class) }); {
		case i >= 0 && task.SameClass(labelled[i], name):
			concept.Classes[i] = name
		case i >= 0:
			d.ToDo = append(d.ToDo, fmt.Sprintf("If the rules mean the class %s by %s, write it as the labels do.", term(labelled[i]), term(name)))
		case len(d.Classes) == 0:
			added = append(added, name)
		}
	}
	if concept.Classes = append(concept.Classes, added...); len(added) > 0 {
		d.guessf("The classes of %s include %s, which the rules name and no label does.", concept.Name, listTerms(added))
	}
}
