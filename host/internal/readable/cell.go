package readable

import (
	"regexp"
	"strconv"
)

// formula matches what a spreadsheet would evaluate, and harmless the part of that which can call
// nothing: bare operators, which are common class names, and a negated word.
var (
	formula  = regexp.MustCompile(`^\s*[-+=@]`)
	harmless = regexp.MustCompile(`^([-+=@<>*/]+|-\w+)$`)
)

// Cell puts an apostrophe, which spreadsheets read as "text", before a name that would be a formula.
func Cell(name string) string {
	if _, err := strconv.ParseFloat(name, 64); err != nil && formula.MatchString(name) && !harmless.MatchString(name) {
		return "'" + name
	}
	return name
}
