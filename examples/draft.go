package examples

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"example.com/abl/examples/internal/images"
	"example.com/abl/sdk/mistake"
)

// A draft is a task that is being put together in memory.
type draft struct {
	recipe *recipe
	*settings
	seed uint64

	images         *images.Set
	origin         string // of the images, as a sentence
	train, test    []example
	labelledImages []int
	notes          []string
}

// Each step has random numbers of its own, so that a setting changes only what it is about.
// Those for drawing images come first.
const (
	trainingStream = images.Classes + iota
	testStream
	noiseStream
	driftStream
)

func (d *draft) random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(d.seed, stream)) }

func (d *draft) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

func (d *draft) isNew(class int) bool { return slices.Contains(d.newClasses, class) }

func (d *draft) knownClasses() []int {
	return slices.DeleteFunc(span(0, len(d.recipe.classes)), d.isNew)
}

func (r *recipe) describe() Example {
	return Example{Name: r.name, Summary: r.summary, Settings: r.offered()}
}

func (r *recipe) generate(ctx context.Context, req Request, chosen *settings) ([]file, []string, error) {
	if err := r.settle(req, chosen); err != nil {
		return nil, nil, err
	}
	r, err := r.adapted(chosen)
	if err != nil {
		return nil, nil, err
	}
	task := &draft{recipe: r, settings: chosen, seed: req.Seed}
	if err := task.compose(ctx, req.Data); err != nil {
		return nil, nil, err
	}
	files, err := task.files()
	return files, task.notes, err
}

func (d *draft) compose(ctx context.Context, data string) error {
	if err := d.loadImages(ctx, data); err != nil {
		return err
	}
	fill := d.inventTables
	if d.table != "" {
		fill = d.adoptPaperTable
	}
	if err := fill(); err != nil {
		return err
	}
	d.note("There are %d training examples, %d test examples and %d labelled images.",
		len(d.train), len(d.test), len(d.labelledImages))
	d.applyDrift()
	return d.addNoise()
}

func wantsDownload(data string) bool {
	info, err := os.Stat(data)
	return data == "mnist" && (err != nil || !info.IsDir())
}

func (d *draft) loadImages(ctx context.Context, data string) (err error) {
	if data == "" {
		return d.drawImages(ctx)
	}
	if d.recipe.adopt != nil {
		return d.recipe.adopt(d, data)
	}
	d.origin = "The images are copied from the IDX files that --data named."
	if wantsDownload(data) {
		if data, err = images.DownloadMNIST(ctx); err != nil {
			return err
		}
		d.origin = "The images are MNIST (LeCun, Cortes and Burges, 1998)."
		d.note("%s A copy is kept in %s.", d.origin, data)
	}
	if d.images, err = images.Read(data); err != nil {
		return err
	}
	for i := range d.images.Labels {
		d.images.Labels[i] -= d.recipe.firstLabel // those below it wrap round to no class
	}
	return nil
}

func (d *draft) drawImages(ctx context.Context) (err error) {
	const testExamples, mostTestImages = 1000, 10_000
	d.origin = "The images are not handwriting, but drawn from fonts and distorted."
	if d.recipe.adopt == nil {
		d.note("%s For MNIST, add --data mnist.", d.origin)
	} else {
		d.note("%s", d.origin)
	}
	classes := len(d.recipe.classes)
	unlabelled := d.examples.count * d.recipe.imagesEach / classes
	spare := 4*int(math.Sqrt(float64(unlabelled))) + 2 // for the classes that chance favours
	training := unlabelled + spare + d.labelled.count/len(d.knownClasses())
	testing := min(testExamples*d.recipe.imagesEach, mostTestImages) / classes
	d.images, err = images.Draw(ctx, []rune(cmp.Or(d.recipe.glyphs, "0123456789"))[:classes], training, testing, d.seed)
	return err
}

func (d *draft) newStock(images []int, stream uint64) *stock {
	return newStock(d.images.Labels, len(d.recipe.classes), images, d.random(stream))
}

// inventTables makes up the examples, and chooses the labelled images from those that they lack.
func (d *draft) inventTables() error {
	training := d.newStock(span(0, d.images.Training), trainingStream)
	testing := d.newStock(span(d.images.Training, len(d.images.Labels)), testStream)
	if class := max(training.exhausted(), testing.exhausted()); class >= 0 {
		return mistake.Errorf("the data needs both training and test images with the label %d", class)
	}
	d.labelledImages = training.withdraw(d.knownClasses(), d.labelled.of(d.images.Training))
	if class := training.exhausted(); class >= 0 {
		return mistake.Errorf("labelled=%s leaves the examples no image of %s; label fewer",
			d.spelt["labelled"], d.recipe.classes[class])
	}
	d.fillTables(training, testing)
	d.regroupTest(testing.random)
	if repeats := training.repeats(); repeats > 0 {
		d.note("The training examples need more images than there are, so %d of their items are repeats.", repeats)
	}
	if d.labelled.all {
		return d.labelLeftovers(training, math.MaxInt)
	}
	return nil
}

