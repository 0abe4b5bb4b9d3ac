package main

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const browserTimeout = 2 * time.Minute

// hasBrowser says yes where one is required, so that its absence fails the test.
func hasBrowser() bool {
	_, err := exec.LookPath("chromium")
	return err == nil || os.Getenv("ABL_REQUIRE_CHROMIUM") == "1"
}

// An inspection is what testdata/inspect.html makes of some pages.
type inspection struct {
	Text   string
	Faults []string
	Links  []string // the paths that they lead to
}

// browse PAGE... opens pages in Chromium, and prints their text. It fails if they have any fault, or with !
// if they have none. The faults go to standard error.
func browse(ts *testscript.TestScript, faulty bool, pages []string) {
	site := &site{pages: pages, files: http.FileServer(http.Dir(ts.MkAbs(".")))}
	server := httptest.NewServer(site)
	document, log := runChromium(ts, server.URL+"/?"+url.Values{"page": pages}.Encode())
	server.Close()
	verdict := regexp.MustCompile(`(?s)<output>(.*)</output>`).FindStringSubmatch(document)
	if verdict == nil {
		ts.Fatalf("Chromium gave no verdict:\n%s", log)
	}
	var seen inspection
	ts.Check(json.Unmarshal([]byte(html.UnescapeString(verdict[1])), &seen))
	faults := slices.Concat(seen.Faults, site.strays, regexp.MustCompile(`CONSOLE.*`).FindAllString(log, -1))
	for _, link := range seen.Links {
		if _, err := os.Stat(ts.MkAbs("." + link)); err != nil {
			faults = append(faults, "a link leads nowhere: "+link)
		}
	}
	fmt.Fprintln(ts.Stdout(), seen.Text)
	fmt.Fprintln(ts.Stderr(), strings.Join(faults, "\n"))
	if faulty != (len(faults) > 0) {
		ts.Fatalf("the pages have %d faults", len(faults))
	}
}

// A site serves the inspector and the pages, and notes any other request.
type site struct {
	pages []string
	files http.Handler

	lock   sync.Mutex
	strays []string
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == "/":
		http.ServeFile(w, r, "testdata/inspect.html")
	case slices.Contains(s.pages, r.URL.Path[1:]):
		s.files.ServeHTTP(w, r)
	default:
		s.lock.Lock()
		defer s.lock.Unlock()
		s.strays = append(s.strays, "a page asked for "+r.URL.Path)
	}
}

func runChromium(ts *testscript.TestScript, address string) (document, log string) {
	profile, err := os.MkdirTemp("", "chromium")
	ts.Check(err)
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + profile, "--enable-logging=stderr", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // or it refuses to start
	}
	ctx, cancel := context.WithTimeout(context.Background(), browserTimeout)
	defer cancel()
	var stderr strings.Builder
	command := exec.CommandContext(ctx, "chromium", append(args, address)...)
	command.Stderr, command.WaitDelay = &stderr, browserTimeout
	stdout, err := command.Output()
	if err != nil {
		ts.Fatalf("chromium: %v\n%s", err, &stderr)
	}
	return string(stdout), stderr.String()
}
