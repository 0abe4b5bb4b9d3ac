package results

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"example.com/abl/host/internal/readable"
)

// lines are the header and the rows, escaped.
func (t *table) lines(escape func(string) string) (lines [][]string) {
	for _, row := range slices.Concat([][]string{t.header}, t.rows) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = escape(readable.Line(cell))
		}
		lines = append(lines, cells)
	}
	return lines
}

// each writes the tables that have rows, with an empty line between them.
func each(tables []*table, write func(*table) string) string {
	var parts []string
	for _, t := range tables {
		if len(t.rows) > 0 {
			parts = append(parts, write(t))
		}
	}
	return strings.Join(parts, "\n")
}

func text(tables ...*table) string     { return each(tables, (*table).text) }
func markdown(tables ...*table) string { return each(tables, (*table).markdown) }

func (t *table) text() string {
	lines, widths := t.lines(strings.Clone), make([]int, len(t.header))
	for _, cells := range lines {
		for i, cell := range cells {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	var page strings.Builder
	fmt.Fprintln(&page, readable.Line(t.title))
	for _, cells := range lines {
		for i, cell := range cells {
			if cells[i] = runewidth.FillRight(cell, widths[i]); i >= t.words {
				cells[i] = runewidth.FillLeft(cell, widths[i])
			}
		}
		fmt.Fprintln(&page, strings.TrimRight("  "+strings.Join(cells, "  "), " "))
	}
	return page.String()
}

// markup is what Markdown, with GitHub's extensions, may read as other than text.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$#:@]")

func escapeMarkdown(text string) string { return markup.ReplaceAllString(text, `\$0`) }

func (t *table) markdown() string {
	var page strings.Builder
	fmt.Fprintf(&page, "## %s\n\n", escapeMarkdown(readable.Line(t.title)))
	for i, cells := range t.lines(escapeMarkdown) {
		if fmt.Fprintf(&page, "| %s |\n", strings.Join(cells, " | ")); i == 0 {
			fmt.Fprintf(&page, "|%s%s\n", strings.Repeat("---|", t.words), strings.Repeat("--:|", len(cells)-t.words))
		}
	}
	return page.String()
}

// latexEscapes also braces what could be read as an argument of the \\ or rule before it, and splits ligatures.
var latexEscapes = strings.NewReplacer(append(mathSymbols(),
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	`"`, `\texttt{\char34}`, "`", `\textasciigrave{}`, `'`, `\textquotesingle{}`, `[`, `{[}`, `*`, `{*}`, `--`, `-{}-{}`,
)...)

// mathSymbols pairs the characters that are common in a setting's name, and that pdfLaTeX refuses, with their commands.
func mathSymbols() (pairs []string) {
	commands := strings.Fields(`alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon
		varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega pm leq geq neq approx infty`)
	for i, symbol := range []rune("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ±≤≥≠≈∞") {
		pairs = append(pairs, string(symbol), `$\`+commands[i]+`$`)
	}
	return pairs
}

// latex is a tabular alone, for the user's own float and caption. A rule parts the tasks.
func (t *table) latex() string {
	var page strings.Builder
	fmt.Fprintf(&page, "%% %s. Needs \\usepackage{booktabs}.\n", latexEscapes.Replace(readable.Line(t.title)))
	fmt.Fprintf(&page, "\\begin{tabular}{%s%s}\n\\toprule\n", strings.Repeat("l", t.words), strings.Repeat("r", len(t.header)-t.words))
	lines := t.lines(latexEscapes.Replace)
	grouped := len(t.rows) > 1 && t.rows[0][0] == t.rows[1][0]
	for i, cells := range lines {
		if i == 1 || i > 1 && grouped && cells[0] != lines[i-1][0] {
			fmt.Fprintln(&page, `\midrule`)
		}
		for n := t.words; n < len(cells) && i > 0; n++ {
			if digits, negative := strings.CutPrefix(cells[n], "-"); negative && digits != "" {
				cells[n] = "$-$" + digits
			}
		}
		fmt.Fprintln(&page, strings.Join(cells, " & "), `\\`)
	}
	return page.String() + "\\bottomrule\n\\end{tabular}\n"
}
