package prolog

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/abl/sdk/logic"
)

type class uint8

const (
	other class = iota
	blank
	symbol
	solo
	punctuation
	quote
	digit // this and those below can continue a word
	lower
	upper
)

var classes = func() (table [256]class) {
	for kind, members := range map[class]string{
		blank: " \t\r\n\f\v", symbol: `+-*/\^<>=~:.?@#&$`, solo: "!;", punctuation: "()[]{},|", quote: "'\"`",
		digit: "0123456789", lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ_",
	} {
		for _, member := range []byte(members) {
			table[member] = kind
		}
	}
	return table
}()

type tokenKind uint8

const (
	endOfText tokenKind = iota // or anything after an error
	fullStop
	nameToken
	quotedToken // a name in single quotes
	variableToken
	valueToken // a number or a string
	punctuationToken
)

type token struct {
	kind   tokenKind
	text   string // without quotes and escapes for a name, and otherwise as written
	value  logic.Term
	offset int
}

// A lexer holds one token ahead, and keeps its first error.
type lexer struct {
	file, text string
	offset     int // just after the token
	token      token
	err        error

	counted, line, lineStart int // lines are counted only when a position is asked for
}

// position takes offsets in ascending order.
func (l *lexer) position(offset int) logic.Position {
	passed := l.text[l.counted:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		l.line, l.lineStart = l.line+strings.Count(passed, "\n"), l.counted+last+1
	}
	l.counted = offset
	return logic.Position{File: l.file, Line: l.line + 1, Column: offset - l.lineStart + 1}
}

func (l *lexer) fail(format string, args ...any) {
	if l.err == nil {
		l.err = l.position(l.token.offset).Errorf("syntax error: "+format, args...)
	}
	l.token.kind, l.token.text = endOfText, ""
}

func (l *lexer) take(kind tokenKind, length int) {
	l.token.kind, l.token.text = kind, l.text[l.offset:l.offset+length]
	l.offset += length
}

func (l *lexer) advance() {
	if l.skipBlanks(); l.err != nil {
		l.token.kind = endOfText
		return
	}
	l.token.offset = l.offset
	rest := l.text[l.offset:]
	if rest == "" {
		l.take(endOfText, 0)
		return
	}
	switch classes[rest[0]] {
	case punctuation:
		l.take(punctuationToken, 1)
	case lower:
		l.take(nameToken, wideWordLength(rest))
	case upper:
		l.take(variableToken, wideWordLength(rest))
	case solo:
		l.take(nameToken, 1)
	case symbol:
		l.symbols(rest)
	case digit:
		l.number(rest)
	case quote:
		l.quoted(rest)
	default:
		l.wideWord(rest)
	}
}

func (l *lexer) skipBlanks() {
	const noBreakSpace = "\u00a0"
	for l.offset < len(l.text) {
		switch rest := l.text[l.offset:]; {
		case classes[rest[0]] == blank:
			l.offset++
		case strings.HasPrefix(rest, noBreakSpace):
			l.offset += len(noBreakSpace)
		case rest[0] == '%' || l.offset == 0 && strings.HasPrefix(rest, "#!"):
			comment, _, _ := strings.Cut(rest, "\n")
			l.offset += len(comment)
		case strings.HasPrefix(rest, "/*"):
			comment, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				l.token.offset = l.offset
				l.fail("this comment is never closed by */")
				return
			}
			l.offset += len(comment) + len("/**/")
		default:
			return
		}
	}
}

func wordLength(text string) (length int) {
	for length < len(text) && classes[text[length]] >= digit {
		length++
	}
	return length
}

// wideWordLength is wordLength for the letters of any script.
func wideWordLength(text string) int {
	length := wordLength(text)
	for length < len(text) && text[length] >= utf8.RuneSelf {
		letter, size := utf8.DecodeRuneInString(text[length:])
		if !unicode.In(letter, unicode.Letter, unicode.Mark, unicode.Digit) {
			break
		}
		length += size + wordLength(text[length+size:])
	}
	return length
}

func (l *lexer) wideWord(rest string) {
	switch letter, _ := utf8.DecodeRuneInString(rest); {
	case unicode.IsUpper(letter):
		l.take(variableToken, wideWordLength(rest))
	case unicode.IsLetter(letter):
		l.take(nameToken, wideWordLength(rest))
	case unicode.In(letter, unicode.Pi, unicode.Pf):
		l.fail("unexpected character %q; write straight quotes, as in 'Text'", letter)
	case letter == 0 || letter == utf8.RuneError:
		l.fail("unexpected character %q; save the file as UTF-8", letter)
	default:
		l.fail("unexpected character %q; such text belongs in single quotes", letter)
	}
}

func (l *lexer) symbols(rest string) {
	if rest[0] == '.' && (len(rest) == 1 || classes[rest[1]] == blank || rest[1] == '%') {
		l.take(fullStop, 1)
		return
	}
	length := 1
	for length < len(rest) && classes[rest[length]] == symbol {
		length++
	}
	l.take(nameToken, length)
}

var (
	floatSyntax   = regexp.MustCompile(`^[0-9]+(\.[0-9]+([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)`)
	integerSyntax = regexp.MustCompile(`^(0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|[0-9]+)`)
)

func (l *lexer) number(rest string) {
	length := wordLength(rest)
	mayGoOn := length+1 < len(rest) && (rest[length] == '\'' || rest[length] == '.' && classes[rest[length+1]] == digit)
	if n, err := strconv.ParseInt(rest[:length], 10, 32); err == nil && !mayGoOn {
		l.takeValue(length, logic.Number(n))
	} else if strings.HasPrefix(rest, "0'") && len(rest) > 2 {
		l.characterCode(rest)
	} else if text := floatSyntax.FindString(rest); text != "" {
		l.float(text)
	} else {
		l.integer(integerSyntax.FindString(rest))
	}
}

func (l *lexer) takeValue(length int, value logic.Term) {
	l.take(valueToken, length)
	l.token.value = value
}

func (l *lexer) float(text string) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		l.fail("the number %.40s is too large", text)
		return
	}
	mantissa, exponent, scaled := strings.Cut(strconv.FormatFloat(value, 'g', -1, 64), "e")
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if scaled {
		mantissa += "e" + exponent
	}
	l.takeValue(len(text), apply(numberName, logic.String(mantissa)))
}

func (l *lexer) integer(text string) {
	const longest = 10_000
	if len(text) > longest {
		l.fail("a number may have at most %d digits", longest)
		return
	}
	base := 10
	if strings.ContainsAny(text, "xob") {
		base = 0
	}
	value, _ := new(big.Int).SetString(text, base)
	l.takeValue(len(text), numberTerm(value.String()))
}

func numberTerm(text string) logic.Term {
	if n, err := strconv.ParseInt(text, 10, 32); err == nil {
		return logic.Number(n)
	}
	return apply(numberName, logic.String(text))
}
