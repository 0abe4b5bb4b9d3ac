package examples

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"example.com/abl/sdk/mistake"
)

// paperColumns head the tables of Huang, Dai, Jiang and Zhou (AAAI 2023).
var paperColumns = []string{"Context", "Target", "Images", "Labels"}

// adoptPaperTable splits the authors' table 90/10, as they do. Their examples use up the training
// images of some classes, so labelled images come from the data's test images as well.
func (d *draft) adoptPaperTable() error {
	table, err := d.readPaperTable()
	if err != nil {
		return mistake.Mark(err)
	}
	if len(table) < 10 {
		return mistake.Errorf("%s has %d examples; a 90/10 split needs ten", d.table, len(table))
	}
	table = shuffled(table, d.random(testStream))
	d.test, d.train = table[:len(table)/10], table[len(table)/10:]

	used := imagesOf(table)
	unused := slices.DeleteFunc(span(0, len(d.images.Labels)), func(image int) bool { return among(used, image) })
	spare := d.newStock(unused, trainingStream)
	if err := d.replaceSeenImages(spare); err != nil {
		return err
	}
	if d.labelled.all {
		return d.labelLeftovers(spare, math.MaxInt)
	}
	return d.labelLeftovers(spare, d.labelled.of(d.images.Training))
}

func among(sorted []int, image int) bool {
	_, found := slices.BinarySearch(sorted, image)
	return found
}

// replaceSeenImages keeps training images out of the test, where the table repeats an image.
func (d *draft) replaceSeenImages(spare *stock) error {
	seen, replaced := imagesOf(d.train), 0
	for _, example := range d.test {
		for i, image := range example.images {
			if !among(seen, image) {
				continue
			}
			fresh := spare.withdraw(example.classes[i:i+1], 1)
			if len(fresh) == 0 {
				return mistake.Errorf("%s repeats image %d, and no other of its class is left for the test", d.table, image)
			}
			example.images[i] = fresh[0]
			replaced++
		}
	}
	if replaced > 0 {
		d.note("%d test items also occurred in training, and were replaced by unused images of their class.", replaced)
	}
	return nil
}

func (d *draft) readPaperTable() ([]example, error) {
	file, err := os.Open(d.table)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	reader := csv.NewReader(file)
	if header, err := reader.Read(); err != nil || !slices.Equal(header, paperColumns) {
		return nil, fmt.Errorf("%s:1: the columns must be %s", d.table, strings.Join(paperColumns, ","))
	}
	var table []example
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return table, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", d.table, err)
		}
		row, err := d.parsePaperRow(cells)
		if err != nil {
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("%s:%d: %w", d.table, line, err)
		}
		table = append(table, row)
	}
}

func (d *draft) parsePaperRow(cells []string) (row example, err error) {
	if _, err := choose(d.recipe.name+" target", cells[1], slices.Sorted(maps.Keys(d.recipe.paperTargets))); err != nil {
		return row, err
	}
	row.target = d.recipe.paperTargets[cells[1]]
	if json.Unmarshal([]byte(cells[2]), &row.images) != nil || json.Unmarshal([]byte(cells[3]), &row.classes) != nil {
		return row, errors.New("the columns Images and Labels must hold lists of integers, such as [1, 21]")
	}
	if row.squares, err = parsePaperSquares(cells[0]); err != nil {
		return row, err
	}
	if err := d.recipe.checkSize(row); err != nil {
		return row, err
	}
	return row, d.checkLabels(row)
}

var paperSquare = regexp.MustCompile(`^at\(\(([0-7]),([0-7])\),_u(\d+)\)\.$`)

// parsePaperSquares reads a context such as "at((5, 4),_u0). at((0, 7),_u1).".
func parsePaperSquares(context string) ([]square, error) {
	var squares []square
	for i, fact := range strings.Fields(strings.ReplaceAll(context, ", ", ",")) {
		parts := paperSquare.FindStringSubmatch(fact)
		if parts == nil || parts[3] != fmt.Sprint(i) {
			return nil, fmt.Errorf("expected at((X, Y),_u%d). with X and Y from 0 to 7, but found %q", i, fact)
		}
		squares = append(squares, square{int(parts[1][0] - '0'), int(parts[2][0] - '0')})
	}
	return squares, nil
}

func (r *recipe) checkSize(row example) error {
	count := len(row.images)
	switch {
	case len(row.classes) != count:
		return fmt.Errorf("%d images have %d labels", count, len(row.classes))
	case r.onBoard && (count == 0 || count > boardSide*boardSide || len(row.squares) != count):
		return fmt.Errorf("a board needs pieces and a square for each, but has %d and %d", count, len(row.squares))
	case !r.onBoard && (count != 2 || len(row.squares) > 0):
		return fmt.Errorf("an example of %s has two images and no context", r.name)
	}
	return nil
}

func (d *draft) checkLabels(row example) error {
	for i, image := range row.images {
		switch class := row.classes[i]; {
		case image < 0 || image >= d.images.Training:
			return fmt.Errorf("the data has no training image %d; give --data MNIST's files", image)
		case class != int(d.images.Labels[image]):
			return fmt.Errorf("image %d has the label %d here but %d in the data; give --data MNIST's files",
				image, class, d.images.Labels[image])
		case class >= len(d.recipe.classes):
			return fmt.Errorf("%s has no class %d", d.recipe.name, class)
		}
	}
	return nil
}
