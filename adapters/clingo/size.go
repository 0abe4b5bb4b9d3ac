package clingo

import (
	"bufio"
	"context"
	"errors"
	"io"
	"regexp"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/mistake"
)

// bytesEach is the length of a ground rule that counts as one more towards the limit.
const bytesEach = 64

// measure grounds without solving, and stops at the default reasoner's limit on size. A grounding
// without end would take clingo minutes to fill its memory with, and it would not say where.
func (b *backend) measure(ctx context.Context, p *program, cases string) error {
	result, err := b.read(ctx, p, cases, []string{"--text"}, p.countRules)
	if err != nil || result.Succeeded() {
		return err
	}
	return p.failure(result)
}

func (p *program) countRules(output io.Reader) error {
	lines, start := bufio.NewReader(output), []byte(nil)
	for size, whole := 0, true; size <= ground.MaxSize; {
		part, err := lines.ReadSlice('\n')
		if whole {
			start = append(start[:0], part...)
		}
		if whole = err == nil; !whole && !errors.Is(err, bufio.ErrBufferFull) {
			return nil // the exit status says why it ended
		}
		size += 1 + len(part)/bytesEach
	}
	return p.tooLarge(string(start))
}

var groundHead = regexp.MustCompile(`^[-{\d<=]*(_*[a-z][\w']*)?(.*)`)

// tooLarge takes the ground rule at which the limit was passed.
func (p *program) tooLarge(rule string) error {
	const message = "%w of %d ground rules in %s, at %.200s\nBound its recursion and intervals, or split it so that each part joins fewer labels"
	match := groundHead.FindStringSubmatch(rule)
	if pos, found := p.firstRuleFor(match[1]); found {
		return pos.Errorf(message, ground.ErrTooLarge, ground.MaxSize, "this rule or a later one for "+match[1], match[0])
	}
	return mistake.Errorf(message, ground.ErrTooLarge, ground.MaxSize, "a rule of "+p.files(), match[0])
}

// firstRuleFor finds a rule whose head starts with a name, and that has a variable or an interval.
func (p *program) firstRuleFor(name string) (logic.Position, bool) {
	for i, text := range p.texts {
		for words := logic.NewParser(p.Sources[i].Name, text); !words.Done(); {
			start, head, open := words.Peek().Pos, "", false
			for !words.Done() && !words.Accept(".") {
				word := words.Next()
				if head == "" && (word.Kind == logic.IdentifierToken || word.Text == ":-") {
					head = word.Text
				}
				open = open || word.Kind == logic.VariableToken || word.Text == ".."
			}
			if open && head == name {
				return start, true
			}
		}
	}
	return logic.Position{}, false
}
