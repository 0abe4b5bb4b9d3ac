package logic

import (
	"regexp"
	"sync"
)

type habit struct {
	start  *regexp.Regexp
	advice string
}

// habits has what people bring from Prolog, other languages and word processors, and what to write.
var habits = sync.OnceValue(func() []habit {
	at := func(start, advice string) habit { return habit{regexp.MustCompile("^(?:" + start + ")"), advice} }
	return []habit{
		at(`\\\+|¬|(Not|NOT)\b`, `negation is written "not"`),
		at(`=<|≤`, `write "<="`),
		at(`=>|≥`, `write ">="`),
		at(`=?\\=|≠`, `write "!="`),
		at(`=:=|is\b`, `write "=", which also computes`),
		at(`mod\b|rem\b`, `the remainder is written "\"`),
		at(`<-|←|:=|: -|-:|if\b`, `a rule is written "head :- body."`),
		at(`&&|∧|(?i:and)\b`, `a comma means "and"`),
		at(`\|\||∨|->|(?i:or)\b`, "write one rule for each case"),
		at(`//|/\*|# `, `a comment starts with "%", and division is "/"`),
		at(`!`, `there is no cut, and negation is written "not"`),
		at(`\[`, "there are no lists; write a tuple such as (a,b), or a fact for each member"),
		at(`['‘’“”„«`+"`]", `write text in straight double quotes, as "Text"`),
		at(`[−–—]`, `write a plain "-"`),
		at(`\?-|(dynamic|discontiguous|table)\b`, "leave out Prolog's queries and declarations"),
		at(`[\pZ\p{Cf}]`, "replace this invisible character with a plain space"),
		at(`\x00|\x{fffd}`, "save the file as UTF-8"),
		at(`[^[:ascii:]]`, "such text belongs in double quotes"),
	}
})

// advice goes with a syntax error at the start of one of the texts. It is empty for no known habit.
func advice(texts ...string) string {
	for _, text := range texts {
		for _, h := range habits() {
			if h.start.MatchString(text) {
				return "; " + h.advice
			}
		}
	}
	return ""
}
