package examples

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/examples/internal/images"
	"example.com/abl/sdk/mistake"
)

// maxCount bounds the settings examples and labelled, as a task is put together in memory.
const maxCount = 100_000

// maxItems likewise bounds the items of all the training examples.
const maxItems = 1_000_000

// settings are the user's choices and the defaults, parsed.
type settings struct {
	newClasses         []int
	examples, labelled amount
	noise, share       float64
	drift              images.Drift // nil for none
	drifted            float64
	table              string
	graph              string            // as task.yaml gives it; empty for none
	spelt              map[string]string // all of them, as text
	given              map[string]string // those that the user gave
}

// An amount is a count, a percentage of the training images, or all that there are.
type amount struct {
	count   int
	percent float64
	all     bool
}

func (a amount) of(training int) int { return a.count + int(a.percent*float64(training)/100) }

func (a amount) isCount() bool { return !a.all && a.percent == 0 }

func (r *recipe) canHaveNew() bool { return r.defaults["new"] != "" }

// offered lists the settings that make sense for the example.
func (r *recipe) offered() []Setting {
	list := slices.Clone(r.own)
	if r.canHaveNew() {
		list = append(list,
			Setting{"new", r.defaults["new"], "the classes that rules and labels leave out, with commas between, or none"},
			Setting{"share", "even", "each new class's share of the unlabelled training items, such as 0.02"})
	}
	list = append(list,
		r.sized("examples", "how many training examples; all uses each training image once"),
		r.sized("labelled", "how many labelled images: a number, a percentage, or all that the examples leave"),
		Setting{"noise", "0", "the share of training targets that are wrong"},
		Setting{"drift", "none", "blur or shift the unlabelled training images and the test images"},
		Setting{"drifted", "1", "the share of those images that drift"})
	if r.graphStart != "" {
		graph := r.sized("graph", "a file of ConceptNet or RDF, to name what is found")
		graph.Default = "none"
		list = append(list, graph)
	}
	if r.paperTargets != nil {
		list = append(list, Setting{"table", "", "take the examples from this CSV file of the ABL_nc authors"})
	}
	return list
}

func (r *recipe) sized(name, help string) Setting {
	if drawn, ok := r.drawnDefaults[name]; ok {
		help += fmt.Sprintf(" (%s without --data)", drawn)
	}
	return Setting{name, r.defaults[name], help}
}

// adapted returns the recipe as its own settings leave it.
func (r recipe) adapted(chosen *settings) (*recipe, error) {
	if r.vary == nil {
		return &r, nil
	}
	if err := r.vary(&r, chosen); err != nil {
		return nil, mistake.Mark(err)
	}
	if most := maxItems / r.imagesEach; chosen.examples.count > most {
		return nil, mistake.Errorf("examples=%d: at most %d examples of this length fit", chosen.examples.count, most)
	}
	return &r, nil
}

// wholeNumber reads a setting that counts something.
func (s *settings) wholeNumber(name string, least, most int) (int, error) {
	number, err := strconv.Atoi(s.spelt[name])
	if err != nil || number < least || number > most {
		return 0, mistake.Errorf("%s=%s: give a number from %d to %d", name, s.spelt[name], least, most)
	}
	return number, nil
}

// yes reads a setting that is true or false.
func (s *settings) yes(name string) (bool, error) {
	value, err := strconv.ParseBool(s.spelt[name])
	if err != nil {
		return false, mistake.Errorf("%s=%s: give true or false", name, s.spelt[name])
	}
	return value, nil
}

// settle parses the settings that all recipes have, and checks them.
func (r *recipe) settle(req Request, chosen *settings) error {
	names := slices.Sorted(maps.Keys(chosen.spelt))
	if req.Data == "" {
		maps.Copy(chosen.spelt, r.drawnDefaults)
		maps.Copy(chosen.spelt, chosen.given)
	}
	for _, name := range names {
		if err := chosen.parse(r, name, chosen.spelt[name]); err != nil {
			return mistake.Errorf("%s=%s: %w", name, chosen.spelt[name], err)
		}
	}
	return mistake.Mark(chosen.checkTogether(r, req))
}

