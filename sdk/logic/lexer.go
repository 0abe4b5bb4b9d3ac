package logic

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const maxTokenBytes = 1 << 20

// A TokenKind classifies tokens.
type TokenKind int

// The kinds of token.
const (
	EndToken        TokenKind = iota // the end of the text, or anything after an error
	IdentifierToken                  // also "not"
	VariableToken
	NumberToken
	StringToken    // with its quotes and escapes
	DirectiveToken // with its #
	SymbolToken    // punctuation or an operator
)

// A Token is a word of the language.
type Token struct {
	Kind   TokenKind
	Text   string
	Pos    Position
	Offset int // in bytes
}

func (t Token) String() string {
	if t.Kind == EndToken {
		return "the end of the text"
	}
	return fmt.Sprintf("%.40q", t.Text)
}

type lexer struct {
	file, text      string
	offset          int
	line, lineStart int
	spanning        bool // a string may span lines
}

func newLexer(file, text string) lexer {
	const byteOrderMark = "\ufeff"
	start := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	return lexer{file: file, text: text, offset: start, line: 1, lineStart: start}
}

func (l *lexer) position() Position {
	return Position{l.file, l.line, l.offset - l.lineStart + 1}
}

func (l *lexer) next() (Token, error) {
	if err := l.skipBlanks(); err != nil {
		return Token{}, err
	}
	token := Token{Pos: l.position(), Offset: l.offset}
	rest := l.text[l.offset:]
	if rest == "" {
		return token, nil
	}
	kind, length := l.scan(rest)
	switch {
	case length > maxTokenBytes:
		return Token{}, token.Pos.Errorf("a name or a string may have at most %d bytes", maxTokenBytes)
	case length > 0:
		token.Kind, token.Text = kind, rest[:length]
		if l.spanning && strings.Contains(token.Text, "\n") {
			l.line, l.lineStart = l.line+strings.Count(token.Text, "\n"), l.offset+strings.LastIndexByte(token.Text, '\n')+1
		}
		l.offset += length
		return token, nil
	case kind == StringToken:
		return Token{}, token.Pos.Errorf(`a string must end on its line, and its only escapes are \", \\ and \n`)
	case rest[0] == '$':
		return Token{}, token.Pos.Errorf("constraint variables ($) are not supported")
	}
	character, _ := utf8.DecodeRuneInString(rest)
	return Token{}, token.Pos.Errorf("unexpected character %q%s", character, advice(rest))
}

func (l *lexer) skipBlanks() error {
	var opened []Position // block comments nest
	for l.offset < len(l.text) {
		switch rest := l.text[l.offset:]; {
		case rest[0] == '\n':
			l.offset++
			l.line, l.lineStart = l.line+1, l.offset
		case strings.HasPrefix(rest, "%*"):
			opened = append(opened, l.position())
			l.offset += 2
		case len(opened) > 0 && strings.HasPrefix(rest, "*%"):
			opened = opened[:len(opened)-1]
			l.offset += 2
		case rest[0] == '%' || len(opened) == 0 && strings.HasPrefix(rest, "#!"):
			comment, _, _ := strings.Cut(rest, "\n")
			if strings.Contains(strings.TrimSpace(comment), "\r") {
				return l.position().Errorf("this comment would swallow the next lines, which end in CR alone; save the file with LF or CRLF")
			}
			l.offset += len(comment)
		case len(opened) > 0 || rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r':
			l.offset++
		default:
			return nil
		}
	}
	if len(opened) > 0 {
		return opened[0].Errorf("this comment is never closed by *%%")
	}
	return nil
}

// scan measures the token at the start of text. The length is 0 if there is none.
func (l *lexer) scan(text string) (TokenKind, int) {
	switch c := text[0]; {
	case isDigit(c):
		return NumberToken, wordLength(text)
	case isLower(c) || isUpper(c) || c == '_':
		word := text[:wordLength(text)]
		if stem := strings.TrimLeft(word, "_"); stem != "" && isLower(stem[0]) {
			return IdentifierToken, len(word)
		} else if stem != "" && isUpper(stem[0]) {
			return VariableToken, len(word)
		}
		return VariableToken, 1
	case c == '"':
		return StringToken, stringLength(text, l.spanning)
	case strings.HasPrefix(text, string(SumPositive)):
		return DirectiveToken, len(SumPositive)
	case c == '#':
		return DirectiveToken, 1 + wordLength(text[1:])
	}
	return SymbolToken, symbolLength(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func wordLength(text string) int {
	for i := range len(text) {
		if c := text[i]; !isDigit(c) && !isLower(c) && !isUpper(c) && c != '_' && c != '\'' {
			return i
		}
	}
	return len(text)
}

func stringLength(text string, spanning bool) int {
	for i := 1; i < len(text) && (text[i] != '\n' || spanning); i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			if i++; i == len(text) || !strings.Contains(`"\n`, text[i:i+1]) {
				return 0
			}
		}
	}
	return 0
}

func symbolLength(text string) int {
	switch text[:min(2, len(text))] {
	case ":-", ":~", "..", "**", "==", "!=", "<>", "<=", ">=":
		return 2
	}
	if strings.IndexByte(`(),.;:{}[]+-*/\&?^~|=<>@`, text[0]) >= 0 {
		return 1
	}
	return 0
}
