package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile     tokenKind = iota // also after a mistake
	endOfLine                      // in N-Triples and N-Quads only
	iriToken                       // without brackets and escapes
	prefixedToken                  // without escapes
	blankToken                     // without _:
	stringToken                    // without quotes and escapes
	numberToken
	atToken // a language tag or directive, without @
	symbol  // punctuation or a keyword
)

type token struct {
	kind tokenKind
	text string
}

// A lexer splits Turtle, N-Triples and N-Quads into the terminals of the RDF 1.1 grammars.
type lexer struct {
	in     *lines
	rest   string // of the line
	byLine bool   // the format is N-Triples or N-Quads
	err    error  // the first mistake
}

var numberPattern = regexp.MustCompile(`^[+-]?((\d+\.?\d*|\.\d+)[eE][+-]?\d+|\d*\.\d+|\d+)`)

func (l *lexer) fail(format string, args ...any) token {
	if l.err == nil {
		l.err = l.in.errorf(format, args...)
	}
	return token{}
}

// failAtEnd reports an open construct, which on an unfinished last line is a sign of a cut.
func (l *lexer) failAtEnd(what string) token {
	if !l.in.ended() {
		return l.fail("%s is not closed: %s", what, cutOff)
	}
	return l.fail("%s is not closed on its line", what)
}

func (l *lexer) nextLine() bool {
	if !l.in.next() {
		l.err = l.in.err()
		return false
	}
	if l.rest = string(l.in.text); !utf8.ValidString(l.rest) {
		l.fail(notUTF8)
	}
	return l.err == nil
}

func (l *lexer) take(kind tokenKind, size int) token {
	t := token{kind, l.rest[:size]}
	l.rest = l.rest[size:]
	return t
}

func (l *lexer) next() token {
	for l.err == nil && (l.rest != "" || l.nextLine()) {
		switch l.rest[0] {
		case ' ', '\t':
			l.rest = l.rest[1:]
		case '\r', '\n':
			if end := l.take(endOfLine, 1); l.byLine {
				return end
			}
		case '#':
			l.rest = l.rest[span(l.rest, func(c rune) bool { return c != '\r' && c != '\n' }):]
		default:
			return l.terminal()
		}
	}
	return token{}
}

func (l *lexer) terminal() token {
	switch c := l.rest[0]; {
	case c == '<':
		return l.iri()
	case c == '"' || c == '\'' && !l.byLine:
		return l.quoted()
	case c == '@':
		l.rest = l.rest[1:]
		return l.take(atToken, span(l.rest, func(c rune) bool { return isLetter(c) || isDigit(c) || c == '-' }))
	case strings.HasPrefix(l.rest, "_:"):
		return l.blank()
	case strings.HasPrefix(l.rest, "^^"):
		return l.take(symbol, 2)
	case isDigit(rune(c)) || c == '+' || c == '-' || c == '.' && len(l.rest) > 1 && isDigit(rune(l.rest[1])):
		if number := numberPattern.FindString(l.rest); number != "" {
			return l.take(numberToken, len(number))
		}
	case c == ':' || isNameStart(firstRune(l.rest)):
		return l.name()
	}
	return l.take(symbol, utf8.RuneLen(firstRune(l.rest)))
}

var outsideIRIs = func() (set [256]bool) {
	for c := range set {
		set[c] = c <= ' ' || strings.ContainsRune("<>\"{}|^`\\", rune(c))
	}
	return set
}()

func (l *lexer) iri() token {
	var unescaped []byte
	for l.rest = l.rest[1:]; ; {
		end := 0
		for end < len(l.rest) && !outsideIRIs[l.rest[end]] {
			end++
		}
		plain := l.take(iriToken, end)
		c, size := firstRune(l.rest), 0
		switch {
		case l.rest == "" || c == '\r' || c == '\n':
			return l.failAtEnd("an IRI")
		case c == '>':
			if l.rest = l.rest[1:]; unescaped != nil {
				plain.text = string(unescaped) + plain.text
			}
			return plain
		case c == '\\':
			if c, size = unicodeEscape(l.rest); size == 0 {
				return l.badEscape()
			}
		}
		if c < utf8.RuneSelf && outsideIRIs[c] {
			return l.fail("an IRI cannot hold %q; write it as %%%02X, or close the IRI with >", c, c)
		}
		unescaped, l.rest = utf8.AppendRune(append(unescaped, plain.text...), c), l.rest[size:]
	}
}

// unicodeEscape reads \uXXXX or \UXXXXXXXX. The size is 0 if text opens with anything else.
func unicodeEscape(text string) (c rune, size int) {
	if size = len(`\uXXXX`); strings.HasPrefix(text, `\U`) {
		size = len(`\UXXXXXXXX`)
	}
	if len(text) < size || text[1] != 'u' && text[1] != 'U' {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[2:size], 16, 31)
	if err != nil || !utf8.ValidRune(rune(code)) {
		return 0, 0
	}
	return rune(code), size
}

