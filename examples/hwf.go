package examples

import (
	"math/big"
	"math/rand/v2"
	"strings"

	"example.com/abl/examples/internal/formulas"
)

var hwf = &recipe{
	name:          "hwf",
	summary:       "Learn to read digits and operators from the values of formulas alone.",
	concept:       "symbol",
	classes:       strings.Fields("1 2 3 4 5 6 7 8 9 plus minus times divide"),
	glyphs:        "123456789+−×÷",
	targets:       "value/1",
	exclusive:     true,
	defaults:      map[string]string{"examples": "all", "labelled": "0"},
	drawnDefaults: map[string]string{"examples": "4000"},
	invent:        inventFormula,
	adopt:         (*draft).adoptFormulas,
	imagesEach:    7,
	numbered:      true,
}

// inventFormula has lengths in the proportions of the HWF data set.
func inventFormula(random *rand.Rand, _ func() int) example {
	classes := make([]int, []int{1, 3, 5, 5, 7, 7, 7, 7, 7, 7}[random.IntN(10)])
	for i := range classes {
		if classes[i] = random.IntN(formulas.Digits); i%2 == 1 {
			classes[i] = formulas.Digits + random.IntN(len(formulas.Symbols)-formulas.Digits)
		}
	}
	return formulaOf(classes)
}

func formulaOf(classes []int) example {
	digit := func(i int) *big.Rat { return big.NewRat(int64(classes[i]+1), 1) }
	total, term := new(big.Rat), digit(0)
	for i := 1; i < len(classes); i += 2 {
		switch next := digit(i + 1); formulas.Symbols[classes[i]] {
		case '*':
			term.Mul(term, next)
		case '/':
			term.Quo(term, next)
		case '-':
			total, term = total.Add(total, term), next.Neg(next)
		default:
			total, term = total.Add(total, term), next
		}
	}
	return example{classes: classes, target: "(" + strings.Replace(total.Add(total, term).String(), "/", ",", 1) + ")"}
}

// adoptFormulas writes the formulas of a folder with its symbols.
func (d *draft) adoptFormulas(dir string) error {
	data, err := formulas.Read(dir)
	if err != nil {
		return err
	}
	d.origin = "The formulas are HWF's (Li et al., 2020); the symbols are not, but from the Basic Handwritten Math Symbols Dataset."
	d.note("%s So results cannot be compared with published ones.", d.origin)
	d.images = data.Images
	for _, classes := range data.Train {
		d.train = append(d.train, formulaOf(classes))
	}
	for _, classes := range data.Test {
		d.test = append(d.test, formulaOf(classes))
	}
	return nil
}
