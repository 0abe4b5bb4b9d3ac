package prolog

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/abl/sdk/logic"
)

func (l *lexer) quoted(rest string) {
	content, length := l.unquote(rest)
	switch {
	case l.err != nil:
	case !utf8.ValidString(content):
		l.fail("the text %.40q is not UTF-8; save the file as UTF-8", content)
	case rest[0] == '"':
		l.takeValue(length, stringTerm(content))
	case rest[0] == '`' && len(content) > maxTerms:
		l.fail("a list of codes may have at most %d members", maxTerms)
	case rest[0] == '`':
		var codes []logic.Term
		for _, code := range content {
			codes = append(codes, logic.Number(code))
		}
		l.takeValue(length, List(codes...))
	case isReserved(content):
		l.fail("the name %.40q is reserved; choose another", content)
	default:
		l.take(quotedToken, length)
		l.token.text = content
	}
}

// unquote returns what stands between the quotes at the start of text, and their whole length.
func (l *lexer) unquote(text string) (string, int) {
	var content strings.Builder
	for i := 1; i < len(text) && l.err == nil; {
		switch c := text[i]; {
		case c == '\\':
			meaning, length := l.escape(text[i:])
			content.WriteString(meaning)
			i += length
		case c != text[0]:
			content.WriteByte(c)
			i++
		case i+1 < len(text) && text[i+1] == c:
			content.WriteByte(c)
			i += 2
		default:
			return content.String(), i + 1
		}
	}
	l.fail("this %c is never closed", text[0])
	return "", 0
}

var (
	escapes = map[string]string{
		"a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "s": " ", "t": "\t", "v": "\v",
		`\`: `\`, "'": "'", `"`: `"`, "`": "`", "\n": "",
	}
	codeEscape = regexp.MustCompile(`^\\(?:([0-7]+)\\?|x([[:xdigit:]]+)\\?|u([[:xdigit:]]{4})|U([[:xdigit:]]{8}))`)
)

func (l *lexer) escape(text string) (meaning string, length int) {
	if meaning, ok := escapes[text[1:min(2, len(text))]]; ok {
		return meaning, 2
	}
	if parts := codeEscape.FindStringSubmatch(text); parts != nil {
		base := 16
		if parts[1] != "" {
			base = 8
		}
		if code, err := strconv.ParseInt(strings.Join(parts[1:], ""), base, 32); err == nil && utf8.ValidRune(rune(code)) {
			return string(rune(code)), len(parts[0])
		}
	}
	l.fail(`unknown escape %.2q; write a backslash as \\`, text)
	return "", 1
}

// characterCode reads 0'c.
func (l *lexer) characterCode(rest string) {
	const prefix = len("0'")
	code, length := utf8.DecodeRuneInString(rest[prefix:])
	if code == '\\' {
		var meaning string
		meaning, length = l.escape(rest[prefix:])
		code, _ = utf8.DecodeRuneInString(meaning)
	} else if strings.HasPrefix(rest[prefix:], "''") {
		length = 2
	}
	if l.err == nil {
		l.takeValue(prefix+length, logic.Number(code))
	}
}

// enclose writes text between quotes, on one line.
func enclose(out *strings.Builder, text string, mark rune) {
	out.WriteRune(mark)
	for _, c := range text {
		switch {
		case c == mark || c == '\\':
			out.WriteString(`\` + string(c))
		case unicode.IsPrint(c):
			out.WriteRune(c)
		default:
			fmt.Fprintf(out, `\x%x\`, c)
		}
	}
	out.WriteRune(mark)
}
