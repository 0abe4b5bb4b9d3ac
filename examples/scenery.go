package examples

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/disintegration/imaging"

	"example.com/abl/examples/internal/images"
	"example.com/abl/examples/internal/scenes"
	"example.com/abl/sdk/mistake"
)

const testScenes = 1000

// A scenery is an example of unsegmented pictures, each with one yes/no class and some subconcepts.
type scenery struct {
	name, summary string
	subconcepts   []string
	defined       bool // its rule is learned from templates/NAME/NAME.las, and not given
	// stage returns the way to make scenes under a seed, and what the template of rules is told.
	stage func(seed uint64) (inventScene, any)
}

type inventScene func(random *rand.Rand, positive, testing bool) scenes.Scene

// alike stages scenes that are of one sort under every seed, in training and in the test.
func alike(invent func(*rand.Rand, bool) scenes.Scene) func(uint64) (inventScene, any) {
	return func(uint64) (inventScene, any) {
		return func(random *rand.Rand, positive, _ bool) scenes.Scene { return invent(random, positive) }, nil
	}
}

var arch = &scenery{
	name:        "arch",
	summary:     "Learn what an arch is from a few descriptions, and then to see its parts in pictures.",
	subconcepts: []string{"support_a_c", "support_b_c", "touch_a_b", "stable_c", "rectangle_a", "rectangle_c"},
	defined:     true,
	stage:       alike(scenes.Arch),
}

var hammer = &scenery{
	name:        "hammer",
	summary:     "Recognise hammers, with no training, by the parts that a run of arch learned to see.",
	subconcepts: []string{"support_a_c", "rectangle_a", "rectangle_c"},
	stage:       alike(scenes.Hammer),
}

var bongard = &scenery{
	name:        "bongard",
	summary:     "Tell outlines that overlap from those that do not, and test on unseen shapes and colours.",
	subconcepts: []string{"inside", "outside", "overlap"},
	stage:       func(uint64) (inventScene, any) { return scenes.Bongard, nil },
}

var gd = &scenery{
	name:        "gd",
	summary:     "Learn to see four shapes from whether a picture shows one of three sets of them.",
	subconcepts: scenes.Figures,
	stage:       stageSubsets,
}

// stageSubsets lets the seed choose the three positive subsets of the figures. The empty one is
// never shown, as every blank picture in the test would be a copy of one in training.
func stageSubsets(seed uint64) (inventScene, any) {
	subsets := [][]string{nil}
	for _, figure := range scenes.Figures {
		for _, subset := range subsets {
			subsets = append(subsets, append(slices.Clone(subset), figure))
		}
	}
	subsets = shuffled(subsets[1:], rand.New(rand.NewPCG(seed, noiseStream)))
	byClass := map[bool][][]string{true: subsets[:3], false: subsets[3:]}
	var bodies []string
	for _, subset := range byClass[true] {
		bodies = append(bodies, conjunction(scenes.Figures, func(i int) bool { return slices.Contains(subset, scenes.Figures[i]) }))
	}
	return func(random *rand.Rand, positive, _ bool) scenes.Scene {
		return scenes.Scatter(random, byClass[positive][random.IntN(len(byClass[positive]))])
	}, bodies
}

// conjunction writes a rule's body that says of each concept whether it holds of the image.
func conjunction(concepts []string, holds func(index int) bool) string {
	var literals []string
	for i, concept := range concepts {
		literals = append(literals, observe(concept+"(image)", holds(i)))
	}
	return strings.Join(literals, ", ")
}

var plainSetting = Setting{"plain", "false", "write the baseline: the same pictures, with the classes themselves as the concepts"}

func (s *scenery) describe() Example {
	return Example{Name: s.name, Summary: s.summary, Settings: []Setting{
		{"examples", "10000", "how many training pictures"},
		{"labelled", "1%", "how many of them also have their subconcepts labelled: a number, a percentage or all"},
		plainSetting,
	}}
}

// A shoot is the pictures of a scenery: those for training, and then the test's.
type shoot struct {
	*scenery
	training, labelled int
	plain              bool
	scenes             []scenes.Scene
}