func (l *lexer) badEscape() token {
	return l.fail("%.10q does not open with an escape that is allowed here; mend or remove it", l.rest)
}

func (l *lexer) quoted() token {
	quote, opened := l.rest[:1], l.in.position
	long := !l.byLine && strings.HasPrefix(l.rest, quote+quote+quote)
	if long {
		quote = l.rest[:3]
	}
	var text strings.Builder
	for l.rest = l.rest[len(quote):]; l.err == nil; {
		end := strings.IndexAny(l.rest, "\"'\\\r\n")
		if end < 0 && long && l.rest == "" && text.Len() <= mostLineBytes && l.nextLine() {
			continue
		}
		text.WriteString(l.take(stringToken, max(end, 0)).text)
		switch {
		case end < 0 && long && text.Len() > mostLineBytes:
			l.in.position = opened
			l.fail("the long string that opens here is over the limit of %d MiB; close it", mostLineBytes>>20)
		case end < 0 && long:
			l.in.position = opened
			l.fail("the long string that opens here is not closed; close it, or if the file is cut off, download it again")
		case end < 0 || !long && (l.rest[0] == '\r' || l.rest[0] == '\n'):
			l.failAtEnd("a string")
		case strings.HasPrefix(l.rest, quote):
			l.rest = l.rest[len(quote):]
			return token{stringToken, text.String()}
		case l.rest[0] == '\\':
			text.WriteRune(l.stringEscape())
		default:
			text.WriteString(l.take(stringToken, 1).text)
		}
	}
	return token{}
}

func (l *lexer) stringEscape() rune {
	const letters, meanings = `tbnrf"'\`, "\t\b\n\r\f\"'\\"
	c, size := unicodeEscape(l.rest)
	if i := strings.IndexRune(letters, firstRune(l.rest[1:])); i >= 0 {
		c, size = rune(meanings[i]), 2
	}
	if size == 0 {
		l.badEscape()
	}
	l.rest = l.rest[size:]
	return c
}

func (l *lexer) blank() token {
	l.rest = l.rest[len("_:"):]
	if !isLocalStart(firstRune(l.rest)) {
		return l.fail("a blank node needs a label that opens with a letter, a digit or _")
	}
	return l.take(blankToken, dottedName(l.rest))
}

// name reads a keyword or a prefixed name.
func (l *lexer) name() token {
	prefix := dottedName(l.rest)
	if !strings.HasPrefix(l.rest[prefix:], ":") {
		return l.take(symbol, prefix)
	}
	name := l.take(prefixedToken, prefix+1+localName(l.rest[prefix+1:]))
	name.text = strings.ReplaceAll(name.text, `\`, "")
	return name
}

// dottedName measures a prefix or a blank node's label. A dot at its end closes the statement.
func dottedName(text string) int {
	return len(strings.TrimRight(text[:span(text, func(c rune) bool { return c == '.' || isNameRune(c) })], "."))
}

func localName(text string) (size int) {
	const hex = "0123456789abcdefABCDEF"
	for at := 0; at < len(text); {
		c, width := utf8.DecodeRuneInString(text[at:])
		switch rest := text[at+width:]; {
		case c == ':' || isLocalStart(c) || at > 0 && (c == '.' || isNameRune(c)):
		case c == '%' && len(rest) >= 2 && strings.Trim(rest[:2], hex) == "":
			width += 2
		case c == '\\' && rest != "" && strings.IndexByte(`_~.-!$&'()*+,;=/?#@%`, rest[0]) >= 0:
			width++
		default:
			return size
		}
		if at += width; c != '.' {
			size = at
		}
	}
	return size
}

// span returns the number of bytes at the start of text whose runes pass a test.
func span(text string, passes func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, passes))
}

// firstRune returns 0 for an empty text.
func firstRune(text string) rune {
	for _, c := range text {
		return c
	}
	return 0
}

// nameStarts are the ranges of PN_CHARS_BASE beyond ASCII.
var nameStarts = [][2]rune{
	{0xC0, 0xD6}, {0xD8, 0xF6}, {0xF8, 0x2FF}, {0x370, 0x37D}, {0x37F, 0x1FFF}, {0x200C, 0x200D},
	{0x2070, 0x218F}, {0x2C00, 0x2FEF}, {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF},
}

func isNameStart(c rune) bool {
	if c < utf8.RuneSelf {
		return isLetter(c)
	}
	return slices.ContainsFunc(nameStarts, func(r [2]rune) bool { return r[0] <= c && c <= r[1] })
}

func isLocalStart(c rune) bool { return isNameStart(c) || isDigit(c) || c == '_' }

func isNameRune(c rune) bool {
	return isLocalStart(c) || c == '-' || c == 0xB7 || 0x300 <= c && c <= 0x36F || c == 0x203F || c == 0x2040
}
