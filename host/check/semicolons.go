package check

import (
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

func (c *checker) checkSemicolons() {
	for _, source := range c.knowledge.Sources {
		if pos, found := joiningSemicolon(source); found {
			c.warnings.Addf(pos.String(), `";" in a body means "and", not "or"; write a comma, or one rule for each case`)
		}
	}
}

// joiningSemicolon finds the first that stands between two literals, where Prolog reads "or".
// One after a condition does not count, since a comma would continue that.
func joiningSemicolon(source sdk.Source) (logic.Position, bool) {
	depth, inCondition := 0, false
	for words := logic.NewParser(source.Name, source.Text); !words.Done(); {
		switch word := words.Next(); {
		case word.Text == "(" || word.Text == "{":
			depth++
		case word.Text == ")" || word.Text == "}":
			depth--
		case depth > 0:
		case word.Text == ";" && !inCondition:
			return word.Pos, true
		case word.Text == ":" || word.Text == ";" || word.Text == ".":
			inCondition = word.Text == ":"
		}
	}
	return logic.Position{}, false
}
