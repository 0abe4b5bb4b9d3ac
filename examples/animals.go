package examples

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"

	"example.com/abl/examples/internal/awa"
	"example.com/abl/sdk/mistake"
)

const (
	// visibleAttributes are the first of AwA's: colours, coats, builds and body parts. The rest are habits and habitats.
	visibleAttributes = 33
	testShare         = 0.3
)

// animals is an example of photographs, whose subconcepts are the attributes of their classes.
type animals struct{}

func (animals) describe() Example {
	return Example{
		Name:    "animals",
		Summary: "Tell animals apart by their attributes, in a folder of Animals with Attributes 2 (from --data).",
		Settings: []Setting{
			{"classes", "elephant,rhinoceros", "two or more animals of classes.txt, with commas between"},
			{"attributes", "visible", "names from predicates.txt, or visible for the colours, coats, builds and body parts that differ"},
			{"examples", "all", "how many training photographs"},
			plainSetting,
		},
	}
}

// A safari is the chosen part of an AwA2 folder.
type safari struct {
	*awa.Table
	classes, attributes []int
	train, test         []photo
	plain               bool
}

type photo struct {
	path  string
	class int
}

func (animals) generate(_ context.Context, req Request, chosen *settings) ([]file, []string, error) {
	if req.Data == "" {
		return nil, nil, mistake.Errorf("animals needs --data with the folder that holds AwA2's tables and %s", awa.PhotoFolder)
	}
	s, err := planSafari(req, chosen)
	if err != nil {
		return nil, nil, err
	}
	photos, err := filepath.Abs(filepath.Join(req.Data, awa.PhotoFolder))
	if err != nil {
		return nil, nil, err
	}
	files := []file{
		{"train.csv", s.exampleTable(s.train)}, {"labelled.csv", s.labelTable(s.train)},
		{"test.csv", s.exampleTable(s.test)}, {"truth.csv", s.labelTable(s.test)},
	}
	told := map[string]any{
		"Photos": photos, "Plain": s.plain,
		"Classes": symbols(s.Classes, s.classes), "Attributes": symbols(s.Attributes, s.attributes), "Bodies": s.bodies(),
	}
	files, err = withTexts(files, []text{
		{"rules.lp", "templates/animals/rules.lp.tmpl", told}, {"task.yaml", "templates/animals/task.yaml.tmpl", told},
	})
	return files, []string{
		fmt.Sprintf("There are %d training and %d test photographs, which stay in %s.", len(s.train), len(s.test), photos),
		"The table gives attributes to classes, not to photographs, so truth.csv cannot show whether an attribute is really seen.",
	}, err
}

func planSafari(req Request, chosen *settings) (s *safari, err error) {
	s = &safari{}
	if s.plain, err = chosen.yes("plain"); err != nil {
		return nil, err
	}
	if s.Table, err = awa.Read(req.Data); err != nil {
		return nil, err
	}
	if s.classes, err = chooseSeveral("class", chosen.spelt["classes"], s.Classes); err != nil {
		return nil, err
	}
	if len(s.classes) < 2 {
		return nil, mistake.Errorf("classes=%s: name at least two, with commas between", chosen.spelt["classes"])
	}
	if err := s.chooseAttributes(chosen.spelt["attributes"]); err != nil {
		return nil, err
	}
	if s.plain {
		s.useClassesAsAttributes()
	}
	if err := s.splitPhotos(req.Data, rand.New(rand.NewPCG(req.Seed, trainingStream))); err != nil {
		return nil, err
	}
	if chosen.spelt["examples"] != "all" {
		count, err := chosen.wholeNumber("examples", len(s.classes), len(s.train))
		if err != nil {
			return nil, mistake.Errorf("%w, or all", err)
		}
		s.train = s.train[:count]
	}
	return s, nil
}

func (s *safari) chooseAttributes(names string) (err error) {
	if names == "visible" {
		s.attributes = slices.DeleteFunc(span(0, min(visibleAttributes, len(s.Attributes))), s.isShared)
	} else if s.attributes, err = chooseSeveral("attribute", names, s.Attributes); err != nil {
		return err
	}
	bodies := s.bodies()
	for i, body := range bodies {
		if twin := slices.Index(bodies, body); twin < i {
			return mistake.Errorf("attributes=%s cannot tell %s from %s: name one in which they differ",
				names, s.Classes[s.classes[twin]], s.Classes[s.classes[i]])
		}
	}
	return nil
}

func (s *safari) useClassesAsAttributes() {
	s.Attributes, s.attributes = s.Classes, s.classes
	for _, class := range s.classes {
		s.Has[class] = make([]bool, len(s.Classes))
		s.Has[class][class] = true
	}
}

func (s *safari) isShared(attribute int) bool {
	return !slices.ContainsFunc(s.classes, func(class int) bool { return s.Has[class][attribute] != s.Has[s.classes[0]][attribute] })
}

// bodies defines each class by its row of the table.
func (s *safari) bodies() []string {
	var bodies []string
	for _, class := range s.classes {
		bodies = append(bodies, conjunction(symbols(s.Attributes, s.attributes), func(i int) bool { return s.Has[class][s.attributes[i]] }))
	}
	return bodies
}

// splitPhotos takes equally many of each class, in turn, so that any first few are balanced too.
func (s *safari) splitPhotos(dir string, random *rand.Rand) error {
	var albums [][]string
	for _, class := range s.classes {
		album, err := awa.Photos(dir, s.Classes[class])
		if err != nil {
			return err
		}
		if len(album) < 2 {
			return mistake.Errorf("%s needs at least two JPEG or PNG files", filepath.Join(dir, awa.PhotoFolder, s.Classes[class]))
		}
		albums = append(albums, shuffled(album, random))
	}
	each := len(slices.MinFunc(albums, func(a, b []string) int { return len(a) - len(b) }))
	var all []photo
	for i := range each {
		for j, album := range albums {
			all = append(all, photo{album[i], s.classes[j]})
		}
	}
	tested := portion(testShare, each) * len(albums)
	s.test, s.train = all[:tested], all[tested:]
	return nil
}

func symbols(names []string, chosen []int) []string {
	var list []string
	for _, index := range chosen {
		list = append(list, awa.Symbol(names[index]))
	}
	return list
}

func (s *safari) exampleTable(photos []photo) []byte {
	rows := [][]string{{"image", "target"}}
	for _, photo := range photos {
		rows = append(rows, []string{photo.path, "animal(" + awa.Symbol(s.Classes[photo.class]) + ")"})
	}
	return formatCSV(rows)
}

func (s *safari) labelTable(photos []photo) []byte {
	rows := [][]string{append([]string{"item"}, symbols(s.Attributes, s.attributes)...)}
	for _, photo := range photos {
		row := []string{photo.path}
		for _, attribute := range s.attributes {
			row = append(row, strconv.FormatBool(s.Has[photo.class][attribute]))
		}
		rows = append(rows, row)
	}
	return formatCSV(rows)
}
