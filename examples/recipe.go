package examples

import "math/rand/v2"

// A recipe is what is particular to one example. Its logic programs are in templates/NAME.
type recipe struct {
	name, summary string
	concept       string
	classes       []string // by the label that their images have
	targets       string   // as task.yaml lists them
	exclusive     bool
	graphStart    string // the entity of ConceptNet near which its new concepts are; empty if it has none
	needsData     bool   // its images cannot be drawn from fonts
	withoutBias   bool   // although its templates have one

	// glyphs has a character for each class, to draw it by. Without any, the classes are drawn as digits from 0.
	glyphs string
	// firstLabel is the label, in IDX files, of the first class.
	firstLabel byte
	// adopt, if set, reads --data in place of IDX files. It sets the images, and the examples but for their images.
	adopt func(d *draft, dir string) error

	// defaults has a value for the settings examples and labelled, and for new if a class can be.
	// drawnDefaults overrides it for images that are drawn from fonts.
	defaults, drawnDefaults map[string]string

	// own lists the settings that only this example has. Given their values, vary adapts a copy of the recipe.
	own  []Setting
	vary func(r *recipe, chosen *settings) error
	// variant is what vary tells the templates of rules.
	variant any

	// invent makes up an example and its target. Calling pick draws a class.
	invent func(random *rand.Rand, pick func() int) example
	// imagesEach is how many images to allow for an example, so that few are used twice.
	imagesEach int
	// numbered says that the slots are 1, 2, ... rather than a and b.
	numbered bool
	// regroupings is how many more times the test table uses each image, in other company.
	regroupings int
	// onBoard says that an example has any number of items, on squares, rather than two.
	onBoard bool
	// paperTargets translates the targets of the ABL_nc authors' table, if they published one.
	paperTargets map[string]string
}

// An example is a row of a table.
type example struct {
	classes []int
	squares []square // of each item, on a board
	target  string
	images  []int // of each item
}

var digits = []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}

// pairs invents examples of two independent items.
func pairs(target func(a, b int) string) func(*rand.Rand, func() int) example {
	return func(_ *rand.Rand, pick func() int) example {
		a, b := pick(), pick()
		return example{classes: []int{a, b}, target: target(a, b)}
	}
}

// observe writes the target cell of a predicate without arguments.
func observe(predicate string, holds bool) string {
	if holds {
		return predicate
	}
	return "not " + predicate
}

var lessThan = &recipe{
	name:          "less-than",
	summary:       "Discover a digit that the rules lack, and its place in the order, from comparisons.",
	concept:       "digit",
	classes:       digits,
	targets:       "less/0",
	graphStart:    "number",
	defaults:      map[string]string{"new": "8", "examples": "10000", "labelled": "all"},
	drawnDefaults: map[string]string{"examples": "4000", "labelled": "4000", "graph": "demo"},
	invent:        pairs(func(a, b int) string { return observe("less", a < b) }),
	imagesEach:    2,
	paperTargets:  map[string]string{"less(_u0,_u1).": "less", "-less(_u0,_u1).": "not less"},
}

var multiplesOfThree = &recipe{
	name:          "multiples-of-three",
	summary:       "Define a target that no rule derives, and resolve its conflicts with even and odd.",
	concept:       "digit",
	classes:       digits,
	targets:       "even/0, odd/0, mystery/0",
	graphStart:    "number",
	exclusive:     true,
	defaults:      map[string]string{"examples": "10000", "labelled": "5%"},
	drawnDefaults: map[string]string{"examples": "4000", "labelled": "500"},
	invent:        inventKindredPair,
	imagesEach:    4, // 3, 6 and 9 are half of the items
	paperTargets: map[string]string{
		"even_1(_u0,_u1).": "even", "odd_1(_u0,_u1).": "odd", "new_1(_u0,_u1).": "mystery",
	},
}

// inventKindredPair makes each target equally likely, and no pair without one.
func inventKindredPair(random *rand.Rand, _ func() int) example {
	wanted := []string{"even", "odd", "mystery"}[random.IntN(3)]
	for {
		if a, b := random.IntN(len(digits)), random.IntN(len(digits)); kinship(a, b) == wanted {
			return example{classes: []int{a, b}, target: wanted}
		}
	}
}

func kinship(a, b int) string {
	switch {
	case a > 0 && b > 0 && a%3 == 0 && b%3 == 0:
		return "mystery"
	case a%2 == 0 && b%2 == 0:
		return "even"
	case a%2 == 1 && b%2 == 1:
		return "odd"
	}
	return "none"
}

var wardrobe = &recipe{
	name:    "wardrobe",
	summary: "Discover a garment of Fashion-MNIST (from --data), and where on the body it is worn.",
	concept: "garment",
	classes: []string{
		"T-shirt/top", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "ankle boot",
	},
	targets:    "same_part/0",
	graphStart: "clothing",
	needsData:  true,
	defaults:   map[string]string{"new": "dress", "examples": "10000", "labelled": "all"},
	invent:     pairs(func(a, b int) string { return observe("same_part", wornOn[a]&wornOn[b] != 0) }),
	imagesEach: 2,
}

const (
	torso = 1 << iota
	legs
	feet
	shoulder
)

// wornOn gives the parts of the body for each of wardrobe's classes.
var wornOn = []int{torso, legs, torso, torso | legs, torso, feet, torso, feet, shoulder, feet}
