package clingo

import (
	"bufio"
	"context"
	"errors"
	"io"
	"regexp"
	"time"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

// measure grounds without solving, for a limited CPU time. A grounding without end would take clingo
// minutes to fill its memory with, and it would not say where. To count the ground rules would not
// do, since clingo prints none while it works on one aggregate, or on a join that derives nothing.
func (b *backend) measure(ctx context.Context, p *program, cases string) error {
	var rule string
	limit := time.Duration(b.options.Grounding) * time.Second
	result, err := b.read(ctx, p, cases, []string{"--text"}, limit, func(output io.Reader) error {
		rule = ruleInHand(output, limit/4)
		return nil
	})
	switch {
	case err != nil || result.Succeeded():
		return err
	case result.Ending == process.TimedOut && result.Elapsed < time.Duration(b.options.Seconds)*time.Second:
		return p.tooLarge(b.options.Grounding, rule)
	}
	return p.failure(result)
}

// ruleInHand returns the start of the last ground rule, or "" if the output had been silent for long when it ended.
func ruleInHand(output io.Reader, long time.Duration) string {
	var start []byte
	lines, heard := bufio.NewReader(output), time.Now()
	for whole := true; ; {
		part, err := lines.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break // the exit status says why it ended
		}
		if whole {
			start = append(start[:0], part...)
		}
		whole, heard = err == nil, time.Now()
	}
	if time.Since(heard) > long {
		return ""
	}
	return string(start)
}

var groundHead = regexp.MustCompile(`^[-{\d<=]*(_*[a-z][\w']*)?(.*)`)

// tooLarge takes the ground rule at which the limit was passed, if there is one.
func (p *program) tooLarge(seconds int, rule string) error {
	const message = "clingo's grounding passes its limit of %d CPU seconds in %s%.200s\n%s, or raise abduction.grounding"
	const advice = "Bound its recursion and intervals, split it so that each part joins fewer labels"
	if rule == "" {
		return mistake.Errorf(message, seconds, "a rule of "+p.files(), "", "Look for a large aggregate, or a join of many atoms")
	}
	match := groundHead.FindStringSubmatch(rule)
	if pos, found := p.firstRuleFor(match[1]); found {
		return pos.Errorf(message, seconds, "this rule or a later one for "+match[1], ", at "+match[0], advice)
	}
	return mistake.Errorf(message, seconds, "a rule of "+p.files(), ", at "+match[0], advice)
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
