package task

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// grouped matches a number whose mark could be a decimal mark or a thousands separator.
var grouped = regexp.MustCompile(`^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$`)

// formatted matches a number with the marks that a spreadsheet's number format may add.
var formatted = regexp.MustCompile(`^[-+−]?(\p{Sc}\p{Zs}?)?[0-9]+([.,'’\p{Zs}][0-9]{3})*([.,][0-9]+)?(\p{Zs}?[\p{Sc}%])?$`)

// isFormatted reports whether a cell has a thousands separator or a unit, or may have the first.
func isFormatted(cell string) bool {
	return grouped.MatchString(cell) || !isNumber(cell) && formatted.MatchString(cell)
}

// numerals reads the numbers of one table, with a decimal point or a decimal comma. One such as
// 1,234 is taken as a decimal, and is a mistake unless another cell bears that out.
type numerals struct {
	log       *Log
	separator rune
	point     markEvidence
	comma     markEvidence
}

type markEvidence struct {
	decimal bool    // some cell can only be read with this as its decimal mark
	doubted located // the first cell that can be read both ways
}

func (m *markEvidence) observe(cell, position string) {
	switch {
	case m.decimal:
	case !grouped.MatchString(cell):
		m.decimal = true
	case m.doubted.text == "":
		m.doubted = located{cell, position}
	}
}

func (m *markEvidence) inDoubt() bool { return !m.decimal && m.doubted.text != "" }

// float reads a finite number.
func (n *numerals) float(cell, position string) (float64, bool) {
	value, ok := parseNumber(cell)
	switch {
	case !ok:
		return 0, false
	case strings.Contains(cell, ","):
		n.comma.observe(cell, position)
	case n.separator == ';' && strings.Contains(cell, "."):
		n.point.observe(cell, position)
	}
	return value, true
}

// feature reads a number, or a truth value as one.
func (n *numerals) feature(cell, position string) (float64, bool) {
	if value, ok := n.float(cell, position); ok {
		return value, true
	}
	if number := asNumber(cell); number != cell {
		return parseNumber(number)
	}
	return 0, false
}

// integer reads a whole number, in any spelling, such as 7.0.
func (n *numerals) integer(cell, position string) (int, bool) {
	if value, err := strconv.ParseInt(cell, 10, 32); err == nil {
		return int(value), true
	}
	value, ok := n.float(cell, position)
	if !ok || value != math.Trunc(value) || math.Abs(value) > math.MaxInt32 {
		return 0, false
	}
	if strings.Contains(cell, ".") { // a whole number is written 2.000 in German, whatever separates the cells
		n.point.observe(cell, position)
	}
	return int(value), true
}

// plain returns a whole number as the logic prints it, and any other cell as it is.
func (n *numerals) plain(cell, position string) string {
	if value, ok := n.integer(cell, position); ok {
		return strconv.Itoa(value)
	}
	return cell
}

func (n *numerals) reportDoubts() {
	for _, mark := range []markEvidence{n.point, n.comma} {
		if mark.inDoubt() {
			n.log.Addf(mark.doubted.position, "%s could be a decimal or have a thousands separator; "+
				"write it without the mark, or with one more decimal place", mark.doubted.text)
		}
	}
}

func parseNumber(cell string) (float64, bool) {
	if rest, negative := strings.CutPrefix(cell, "\u2212"); negative {
		cell = "-" + rest
	}
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func isNumber(cell string) bool {
	_, ok := parseNumber(cell)
	return ok
}
