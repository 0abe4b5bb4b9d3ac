// Package report shows a run or a comparison on one HTML page, which needs no network.
package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/moby/sys/atomicwriter"

	"example.com/abl/host/internal/readable"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// File is the name of the page in the folder of a run or a comparison.
const File = "report.html"

// signature is in every page, by page/frame.html.
const signature = "<footer>Written by abl "

var (
	//go:embed page/*.html
	sources embed.FS
	//go:embed page/style.css
	style string
	//go:embed page/sort.js
	script string
)

// templates are parsed on first use, since every backend is this same binary.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":   func() template.CSS { return template.CSS(style) },
		"script":  func() template.JS { return template.JS(script) },
		"policy":  policy,
		"version": func() string { return sdk.Version },
		"percent": percent, "number": number, "count": readable.Count, "join": strings.Join, "base": filepath.Base,
	}).ParseFS(sources, "page/*.html"))
})

// policy has the browser refuse every request, and every script but ours.
func policy() string {
	digest := sha256.Sum256([]byte(script))
	return fmt.Sprintf("default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'", base64.StdEncoding.EncodeToString(digest[:]))
}

func write(file, name string, page any) error {
	if old, err := os.ReadFile(file); err == nil && len(old) > 0 && !bytes.Contains(old, []byte(signature)) {
		return mistake.Errorf("%s exists, and is not an earlier report; name another file with --out", file)
	}
	var text bytes.Buffer
	if err := templates().ExecuteTemplate(&text, name, page); err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(file, text.Bytes(), 0o644); err != nil {
		return mistake.Errorf("cannot write %s: %w", file, err)
	}
	return nil
}

// percent shows 100% only for all, and 0% only for none.
func percent(share float64) string {
	switch {
	case share > 0.9995 && share < 1:
		return ">99.9%"
	case share > 0 && share < 0.0005:
		return "<0.1%"
	}
	return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
}

// number keeps three digits, or all of those before the point.
func number(value float64) string {
	if math.Abs(value) >= 100 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }
