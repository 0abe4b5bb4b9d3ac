// Package awa reads a folder that is laid out as Animals with Attributes 2 is (Xian et al., 2018).
package awa

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/abl/sdk/mistake"
)

// PhotoFolder holds a folder of photographs for each class.
const PhotoFolder = "JPEGImages"

const largestTable = 16 << 20 // bytes

// A Table says which attributes each class has.
type Table struct {
	Classes, Attributes []string
	Has                 [][]bool // by class, then attribute
}

// Read loads classes.txt, predicates.txt and predicate-matrix-binary.txt.
func Read(dir string) (table *Table, err error) {
	table = &Table{}
	if table.Classes, err = readNames(filepath.Join(dir, "classes.txt")); err != nil {
		return nil, err
	}
	if table.Attributes, err = readNames(filepath.Join(dir, "predicates.txt")); err != nil {
		return nil, err
	}
	matrix := filepath.Join(dir, "predicate-matrix-binary.txt")
	if err := eachRow(matrix, table.addRow); err != nil {
		return nil, err
	}
	if len(table.Has) != len(table.Classes) {
		return nil, mistake.Errorf("%s has %d rows, but classes.txt names %d classes", matrix, len(table.Has), len(table.Classes))
	}
	return table, nil
}

func (t *Table) addRow(fields []string) error {
	if len(fields) != len(t.Attributes) {
		return fmt.Errorf("write a 0 or 1 for each of the %d attributes in predicates.txt, with spaces between", len(t.Attributes))
	}
	row := make([]bool, len(fields))
	for i, field := range fields {
		if row[i] = field == "1"; !row[i] && field != "0" {
			return fmt.Errorf("%q is neither 0 nor 1", field)
		}
	}
	t.Has = append(t.Has, row)
	return nil
}

var plainName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_+]*$`)

// Symbol is the constant that stands for a name in the logic.
func Symbol(name string) string { return strings.ToLower(strings.ReplaceAll(name, "+", "_")) }

func readNames(file string) (names []string, err error) {
	seen := map[string]bool{}
	err = eachRow(file, func(fields []string) error {
		number := strconv.Itoa(len(names) + 1)
		switch {
		case len(fields) != 2 || fields[0] != number || !plainName.MatchString(fields[1]):
			return fmt.Errorf("write the number %s, a space or tab, and a name of letters, digits, _ and +", number)
		case seen[Symbol(fields[1])]:
			return fmt.Errorf("%s is listed twice", fields[1])
		}
		names, seen[Symbol(fields[1])] = append(names, fields[1]), true
		return nil
	})
	return names, err
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// eachRow passes on the words of each line that has some.
func eachRow(file string, use func(fields []string) error) error {
	if info, err := os.Stat(file); err == nil && (!info.Mode().IsRegular() || info.Size() > largestTable) {
		return mistake.Errorf("%s is not a file of at most %d MiB", file, largestTable>>20)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return mistake.Errorf("%w; give the folder that holds AwA2's tables and %s", err, PhotoFolder)
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return mistake.Errorf("%s: %w", file, err)
	}
	for i, line := range lineEnd.Split(string(content), -1) {
		if fields := strings.Fields(line); len(fields) > 0 {
			if err := use(fields); err != nil {
				return mistake.Errorf("%s:%d: %w", file, i+1, err)
			}
		}
	}
	return nil
}

// Photos lists a class's photographs, by their paths within PhotoFolder.
func Photos(dir, class string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(dir, PhotoFolder, class))
	if err != nil {
		return nil, mistake.Errorf("%w; put the photographs of %s there, or choose other classes", err, class)
	}
	var photos []string
	for _, entry := range entries {
		name := entry.Name()
		if name[0] != '.' && slices.Contains([]string{".jpg", ".jpeg", ".png"}, strings.ToLower(path.Ext(name))) {
			photos = append(photos, path.Join(class, name))
		}
	}
	return photos, nil
}
