package source

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
)

// rows reads the filled rows of a table, with their cells trimmed.
type rows struct {
	position
	cells   []string
	err     error
	read    func() error // sets cells and line
	unended func() bool  // whether the row is the last, and has no line break
}

func newRows(file string, content io.Reader, separator rune) *rows {
	in := &rows{position: position{file: file}}
	if separator == '\t' {
		in.splitAtTabs(newLines(file, content, mostRowBytes))
	} else {
		in.splitAsCSV(&countingReader{Reader: content}, separator)
	}
	return in
}

// splitAtTabs lets no quote span a tab, since terms in such tables may begin with one.
func (in *rows) splitAtTabs(text *lines) {
	in.unended = func() bool { return !text.ended() }
	in.read = func() error {
		if !text.next() {
			if err := text.err(); err != nil {
				return err
			}
			return io.EOF
		}
		in.line, in.cells = text.line, in.cells[:0]
		for cell := range strings.SplitSeq(string(text.text), "\t") {
			if cell = strings.TrimSpace(cell); len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
				cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
			}
			in.cells = append(in.cells, cell)
		}
		return nil
	}
}

func (in *rows) splitAsCSV(content *countingReader, separator rune) {
	limited := &io.LimitedReader{R: content}
	records := csv.NewReader(limited)
	records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace, records.ReuseRecord = separator, -1, true, true
	in.unended = func() bool { return records.InputOffset() == content.bytes && content.last != '\n' }
	in.read = func() (err error) {
		limited.N = mostRowBytes
		if in.cells, err = records.Read(); limited.N == 0 {
			return position{in.file, in.line + 1}.errorf("the row is over the limit of %d MiB; look for a quote that is not closed", mostRowBytes>>20)
		}
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return position{in.file, syntax.StartLine}.errorf("%w; put the cell in quotes, and double those within it", syntax.Err)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return position{in.file, in.line + 1}.unreadable(err)
		}
		if err == nil {
			in.line, _ = records.FieldPos(0)
		}
		return err
	}
}

func (in *rows) next() bool {
	for {
		if err := in.read(); err != nil {
			if !errors.Is(err, io.EOF) {
				in.err = err
			}
			return false
		}
		for i, cell := range in.cells {
			in.cells[i] = strings.TrimFunc(cell, func(c rune) bool { return unicode.IsSpace(c) || c == '\u200b' || c == '\ufeff' })
		}
		if isComment := strings.HasPrefix(in.cells[0], "#") && !isFilled(in.cells[1:]); isFilled(in.cells) && !isComment {
			return true
		}
	}
}

func isFilled(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}
