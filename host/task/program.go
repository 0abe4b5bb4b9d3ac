package task

import (
	"errors"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

var (
	positioned  = regexp.MustCompile(`^(.*?:\d+(?::\d+)?): (.*)$`)
	placeInText = regexp.MustCompile(`^column \d+: `)
)

// FindingsOf splits an error into its mistakes, each of which starts a line with its position.
func FindingsOf(err error) (findings []Finding) {
	if mistakes, ok := errors.AsType[Mistakes](err); ok {
		return mistakes
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		switch parts := positioned.FindStringSubmatch(line); {
		case parts != nil:
			findings = append(findings, Finding{parts[1], parts[2]})
		case findings == nil:
			findings = []Finding{{Message: line}}
		default:
			findings[len(findings)-1].Message += "\n" + line
		}
	}
	return findings
}

// reason returns the message of a syntax error, without its position.
func reason(err error) string { return placeInText.ReplaceAllString(FindingsOf(err)[0].Message, "") }

// readRules gives accents the one form that classes and tables have, as strings are compared by their bytes.
func readRules(log *Log, path located) string {
	text, _ := readText(log, path)
	return norm.NFC.String(text)
}

// readProgram reads a program, and checks its syntax.
func readProgram(log *Log, path located) sdk.Source {
	text := readRules(log, path)
	if _, err := logic.Parse(path.text, text); err != nil {
		finding := FindingsOf(err)[0]
		if isProlog(path.text) {
			finding.Message += "; if this is Prolog, set abduction.plugin=prolog"
		}
		log.Addf(finding.Position, "%s", finding.Message)
	}
	return sdk.Source{Name: path.text, Text: text}
}

// withFullStop adds the one that is easily left off a lone statement.
func withFullStop(text string) string {
	if text = strings.TrimSpace(text); strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}

// rules reads a list of rules, and prints each in the usual way.
func (r *specReader) rules(n *node) []string {
	var rules []string
	for _, entry := range r.scalars(n) {
		rule, err := logic.ParseRule(withFullStop(norm.NFC.String(entry.text)))
		if err != nil {
			r.Addf(entry.position, "%q is not one rule: %s; in [...], quote a rule that holds a comma", entry.text, reason(err))
			continue
		}
		if err := analysis.Safe(rule); err != nil {
			r.Addf(entry.position, "in %s %s", rule, reason(err))
		}
		rules = append(rules, rule.String())
	}
	return rules
}

// A vocabulary has the constants and strings of a task, to tell what a bare word in a table stands for.
type vocabulary struct {
	names *lexicon
	terms []logic.Term // for each of the names
	// arguments has, by a name, the tokens that follow it and a bracket.
	arguments map[string][]string
}

func newVocabulary(concepts []sdk.Concept, sources []sdk.Source) *vocabulary {
	v := &vocabulary{names: newLexicon(), arguments: map[string][]string{}}
	v.names.fold = foldJoints
	for _, concept := range concepts {
		for _, class := range concept.Classes {
			v.add(class)
		}
	}
	for _, source := range sources {
		for words := logic.NewParser(source.Name, source.Text); !words.Done(); {
			word := words.Next()
			if word.Kind == logic.IdentifierToken || word.Kind == logic.StringToken {
				v.add(word.Text)
			}
			if word.Kind == logic.IdentifierToken && words.Accept("(") {
				v.arguments[word.Text] = append(v.arguments[word.Text], words.Peek().Text)
			}
		}
	}
	return v
}

func (v *vocabulary) add(text string) {
	term, err := logic.ParseTerm(text)
	if err != nil {
		return
	}
	if v.names.add(logic.NameOfTerm(term)); len(v.terms) < len(v.names.words) {
		v.terms = append(v.terms, term)
	}
}

func (v *vocabulary) find(word string) (logic.Term, bool) {
	if i, known := v.names.find(word); known {
		return v.terms[i], true
	}
	return nil, false
}
