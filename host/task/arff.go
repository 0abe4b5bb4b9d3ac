package task

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// An arff reads Weka's format as a table. A multi-instance file has three attributes: the bag's
// name, a relational one that holds its instances, and the class. Each instance becomes a row.
type arff struct {
	table *table
	lines *bufio.Scanner
	outer int // attributes
	inner int // attributes of the relational one
}

func isARFF(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(fold(path), ".gz"), ".arff")
}

// openARFF reads as far as @data. It returns nil after a mistake.
func openARFF(log *Log, path string, content io.Reader) *arff {
	f := &arff{table: &table{numerals: numerals{log: log, separator: ','}, path: path}}
	_, lines, _ := openLines(decodeText(content))
	f.lines = bufio.NewScanner(lines)
	f.lines.Buffer(nil, mostTextBytes)
	if err := f.readHeader(); err != nil {
		if !f.table.damaged {
			log.Addf(f.position(), "%v", err)
		}
		return nil
	}
	f.table.header.position = f.position()
	return f
}

func (f *arff) isRelational() bool { return f.inner > 0 }

func (f *arff) position() string { return linePosition(f.table.path, max(f.table.line, 1)) }

// next returns the words of the next line that has any.
func (f *arff) next() (words []string, ok bool) {
	for f.lines.Scan() && f.lines.Err() == nil {
		f.table.line++
		words, err := arffWords(f.lines.Text())
		if err != nil {
			f.table.log.Addf(f.position(), "%v", err)
		} else if len(words) > 0 {
			return words, true
		}
	}
	err := f.lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		err = fmt.Errorf("the line is over the limit of %d MiB", mostTextBytes>>20)
	}
	if f.table.damaged = err != nil; f.table.damaged {
		logTextError(f.table.log, linePosition(f.table.path, f.table.line+1), err)
	}
	return nil, false
}

func (f *arff) readHeader() error {
	const layout = "a multi-instance file has three attributes: the bag's name, a relational one with the features, and the class"
	within := false // the relational attribute
	for words, ok := f.next(); ok; words, ok = f.next() {
		switch keyword := fold(words[0]); {
		case keyword == "@relation":
		case keyword == "@end" && within && f.inner > 0:
			within = false
		case keyword == "@data" && !within && len(words) == 1:
			if f.isRelational() && f.outer != 3 {
				return errors.New(layout)
			}
			return nil
		case keyword != "@attribute" || len(words) < 2 || len(words) == 2 && !strings.Contains(words[1], "{"):
			return fmt.Errorf("%.40q is out of place; an ARFF header has @relation, then @attribute NAME TYPE for each, @end after a relational one's, and @data", words[0])
		case len(words) > 2 && fold(words[2]) == "relational":
			if within || f.outer != 1 {
				return errors.New(layout)
			}
			within, f.outer = true, 2
		default:
			f.declare(words[1], within)
		}
	}
	return errors.New("the file ends before @data")
}

func (f *arff) declare(name string, inner bool) {
	name, _, _ = strings.Cut(name, "{")
	f.table.header.cells = append(f.table.header.cells, name)
	if inner {
		f.inner++
	} else {
		f.outer++
	}
}

func (f *arff) rows() iter.Seq[row] {
	return func(yield func(row) bool) {
		for words, ok := f.next(); ok; words, ok = f.next() {
			instances, err := f.instances(words)
			if err != nil {
				f.table.log.Addf(f.position(), "cannot read the row: %v", err)
			}
			for _, cells := range instances {
				if next := (row{f.position(), cells}); !f.table.hold(next) || !yield(next) {
					return
				}
			}
		}
	}
}

func (f *arff) instances(words []string) (rows [][]string, err error) {
	if err := checkDense(words, f.outer); err != nil {
		return nil, err
	}
	if words[len(words)-1] == "?" {
		words[len(words)-1] = ""
	}
	if !f.isRelational() {
		return [][]string{words}, nil
	}
	for line := range strings.Lines(words[1]) {
		features, err := arffWords(line)
		if err == nil && len(features) > 0 {
			err = checkDense(features, f.inner)
			rows = append(rows, slices.Concat(words[:1], features, words[2:]))
		}
		if err != nil {
			return nil, fmt.Errorf("in instance %d, %w", len(rows), err)
		}
	}
	if len(rows) == 0 {
		return nil, errors.New("the bag has no instances")
	}
	return rows, nil
}

func checkDense(words []string, attributes int) error {
	switch {
	case strings.HasPrefix(words[0], "{") || strings.HasSuffix(words[len(words)-1], "}"):
		return errors.New("sparse rows and weights, in braces, are not supported; write every value out")
	case len(words) != attributes:
		return fmt.Errorf("there are %d values for %d attributes", len(words), attributes)
	}
	return nil
}

const arffSeparators = ", \t\r\n"

// arffWords splits a line at commas and spaces, up to any comment.
func arffWords(line string) (words []string, err error) {
	for line = strings.TrimLeft(line, arffSeparators); line != "" && line[0] != '%'; line = strings.TrimLeft(line, arffSeparators) {
		word := line
		if line[0] == '"' || line[0] == '\'' {
			if word, line, err = cutQuoted(line); err != nil {
				return nil, err
			}
		} else {
			if end := strings.IndexAny(line, arffSeparators+`%"'`); end >= 0 {
				word = line[:end]
			}
			line = line[len(word):]
		}
		words = append(words, word)
	}
	return words, nil
}

var arffEscapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\\`, `\`, `\'`, `'`, `\"`, `"`, `\%`, "%")

func cutQuoted(text string) (quoted, rest string, err error) {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return arffEscapes.Replace(text[1:i]), text[i+1:], nil
		}
	}
	return "", "", errors.New(`a quote is not closed on its line; within a bag, write \n between instances`)
}
