package examples

import (
	"encoding/binary"
	"encoding/csv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The made-up data set has images of 4 x 4 random pixels, as many of each class.
const (
	trainingImages = 3000
	testImages     = 400
	imageBytes     = 16
)

func labelOf(image int) int { return image * 7 % 10 }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// recipeOf returns nil for an example that has another sort of generator.
func recipeOf(name string) *recipe {
	found, _ := must(findGenerator(name)).(*recipe)
	return found
}

func save(t *testing.T, path string, contents []byte) string {
	t.Helper()
	if err := os.WriteFile(path, contents, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func madeUpData(t *testing.T) string {
	dir, random := t.TempDir(), rand.NewChaCha8([32]byte{})
	header := func(words ...uint32) []byte { return must(binary.Append(nil, binary.BigEndian, words)) }
	for _, part := range []struct {
		name         string
		first, count int
	}{{"train", 0, trainingImages}, {"t10k", trainingImages, testImages}} {
		pixels, labels := make([]byte, part.count*imageBytes), header(0x801, uint32(part.count))
		must(random.Read(pixels))
		for i := range part.count {
			labels = append(labels, byte(labelOf(part.first+i)))
		}
		save(t, filepath.Join(dir, part.name+"-images-idx3-ubyte"), append(header(0x803, uint32(part.count), 4, 4), pixels...))
		save(t, filepath.Join(dir, part.name+"-labels-idx1-ubyte"), labels)
	}
	return dir
}

// request reads a line such as "chess new=rook examples=50".
func request(t *testing.T, line, data string) Request {
	words := strings.Fields(line)
	req := Request{Example: words[0], Dir: filepath.Join(t.TempDir(), "task"), Data: data, Seed: 1, Settings: map[string]string{}}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		req.Settings[name] = value
	}
	return req
}

// A folder is a task as a user gets it.
type folder struct {
	dir   string
	notes string
}

func write(t *testing.T, req Request) folder {
	t.Helper()
	notes, err := Write(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return folder{req.Dir, strings.Join(notes, "\n")}
}

func generate(t *testing.T, line string) folder {
	t.Helper()
	return write(t, request(t, line, madeUpData(t)))
}

func (f folder) text(name string) string {
	return string(must(os.ReadFile(filepath.Join(f.dir, name))))
}

type row struct {
	slots           []string
	images          []int
	context, target string
	class           string // in a table of labels
}

func (f folder) rows(name string) []row {
	records := must(csv.NewReader(strings.NewReader(f.text(name))).ReadAll())
	rows := make([]row, len(records)-1)
	for i, record := range records[1:] {
		for j, cell := range record {
			switch column := records[0][j]; {
			case column == "context":
				rows[i].context = cell
			case column == "target":
				rows[i].target = cell
			case j == 1 && records[0][0] == "item":
				rows[i].class = cell
			case cell != "":
				rows[i].slots = append(rows[i].slots, column)
				rows[i].images = append(rows[i].images, must(strconv.Atoi(cell)))
			}
		}
	}
	return rows
}

// items lists a table's images in order, with any repeats.
func (f folder) items(name string) []int {
	var all []int
	for _, row := range f.rows(name) {
		all = append(all, row.images...)
	}
	slices.Sort(all)
	return all
}

func (f folder) checkTablesShareNoImage(t *testing.T) {
	t.Helper()
	owner := map[int]string{}
	for _, name := range []string{"labelled.csv", "train.csv", "test.csv"} {
		for _, image := range distinct(f.items(name)) {
			if owner[image] != "" {
				t.Fatalf("image %d is in %s and %s", image, owner[image], name)
			}
			owner[image] = name
		}
	}
}

func settled(r *recipe, req Request) *settings {
	chosen := must(r.describe().choose(req.Settings))
	return must(chosen, r.settle(req, chosen))
}
