package logictest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

var errInvalid = errors.New("clingo refuses the program")

// Consequences asks clingo for the atoms of the predicates that hold in some optimal answer set.
// It runs no script.
func Consequences(t *testing.T, text string, predicates []sdk.Predicate) (sdk.Conclusion, error) {
	if regexp.MustCompile(`#script|#include|#project`).MatchString(text) {
		return sdk.Conclusion{}, errors.New("the program may run code, or hide answer sets")
	}
	var shown strings.Builder
	for _, predicate := range predicates {
		atom := logic.NewAtom(predicate.Name)
		for i := range predicate.Arity {
			atom.Args = append(atom.Args, logic.Variable(fmt.Sprint("X", i)))
		}
		fmt.Fprintf(&shown, "#show holds(%q,(%s)) : %s.\n", predicate.Name, logic.Function{Args: atom.Args}, atom)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, cmp.Or(os.Getenv("ABL_CLINGO"), "clingo"),
		"0", "-V0", "-Wnone", "--enum-mode=brave", "--opt-mode=optN", "--quiet=1", `--out-ifs=\n`)
	command.Stdin = strings.NewReader(shown.String() + text)
	output, err := command.Output()
	switch command.ProcessState.ExitCode() {
	case 20:
		return sdk.Conclusion{Violated: true}, nil
	case 30:
		return sdk.Conclusion{Targets: shownAtoms(string(output))}, nil
	case 65:
		return sdk.Conclusion{}, errInvalid
	}
	return sdk.Conclusion{}, fmt.Errorf("clingo did not finish: %w", err)
}

var shownAtom = regexp.MustCompile(`(?m)^holds\("(-?[\w']+)",\((.*?),?\)\)$`)

func shownAtoms(output string) (atoms []string) {
	for _, parts := range shownAtom.FindAllStringSubmatch(output, -1) {
		atoms = append(atoms, strings.TrimSuffix(parts[1]+"("+parts[2]+")", "()"))
	}
	slices.Sort(atoms)
	return slices.Compact(atoms)
}

// mentioned lists every predicate that a program might have, without parsing it.
func mentioned(text string) (predicates []sdk.Predicate) {
	const mostArguments = 6
	names := regexp.MustCompile(`-?\b_*[a-z][\w']*\(?`).FindAllString(regexp.MustCompile(`%.*`).ReplaceAllString(text, ""), -1)
	slices.Sort(names)
	for _, word := range slices.Compact(names) {
		name, applied := strings.CutSuffix(word, "(")
		for arity := 0; (arity == 0 || applied && arity <= mostArguments) && strings.TrimPrefix(name, "-") != "not"; arity++ {
			predicates = append(predicates, sdk.Predicate{Name: name, Arity: arity})
		}
	}
	return predicates
}

// A Reasoner gives the target atoms that hold in some optimal answer set of a program without labels.
type Reasoner func(context.Context, *sdk.Knowledge) (sdk.Conclusion, error)

// Compare checks that the reasoner answers a program as clingo does, or refuses it by name.
func (deduce Reasoner) Compare(t *testing.T, text string) Verdict {
	targets := mentioned(text)
	got, err := deduce(t.Context(), &sdk.Knowledge{Sources: []sdk.Source{{Name: "rules.lp", Text: text}}, Targets: targets})
	if err != nil {
		return Refusal(t, err, func() bool { _, err := Consequences(t, text, nil); return errors.Is(err, errInvalid) })
	}
	want, err := Consequences(t, text, targets)
	if errors.Is(err, errInvalid) {
		t.Error(err)
	} else if err != nil {
		return Read
	}
	if slices.Sort(got.Targets); got.Violated {
		got.Targets = nil
	}
	if diff := gocmp.Diff(fmt.Sprint(want.Violated, want.Targets), fmt.Sprint(got.Violated, slices.Compact(got.Targets))); diff != "" {
		t.Errorf("-clingo +ours:\n%.2000s", diff)
	}
	return Agreed
}

// CompareFile is Compare for Corpus.
func (deduce Reasoner) CompareFile(t *testing.T, path string) Verdict {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return deduce.Compare(t, string(text))
}