func (d *draft) fillTables(training, testing *stock) {
	switch {
	case d.train != nil: // adopted
		if d.train = shuffled(d.train, training.random); !d.examples.all {
			d.train = d.train[:min(d.examples.count, len(d.train))]
		}
		for i := range d.train {
			training.illustrate(&d.train[i])
		}
		for i := range d.test {
			testing.illustrate(&d.test[i])
		}
		return
	case d.examples.all:
		d.train = d.useUp(training)
	default:
		d.train = d.invent(d.examples.count, training, d.byShare(training.random))
	}
	d.test = d.useUp(testing)
}

// regroupTest adds test examples of the same images, since few long examples give a noisy accuracy.
func (d *draft) regroupTest(random *rand.Rand) {
	testing := span(d.images.Training, len(d.images.Labels))
	for range d.recipe.regroupings {
		d.test = append(d.test, d.useUp(newStock(d.images.Labels, len(d.recipe.classes), testing, random))...)
	}
}

// useUp invents about as many examples as the stock has images for.
func (d *draft) useUp(from *stock) []example {
	return d.invent(max(1, from.size()/d.recipe.imagesEach), from, from.inTurn())
}

func (d *draft) invent(count int, from *stock, pick func() int) []example {
	table := make([]example, count)
	for i := range table {
		table[i] = d.recipe.invent(from.random, pick)
		from.illustrate(&table[i])
	}
	return table
}

// byShare returns a way to draw classes that gives the new ones their share.
func (d *draft) byShare(random *rand.Rand) func() int {
	if d.share == 0 {
		return func() int { return random.IntN(len(d.recipe.classes)) }
	}
	known := d.knownClasses()
	return func() int {
		if random.Float64() < d.share*float64(len(d.newClasses)) {
			return d.newClasses[random.IntN(len(d.newClasses))]
		}
		return known[random.IntN(len(known))]
	}
}

// labelLeftovers labels up to count of the images that the examples left in stock.
func (d *draft) labelLeftovers(from *stock, count int) error {
	const few = 100
	known := d.knownClasses()
	d.labelledImages = from.withdraw(known, count)
	tally := make([]int, len(d.recipe.classes))
	for _, image := range d.labelledImages {
		tally[d.images.Labels[image]]++
	}
	rarest := slices.MinFunc(known, func(a, b int) int { return tally[a] - tally[b] })
	name, evenPart := d.recipe.classes[rarest], count/len(known)
	switch {
	case tally[rarest] >= evenPart || d.labelled.all && tally[rarest] >= few:
	case tally[rarest] == 0:
		return mistake.Errorf("the examples leave no image of %s to label; "+
			"ask for fewer examples, or give labelled a number", name)
	default:
		d.note("The examples leave few images to label: only %d of %s.", tally[rarest], name)
	}
	return nil
}

// addNoise gives some training examples another of the targets that occur.
func (d *draft) addNoise() error {
	wrong := portion(d.noise, len(d.train))
	if wrong == 0 {
		return nil
	}
	var targets []string
	for _, example := range d.train {
		targets = append(targets, example.target)
	}
	if targets = distinct(targets); len(targets) < 2 {
		return mistake.Errorf("noise swaps targets, but these examples have only one; ask for more examples")
	}
	random := d.random(noiseStream)
	for _, row := range random.Perm(len(d.train))[:wrong] {
		other := slices.Index(targets, d.train[row].target) + 1 + random.IntN(len(targets)-1)
		d.train[row].target = targets[other%len(targets)]
	}
	d.note("%d training targets are wrong on purpose. The test targets are right.", wrong)
	return nil
}

func (d *draft) applyDrift() {
	if d.drift == nil {
		return
	}
	random := d.random(driftStream)
	for _, table := range [][]example{d.train, d.test} {
		used := shuffled(imagesOf(table), random)
		for _, image := range used[:portion(d.drifted, len(used))] {
			d.images.Apply(d.drift, image)
		}
	}
	d.note("%.4g%% of the unlabelled and test images have a %s that no labelled image has.",
		100*d.drifted, d.spelt["drift"])
}

func portion(share float64, total int) int { return int(math.Round(share * float64(total))) }

// imagesOf lists the images that the examples use, once each and in order.
func imagesOf(table []example) []int {
	var all []int
	for _, example := range table {
		all = append(all, example.images...)
	}
	return distinct(all)
}

func distinct[T int | string](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}
