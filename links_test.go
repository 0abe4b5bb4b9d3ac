package abl_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	fencedCode  = regexp.MustCompile("(?ms)^```.*?^```$")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`(?:\]\(|src=")([^)"\s]+)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksOfTheManualResolve(t *testing.T) {
	for _, broken := range brokenLinks(t, os.DirFS(".")) {
		t.Error(broken)
	}
}

func TestLinksThatAreBrokenAreFound(t *testing.T) {
	found := brokenLinks(t, fstest.MapFS{
		"README.md": {Data: []byte("[a](docs/a.md#abl-run) [b](docs/a.md#gone) [c](gone.md) [d](https://example.com)")},
		"docs/a.md": {Data: []byte("## `abl run`\n[e](#abl-run) [f](../README.md) `x[0](y)`\n```\n# gone\n```\n")},
	})
	if want := []string{"README.md: docs/a.md#gone", "README.md: gone.md"}; !slices.Equal(found, want) {
		t.Errorf("got %q, want %q", found, want)
	}
}

func brokenLinks(t *testing.T, files fs.FS) (broken []string) {
	top, _ := fs.Glob(files, "*.md")
	pages, _ := fs.Glob(files, "docs/*.md")
	for _, page := range append(top, pages...) {
		text, err := prose(files, page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(text, ""), -1) {
			if target := match[1]; !strings.Contains(target, "://") && !resolves(files, page, target) {
				broken = append(broken, page+": "+target)
			}
		}
	}
	return broken
}

// resolves makes anchors from headings as GitHub does.
func resolves(files fs.FS, page, target string) bool {
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if file != "" {
		page = path.Join(path.Dir(page), file)
	}
	if !hasAnchor {
		_, err := fs.Stat(files, page)
		return err == nil
	}
	text, err := prose(files, page)
	return err == nil && slices.ContainsFunc(heading.FindAllStringSubmatch(text, -1), func(match []string) bool {
		return anchor == strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
	})
}

func prose(files fs.FS, page string) (string, error) {
	content, err := fs.ReadFile(files, page)
	return fencedCode.ReplaceAllString(string(content), ""), err
}
