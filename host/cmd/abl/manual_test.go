package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

// A block is a piece of fenced code in the manual.
type block struct{ position, language, text string }

var fence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

func blocksOf(t *testing.T, page string) (blocks []block) {
	content, err := os.ReadFile(page)
	must(t, err)
	text := string(content)
	for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
		position := fmt.Sprint(filepath.Base(page), ":", strings.Count(text[:at[0]], "\n")+1)
		blocks = append(blocks, block{position, text[at[2]:at[3]], text[at[4]:at[5]]})
	}
	return blocks
}

func manualBlocks(t *testing.T, languages ...string) (blocks []block) {
	pages, _ := filepath.Glob("../../../docs/*.md")
	for _, page := range append(pages, "../../../README.md") {
		blocks = append(blocks, blocksOf(t, page)...)
	}
	if blocks = slices.DeleteFunc(blocks, func(b block) bool { return !slices.Contains(languages, b.language) }); len(blocks) == 0 {
		t.Fatal("the manual has no block of", languages)
	}
	return blocks
}

var (
	commandLine = regexp.MustCompile(`(?m)^(?:\$ )?(?:bin/)?abl ((?:.*\\\n)*.*)`)
	isPattern   = regexp.MustCompile(`\[--|--(?:seed|row|jobs|threads) [A-Z$]`)
	shellsPart  = regexp.MustCompile(` +(?:[#>|]|&&) .*`)
)

// Most of the manual's commands need data or take minutes, so they are only parsed.
func TestManualCommandsParse(t *testing.T) {
	for _, block := range manualBlocks(t, "", "sh", "console") {
		for _, line := range commandLine.FindAllStringSubmatch(block.text, -1) {
			if err := parseCommand(shellsPart.ReplaceAllString(line[1], "")); err != nil && !isPattern.MatchString(line[1]) {
				t.Errorf("%s: %s: %v", block.position, line[0], err)
			}
		}
	}
	if parseCommand("run task --fast") == nil || parseCommand("predict run") == nil {
		t.Error("a wrong command is taken")
	}
}

func parseCommand(line string) error {
	words, err := shellquote.Split(line)
	if err != nil {
		return err
	}
	root := new(app).root()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	command, rest, err := root.Find(words)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	if err := command.ParseFlags(rest); err != nil {
		return err
	}
	return errors.Join(command.ValidateArgs(command.Flags().Args()), command.ValidateRequiredFlags())
}

// TestTutorial saves each block that starts by naming its file, and runs each command after a prompt.
func TestTutorial(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	writeCanteen(t, folder)
	for _, block := range blocksOf(t, "../../../docs/tutorial.md") {
		if heading, _, _ := strings.Cut(block.text, "\n"); block.language == "prolog" {
			must(t, os.WriteFile(filepath.Join(folder, strings.TrimPrefix(heading, "% ")), []byte(block.text), 0o600))
		}
		for _, step := range strings.Split("\n"+block.text, "\n$ ")[1:] {
			line, shown, _ := strings.Cut(strings.ReplaceAll(step, "\\\n", ""), "\n")
			if printed := runLine(t, folder, line); !shows(strings.Fields(shown), strings.Fields(printed)) {
				t.Errorf("%s: %s printed\n%s", block.position, line, printed)
			}
		}
	}
}

// runLine returns standard output.
func runLine(t *testing.T, folder, line string) string {
	words, err := shellquote.Split(line)
	must(t, err)
	if words[0] == "cat" {
		text, err := os.ReadFile(filepath.Join(folder, words[1]))
		must(t, err)
		return string(text)
	}
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Dir, command.Stderr = folder, &complaints
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, &complaints)
	}
	return string(printed)
}

// shows reports whether the words of the manual are those that were printed, where ... stands for any.
func shows(shown, printed []string) bool {
	switch {
	case len(shown) == 0:
		return len(printed) == 0
	case shown[0] == "...":
		return shows(shown[1:], printed) || len(printed) > 0 && shows(shown, printed[1:])
	}
	return len(printed) > 0 && sameWord(shown[0], printed[0]) && shows(shown[1:], printed[1:])
}

var decimal = regexp.MustCompile(`\d+\.\d+`)

// sameWord lets a measured figure differ a little, as it does between sorts of processor.
func sameWord(shown, printed string) bool {
	a, _ := strconv.ParseFloat(decimal.FindString(shown), 64)
	b, _ := strconv.ParseFloat(decimal.FindString(printed), 64)
	return decimal.ReplaceAllString(shown, "#") == decimal.ReplaceAllString(printed, "#") && math.Abs(a-b) <= 0.05*max(a, 1)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