func (s *scenery) generate(ctx context.Context, req Request, chosen *settings) ([]file, []string, error) {
	task, err := s.settle(req, chosen)
	if err != nil {
		return nil, nil, err
	}
	invent, rules := s.stage(req.Seed)
	for stream, count := range []int{task.training, testScenes} {
		random := rand.New(rand.NewPCG(req.Seed, uint64(stream)))
		for i := 0; i < count && ctx.Err() == nil; i++ {
			positive := i%2 == 0
			scene := invent(random, positive, stream > 0)
			scene.Facts["positive"], scene.Facts["negative"] = positive, !positive
			task.scenes = append(task.scenes, scene)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	files, err := withTexts(task.dataFiles(), task.texts(rules))
	return files, []string{
		"The scenes are a reconstruction: Han et al. (2023) published no data. preview.png shows some.",
		fmt.Sprintf("There are %d training pictures, %d of them labelled, and %d test pictures.", task.training, task.labelled, testScenes),
	}, err
}

func (s *scenery) settle(req Request, chosen *settings) (*shoot, error) {
	if req.Data != "" {
		return nil, mistake.Errorf("%s draws its own pictures: leave out --data", s.name)
	}
	training, err := chosen.wholeNumber("examples", 2, maxCount)
	if err != nil {
		return nil, err
	}
	labelled, err := parseAmount(chosen.spelt["labelled"])
	if err != nil {
		return nil, mistake.Errorf("labelled=%s: %w", chosen.spelt["labelled"], err)
	}
	task := &shoot{scenery: s, training: training, labelled: labelled.of(training)}
	switch task.plain, err = chosen.yes("plain"); {
	case err != nil:
		return nil, err
	case task.plain && req.Settings["labelled"] != "":
		return nil, mistake.Errorf("plain=true has no subconcepts to label: leave out labelled")
	case task.plain || labelled.all:
		task.labelled = training
	case task.labelled > training:
		return nil, mistake.Errorf("labelled=%d: there are only %d training pictures", task.labelled, training)
	}
	return task, nil
}

// concepts gives the baseline an output for each class. With two, it is trained just as subconcepts are.
func (s *shoot) concepts() []string {
	if s.plain {
		return []string{"positive", "negative"}
	}
	return s.subconcepts
}

func (s *shoot) texts(rules any) []text {
	folder := "templates/" + s.name
	var texts []text
	switch {
	case s.plain:
		texts = []text{{"rules.lp", "templates/plain.lp.tmpl", s.name}}
	case s.defined:
		texts = []text{{s.name + ".las", folder + "/" + s.name + ".las", nil}}
	default:
		texts = []text{{"rules.lp", folder + "/rules.lp.tmpl", rules}}
	}
	return append(texts, text{"task.yaml", "templates/scenery.yaml.tmpl", map[string]any{
		"Name": s.name, "Concepts": s.concepts(), "Defined": s.defined && !s.plain, "HasLabelled": s.labelled > 0,
	}})
}

func (s *shoot) dataFiles() []file {
	pixels := images.IDXHeader(len(s.scenes), scenes.Side, scenes.Side, 3)
	for _, scene := range s.scenes {
		for pixel := range slices.Chunk(scene.Draw().Pix, 4) {
			pixels = append(pixels, pixel[:3]...)
		}
	}
	files := []file{
		{"images.idx", pixels},
		{"preview.png", s.preview()},
		{"train.csv", s.exampleTable(0, s.training)},
		{"test.csv", s.exampleTable(s.training, len(s.scenes))},
		{"truth.csv", s.labelTable(s.training, len(s.scenes))},
	}
	if s.labelled > 0 {
		files = append(files, file{"labelled.csv", s.labelTable(0, s.labelled)})
	}
	return files
}

func (s *shoot) exampleTable(first, end int) []byte {
	rows := [][]string{{"image", "target"}}
	for i := first; i < end; i++ {
		rows = append(rows, []string{strconv.Itoa(i), observe(s.name, s.scenes[i].Facts["positive"])})
	}
	return formatCSV(rows)
}

func (s *shoot) labelTable(first, end int) []byte {
	rows := [][]string{append([]string{"item"}, s.concepts()...)}
	for i := first; i < end; i++ {
		row := []string{strconv.Itoa(i)}
		for _, concept := range s.concepts() {
			row = append(row, strconv.FormatBool(s.scenes[i].Facts[concept]))
		}
		rows = append(rows, row)
	}
	return formatCSV(rows)
}

// preview has four rows, enlarged: positive and negative scenes for training, and then for the test.
func (s *shoot) preview() []byte {
	const columns, cell, zoom = 12, scenes.Side + 1, 3
	sheet := imaging.New(columns*cell-1, 4*cell-1, color.White)
	for part, shown := range [][]scenes.Scene{s.scenes[:s.training], s.scenes[s.training:]} {
		for i, scene := range shown[:min(len(shown), 2*columns)] {
			sheet = imaging.Paste(sheet, scene.Draw(), image.Pt(i/2, 2*part+i%2).Mul(cell))
		}
	}
	var out bytes.Buffer
	_ = png.Encode(&out, imaging.Resize(sheet, zoom*sheet.Rect.Dx(), 0, imaging.NearestNeighbor)) // a buffer takes everything
	return out.Bytes()
}
