package clingo

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// A program is the knowledge as clingo gets it.
type program struct {
	*sdk.Knowledge
	texts     []string // for each source, with every line and column where it was
	optimises bool
}

func prepare(knowledge *sdk.Knowledge, trusted bool) (*program, error) {
	if knowledge.Dialect == sdk.Prolog {
		return nil, mistake.Errorf("clingo does not read Prolog; set abduction.plugin=prolog")
	}
	p := &program{Knowledge: knowledge}
	for _, source := range knowledge.Sources {
		s := &screen{source: source, trusted: trusted, kept: blank(source.Text)}
		if err := s.read(); err != nil {
			return nil, err
		}
		p.texts, p.optimises = append(p.texts, string(s.kept)), p.optimises || s.optimises
	}
	return p, nil
}

// A screen lets through only the tokens that it has seen, so that no directive can hide in
// what it takes for a comment and clingo does not.
type screen struct {
	source    sdk.Source
	trusted   bool
	ours      bool // so it says what is shown
	words     *logic.Parser
	kept      []byte
	optimises bool
}

// blank turns all but the line ends into spaces.
func blank(text string) []byte {
	blanked := bytes.Repeat([]byte{' '}, len(text))
	for i := range len(text) {
		if text[i] == '\n' {
			blanked[i] = '\n'
		}
	}
	return blanked
}

func (s *screen) read() error {
	for s.words = logic.NewParser(s.source.Name, s.source.Text); !s.words.Done(); {
		word := s.words.Peek()
		switch name, _, _ := strings.Cut(strings.ReplaceAll(word.Text, "_", "'"), "'"); name { // clingo ends a directive's name sooner
		case "#script":
			s.script(word)
		case "#include":
			s.words.Failf(word.Pos, "#include is refused, since a run must hold its whole program; list the file under knowledge instead")
		case "#theory":
			s.words.Failf(word.Pos, "#theory is refused, since plain clingo gives theory atoms no meaning")
		case "#program":
			if s.keep(); s.words.Peek().Text != "base" {
				s.words.Failf(word.Pos, "a #program other than base is refused, since it would never be grounded")
			}
		case "#show", "#project": // the task's targets take their place
			s.show()
		case ":~", "#minimize", "#minimise", "#maximize", "#maximise":
			s.optimises = true
			s.keep()
		default:
			s.keep()
		}
	}
	return s.words.Err()
}

func (s *screen) keep() {
	word := s.words.Next()
	if strings.ContainsRune(word.Text, 0) {
		s.words.Failf(word.Pos, "clingo cannot read a string that holds a NUL character")
	}
	copy(s.kept[word.Offset:], word.Text)
}

func (s *screen) show() {
	if s.ours {
		s.keep()
		return
	}
	for !s.words.Done() && !s.words.Accept(".") {
		s.words.Next()
	}
}

var scriptEnd = regexp.MustCompile(`#end\s*\.`)

// script copies code in another language, and reads on after it.
func (s *screen) script(start logic.Token) {
	end := scriptEnd.FindStringIndex(s.source.Text[start.Offset:])
	switch {
	case !s.trusted:
		s.words.Failf(start.Pos, "#script would run the task's own code; pass --trust if you trust this task")
	case end == nil:
		s.words.Failf(start.Pos, "this #script is never closed by #end.")
	default:
		after := start.Offset + end[1]
		copy(s.kept[start.Offset:], s.source.Text[start.Offset:after])
		s.words = logic.NewParser(s.source.Name, string(blank(s.source.Text[:after]))+s.source.Text[after:])
	}
}

// screenCases guards what we write from names and terms, which a run folder could have made up.
func screenCases(text string) (string, error) {
	s := &screen{source: sdk.Source{Name: "the classes, slots and targets", Text: text}, ours: true, kept: blank(text)}
	err := s.read()
	return string(s.kept), err
}

func (p *program) files() string { return sdk.NamesOf(p.Sources) }

func sourceFile(i int) string { return fmt.Sprintf("source%d.lp", i) }

var (
	complaint = regexp.MustCompile(`(?m)^(\S+:\d+:\d+)\S*: (?:error|note): `)
	objection = regexp.MustCompile(`\*\*\* ERROR: \(\w+\): (?:.*@\d+: )?(.+)`) // which has no position, but may have one in clingo's own source
	internals = strings.NewReplacer("[#inc_base];", "", ":-[#inc_base]", "")
)

// refusal puts clingo's complaints in terms of the user's files. It is nil if there are none.
func (p *program) refusal(stderr string) error {
	text, _, _ := strings.Cut(stderr, "*** ")
	if !complaint.MatchString(text) {
		if match := objection.FindStringSubmatch(stderr); match != nil {
			return mistake.Errorf("clingo refuses %s: %s", p.files(), match[1])
		}
		return nil
	}
	text = complaint.ReplaceAllString(internals.Replace(text), "$1: ")
	var names []string
	for i, source := range p.Sources {
		names = append(names, sourceFile(i), source.Name)
	}
	return mistake.Errorf("%s", strings.NewReplacer(names...).Replace(strings.TrimSpace(strings.ReplaceAll(text, "\n\n", "\n"))))
}