func (s *settings) parse(r *recipe, name, text string) (err error) {
	switch name {
	case "new":
		s.newClasses, err = parseClasses(text, r.classes)
	case "share":
		s.share, err = parseShare(text)
	case "examples":
		if s.examples, err = parseAmount(text); err != nil || !s.examples.all && s.examples.count == 0 {
			err = fmt.Errorf("give a number from 1 to %d, or all", maxCount)
		}
	case "labelled":
		s.labelled, err = parseAmount(text)
	case "noise":
		s.noise, err = parseFraction(text)
	case "drift":
		s.drift, err = parseDrift(text)
	case "drifted":
		s.drifted, err = parseFraction(text)
	case "graph":
		s.graph, err = parseGraph(r, text)
	case "table":
		s.table = text
	}
	return err
}

// checkTogether refuses settings that contradict each other, or that would have no effect.
func (s *settings) checkTogether(r *recipe, req Request) error {
	switch {
	case r.needsData && (req.Data == "" || wantsDownload(req.Data)):
		return fmt.Errorf("%s needs --data with a folder of Fashion-MNIST's IDX files", r.name)
	case req.Data == "" && s.table != "":
		return errors.New("the table refers to MNIST's images: give --data as well")
	case req.Data == "" && (!s.examples.isCount() || !s.labelled.isCount()):
		return errors.New("without --data, images are drawn as needed: give examples and labelled as numbers")
	case s.table != "" && (req.Settings["examples"] != "" || s.share > 0):
		return errors.New("the table decides the examples: leave out the settings examples and share")
	case s.examples.all && s.labelled.all:
		return errors.New("examples=all leaves no image to label: give labelled a number")
	case s.share > 0 && s.examples.all:
		return errors.New("examples=all uses each image once, which fixes the shares: give examples a number")
	case s.share > 0 && len(s.newClasses) == 0:
		return errors.New("share is about new classes, and new=none")
	case s.share*float64(len(s.newClasses)) >= 1:
		return errors.New("the new classes' shares leave nothing for the known ones: lower share")
	case s.drift == nil && s.drifted != 1:
		return errors.New("drifted needs drift=blur or drift=shift")
	}
	return nil
}

func parseClasses(text string, names []string) ([]int, error) {
	if text == "none" {
		return nil, nil
	}
	classes, err := chooseSeveral("class", text, names)
	if err != nil {
		return nil, err
	}
	if len(names)-len(classes) < 2 {
		return nil, errors.New("leave at least two classes known")
	}
	return classes, nil
}

func parseAmount(text string) (amount, error) {
	if text == "all" {
		return amount{all: true}, nil
	}
	if number, ok := strings.CutSuffix(text, "%"); ok {
		if percent, err := strconv.ParseFloat(number, 64); err == nil && percent >= 0 && percent <= 100 {
			return amount{percent: percent}, nil
		}
	} else if count, err := strconv.Atoi(text); err == nil && count >= 0 && count <= maxCount {
		return amount{count: count}, nil
	}
	return amount{}, fmt.Errorf("give a number from 0 to %d, a percentage such as 5%%, or all", maxCount)
}

func parseFraction(text string) (float64, error) {
	if fraction, err := strconv.ParseFloat(text, 64); err == nil && fraction >= 0 && fraction <= 1 {
		return fraction, nil
	}
	return 0, errors.New("give a number from 0 to 1")
}

// parseShare returns 0 when new classes are to be as common as the others.
func parseShare(text string) (float64, error) {
	if text == "even" {
		return 0, nil
	}
	if share, err := parseFraction(text); err == nil && share > 0 {
		return share, nil
	}
	return 0, errors.New("give a number above 0 and below 1, or even")
}

func parseDrift(text string) (images.Drift, error) {
	index, err := choose("drift", text, []string{"none", "blur", "shift"})
	return []images.Drift{nil, images.Blur, images.Shift}[index], err
}
