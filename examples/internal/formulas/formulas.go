// Package formulas reads the formulas of the HWF data set, and handwritten symbols to write them with.
package formulas

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/abl/examples/internal/images"
	"example.com/abl/sdk/mistake"
)

// Symbols has a character for each class. The first Digits of them are digits.
const (
	Symbols = "123456789+-*/"
	Digits  = 9
)

const (
	side      = 28
	testPart  = 5       // one in so many images of each symbol is for testing
	mostBytes = 1 << 28 // of one file, unzipped
)

// names are what the archive of symbols calls the classes.
var names = strings.Fields("1 2 3 4 5 6 7 8 9 plus minus dot slash")

// Data is formulas, each as the classes of its symbols, and images of those classes.
type Data struct {
	Train, Test [][]int
	Images      *images.Set
}

// Read loads expr_train.json.gz, expr_test.json.gz and bhmsds-symbols.tar.gz from a folder.
func Read(dir string) (data Data, err error) {
	if data.Train, err = unzip(dir, "expr_train.json.gz", readFormulas); err != nil {
		return data, err
	}
	if data.Test, err = unzip(dir, "expr_test.json.gz", readFormulas); err != nil {
		return data, err
	}
	data.Images, err = unzip(dir, "bhmsds-symbols.tar.gz", readSymbols)
	return data, err
}

func unzip[T any](dir, name string, read func(io.Reader) (T, error)) (contents T, err error) {
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return contents, mistake.Errorf("%w; give a folder with expr_train.json.gz, expr_test.json.gz and bhmsds-symbols.tar.gz", err)
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err == nil {
		contents, err = read(io.LimitReader(unzipped, mostBytes))
	}
	if err != nil {
		return contents, mistake.Errorf("%s: %w", file.Name(), err)
	}
	return contents, nil
}

var wellFormed = regexp.MustCompile(`^[1-9]([-+*/][1-9]){0,3}$`)

func readFormulas(from io.Reader) ([][]int, error) {
	var entries []struct {
		Expr string `json:"expr"`
	}
	if err := json.NewDecoder(from).Decode(&entries); err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, errors.New("it lists no formula")
	}
	formulas := make([][]int, len(entries))
	for i, entry := range entries {
		if !wellFormed.MatchString(entry.Expr) {
			return nil, fmt.Errorf("formula %d is %q; expected one to four digits from 1 to 9, with + - * or / between them", i+1, entry.Expr)
		}
		for _, symbol := range entry.Expr {
			formulas[i] = append(formulas[i], strings.IndexRune(Symbols, symbol))
		}
	}
	return formulas, nil
}

func readSymbols(from io.Reader) (*images.Set, error) {
	byClass := make([][][]byte, len(names))
	for archive := tar.NewReader(from); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return divide(byClass)
		}
		if err != nil {
			return nil, err
		}
		name, _, _ := strings.Cut(path.Base(entry.Name), "-")
		if class := slices.Index(names, name); class >= 0 && path.Ext(entry.Name) == ".png" {
			pixels, err := readInk(archive)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", entry.Name, err)
			}
			byClass[class] = append(byClass[class], pixels)
		}
	}
}

// readInk makes a dark symbol on white light on black, as the other examples' images are.
func readInk(from io.Reader) ([]byte, error) {
	picture, err := png.Decode(from)
	if err != nil {
		return nil, err
	}
	grey := image.NewGray(image.Rect(0, 0, side, side))
	if picture.Bounds() != grey.Rect {
		return nil, fmt.Errorf("it is not %d x %d pixels", side, side)
	}
	draw.Draw(grey, grey.Rect, picture, image.Point{}, draw.Src)
	for i := range grey.Pix {
		grey.Pix[i] ^= 0xff
	}
	return grey.Pix, nil
}

// divide makes a split, since the archive has none.
func divide(byClass [][][]byte) (*images.Set, error) {
	set := &images.Set{Height: side, Width: side}
	for _, forTest := range []bool{false, true} {
		set.Training = len(set.Labels)
		for class, all := range byClass {
			if len(all) < testPart {
				return nil, fmt.Errorf("it has fewer than %d images named %s-*.png", testPart, names[class])
			}
			for i, pixels := range all {
				if (i%testPart == 0) == forTest {
					set.Pixels, set.Labels = append(set.Pixels, pixels...), append(set.Labels, byte(class))
				}
			}
		}
	}
	return set, nil
}
