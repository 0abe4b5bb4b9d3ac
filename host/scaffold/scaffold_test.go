package scaffold_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npz"
	"gonum.org/v1/gonum/mat"

	"example.com/abl/host/scaffold"
	"example.com/abl/host/task"
	"example.com/abl/sdk/mistake"
)

type files = map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enter makes a working folder of the files, some images and an array.
func enter(t *testing.T, own files) {
	t.Chdir(t.TempDir())
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	all := files{"rows.csv": "0.5,1\n1.5,2\n2.5,3\n3.5,4\n"}
	for _, name := range []string{"pics/1", "pics/2", "pics/3", "pics/tea/4", "known/Thé vert/1", "known/Ankle boot/1", "known/null/1"} {
		all[name+".png"] = picture.String()
	}
	maps.Copy(all, own)
	for name, content := range all {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

// archive is a .npz file of some arrays, each 2 x 2.
func archive(t *testing.T, names ...string) string {
	var file strings.Builder
	arrays := npz.NewWriter(&file)
	for _, name := range names {
		must(t, arrays.Write(name+".npy", mat.NewDense(2, 2, nil)))
	}
	must(t, arrays.Close())
	return file.String()
}

// write takes the table from t.csv, and rules from r.lp if there is one.
func write(t *testing.T, req scaffold.Request, own files) (*scaffold.Draft, error) {
	enter(t, own)
	if req.Dir, req.Table = "task", "t.csv"; req.Items == "" {
		req.Items = "pics"
	}
	if own["r.lp"] != "" {
		req.Rules = []string{"r.lp"}
	}
	return scaffold.Write(req)
}

// reading loads what was written, and describes it as the loader understands it.
func reading(t *testing.T, dir string) string {
	t.Helper()
	spec, err := task.ReadSpec(dir, []string{"data.split=null"}, false)
	must(t, err)
	loaded, err := spec.Load(t.Context(), t.TempDir(), 1)
	must(t, err)
	knowledge, first := loaded.Problem.Knowledge, loaded.Problem.Train[0]
	var concepts []string
	for _, concept := range knowledge.Concepts {
		concepts = append(concepts, fmt.Sprint(concept.Name, concept.Classes))
	}
	return fmt.Sprint(loaded.Layout.Slots, knowledge.Targets, first.Observed.True, concepts, len(loaded.Problem.Kinds[0].Labelled))
}

func TestWhatIsWrittenLoads(t *testing.T) {
	const sum = "total(X+Y) :- digit(a,X), digit(b,Y), known(X), known(Y). known(0..2)."
	ab := []string{"a", "b"}
	for name, c := range map[string]struct {
		request scaffold.Request
		files   files
		want    string // slots, targets, the first row's target, concepts, and the count of labelled items
		says    []string
	}{
		"a spreadsheet": {
			scaffold.Request{Labelled: "known"},
			files{"t.csv": "\ufeffOrders;;;;\r\n;;;;\r\nDate;Left photo;Right photo;Total;Notes\r\n01.03.2024;1.png;2.png;7,00;\"a; b\"\r\n02.03.2024;2.png;3.png;3;\r\n"},
			`[left_photo right_photo] [total/1] [total(7)] [category["Ankle boot" null "Thé vert"]] 3`,
			[]string{`"Total" is the target, because of its name`, `Ignored  "Date", "Notes"`, "Write the rules that derive total/1"},
		},
		"one header with two meanings": {
			scaffold.Request{Labelled: "l.csv"},
			files{
				"t.csv": ",x,y,label\n0,1.png,2.png,Yes\n1,2.png,3.png,No\n", "l.csv": "file,label,who\n1.png,Ankle boot,me\n2.png,cap,you\n",
				"r.lp": "fits :- garment(x,G), garment(y,H), goes(G,H). goes(ankle_boot,cap). goes(cap,scarf).",
			},
			`[x y] [fits/0] [fits] [garment[ankle_boot cap scarf]] 2`,
			[]string{"garment/2 is a concept", "include scarf", `"label" has the labels of garment`},
		},
		"a data frame with a MultiIndex": {
			scaffold.Request{}, files{"t.csv": ",,First,Second,Total\n0,0,1.png,,2\n0,1,1.png,2.png,2\n1,0,3.png,2.png,1\n", "r.lp": sum},
			"[a b] [total/1] [total(2)] [digit[0 1 2]] 0", nil,
		},
		"R's write.table of row numbers": {
			scaffold.Request{Items: "rows.csv"}, files{"t.csv": "\"x\" \"y\" \"total\"\n\"1\" 0 NA 1e+05\n\"2\" 2 3 NA\n", "r.lp": sum},
			"[a b] [total/1] [total(100000)] [digit[0 1 2]] 0", nil,
		},
		"joined files, with a column that the rules derive on the way": {
			scaffold.Request{},
			files{"t.csv": "a,b,Total (g),Heavy\n1.png,2.png,4,WAHR\na,b,Total (g),Heavy\n2.png,3.png,1,FALSCH\n", "r.lp": sum + "heavy :- total(4)."},
			"[a b] [heavy/0] [heavy] [digit[0 1 2]] 0", []string{`"Total (g)" is ignored, though the rules may derive it`},
		},
		"a title with as many cells as the header": {
			scaffold.Request{}, files{"t.csv": "Sums, batch 2, March\nFirst,Second,Total\n1.png,2.png,2\n", "r.lp": sum},
			`[a b] [total/1] [total(2)] [digit[0 1 2]] 0`, []string{`"Second" is the rules' slot b`},
		},
		"slots by order": {
			scaffold.Request{}, files{"t.csv": "First,Second,Total\n1.png,2.png,2\n", "r.lp": sum},
			`[a b] [total/1] [total(2)] [digit[0 1 2]] 0`, []string{`"First" is the rules' slot a`},
		},
		"slots by a word": {
			scaffold.Request{}, files{"t.csv": "Photo B,Photo A,Total\n1.png,2.png,2\n", "r.lp": sum},
			`[b a] [total/1] [total(2)] [digit[0 1 2]] 0`, nil,
		},
		"an array with slots that a variable reads": {
			scaffold.Request{Items: "rows.csv"},
			files{"t.csv": "first,second,total\n0,1,2\n", "r.lp": "total(N) :- N = #count { S : digit(S,1) }, digit(first,0)."},
			"[first second] [total/1] [total(2)] [digit[0 1]] 0", []string{`"second" are those of items`},
		},
		"an array with the rules' slots": {
			scaffold.Request{Items: "rows.csv"}, files{"t.csv": "shelf,a,b,total\n1,0,1,2\n", "r.lp": sum},
			`[a b] [total/1] [total(2)] [digit[0 1 2]] 0`, []string{`Ignored  "shelf"`},
		},
		"images by number": {
			scaffold.Request{}, files{"t.csv": "a,b,Total\n1,3,2\n", "r.lp": sum},
			`[a b] [total/1] [total(2)] [digit[0 1 2]] 0`, nil,
		},
		"an array in an archive": {
			scaffold.Request{Items: "d.npz:x"}, files{"t.csv": "a,b,total\n0,1,2\n", "r.lp": sum, "d.npz": archive(t, "x", "y")},
			`[a b] [total/1] [total(2)] [digit[0 1 2]] 0`, nil,
		},
		"an array alone": {
			scaffold.Request{Items: "rows.csv", Classes: []string{"0..2"}, Concept: "size"}, files{"t.csv": "No,1,2,Sum\n7,0,1,2\n"},
			`[1 2] [sum/1] [sum(2)] [size[0 1 2]] 0`, []string{`"1", "2" are those of items`},
		},
		"whole atoms and a context": {
			scaffold.Request{Classes: ab},
			files{"t.csv": "p,context,seen\n1.png,at(p).,big(3) odd\n2.png,,none\n", "r.lp": "big(3) :- c(S,a), at(S). odd :- c(_,b)."},
			`[p] [big/1 odd/0] [big(3) odd] [c[a b]] 0`, nil,
		},
		"a column that the rules read": {
			scaffold.Request{Items: "rows.csv"}, files{"t.csv": "p,Discount (%),Paid\n0,1,2\n", "r.lp": "paid(X-D) :- c(_,X), known(X), discount(D). known(3)."},
			`[p] [paid/1] [paid(2)] [c[3]] 0`, []string{`"Discount (%)" gives each row the fact discount(VALUE)`},
		},
		"a value that the rules join their own way": {
			scaffold.Request{}, files{"t.csv": "p,Grade\n1.png,Very good\n", "r.lp": "grade(very_good) :- c(p,x)."},
			`[p] [grade/1] [grade(very_good)] [c[x]] 0`, nil,
		},
		"several target columns": {
			scaffold.Request{}, files{"t.csv": "a,b,Total,Even\n1.png,2.png,2,yes\n", "r.lp": sum + " even :- digit(a,2)."},
			`[a b] [total/1 even/0] [even total(2)] [digit[0 1 2]] 0`, nil,
		},
		"words for values, and images under id": {
			scaffold.Request{Classes: ab}, files{"t.csv": "id,Drink\ntea/4.png,Sky Blue\n1.png,tea\n"},
			`[slot] [drink/1] [drink("Sky Blue")] [category[a b]] 0`, nil,
		},
		"yes/no concepts": {
			scaffold.Request{Labelled: "l.csv", Targets: []string{"b"}},
			files{"t.csv": "p,a,b\n1.png,1,4\n", "l.csv": "item,Has star,Colour\n1.png,yes,red\n2.png,no,RED\n"},
			`[p] [b/1] [b(4)] [has_star[] colour[red]] 2`, []string{"has_star is a yes/no concept"},
		},
		"a test table with its own notes": {
			scaffold.Request{Test: "u.csv"}, files{"t.csv": "a,b,Total\n1.png,2.png,2\n", "u.csv": "A,B,total:,by\n3.png,3.png,2,me\n", "r.lp": sum},
			`[a b] [total/1] [total(2)] [digit[0 1 2]] 0`, nil,
		},
		"headers that mean something in YAML": {
			scaffold.Request{Classes: []string{"no", "a: b", "#"}}, files{"t.csv": "\"x\ny: #\",写真,target,*n\n1.png,2.png,not ok,1\n"},
			`[x_y slot] [ok/0] [] [category["#" "a: b" no]] 0`, nil,
		},
		"a class that the rules spell their own way": {
			scaffold.Request{Labelled: "known", Ignore: []string{"null"}}, files{"t.csv": "a,hot\n1.png,1\n", "r.lp": "hot :- c(a,the_vert)."},
			`[a] [hot/0] [hot] [c["Ankle boot" "Thé vert"]] 2`, []string{`mean the class "Thé vert" by the_vert`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			draft, err := write(t, c.request, c.files)
			must(t, err)
			if got := reading(t, "task"); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			var report strings.Builder
			must(t, draft.Report(&report))
			for _, want := range c.says {
				if !strings.Contains(report.String(), want) {
					t.Errorf("the report lacks %q:\n%s", want, &report)
				}
			}
		})
	}
}

func TestDoubtIsRefused(t *testing.T) {
	const table = "a,target\n1.png,yes\n"
	for want, c := range map[string]struct {
		request scaffold.Request
		files   files
	}{
		`pass --target with one of "Price", "Size"`: {files: files{"t.csv": "a,Price,Size\n1.png,3,4\n"}},
		`has only the columns "a", "target"`:        {scaffold.Request{Targets: []string{"b"}}, files{"t.csv": table}},
		`"a" has "9.jpeg"`:                          {files: files{"t.csv": "a,target\n9.jpeg,yes\n"}},
		"the table has no header":                   {files: files{"t.csv": "1.png,yes\n2.png,no\n"}},
		"--ignore Nots":                             {scaffold.Request{Ignore: []string{"Nots"}}, files{"t.csv": table}},
		"no rows":                                   {files: files{"t.csv": "a,target\n"}},
		"no column is left":                         {files: files{"t.csv": "a\n1.png\n"}},
		"r.lp:1:":                                   {files: files{"t.csv": table, "r.lp": "p :- q(."}},
		"no subfolder":                              {scaffold.Request{Labelled: "pics/tea"}, files{"t.csv": table}},
		"--new needs --labelled":                    {scaffold.Request{New: "auto"}, files{"t.csv": table}},
		`the column "b" has images`:                 {scaffold.Request{Test: "u.csv"}, files{"t.csv": table, "u.csv": "b,target\n1.png,no\n"}},
		"task.yaml exists already":                  {files: files{"t.csv": table, "task/task.yaml": "mine"}},
		"pass it as --rules":                        {files: files{"t.csv": table, "task/rules.lp": "mine."}},
	} {
		t.Run(want, func(t *testing.T) {
			if _, err := write(t, c.request, c.files); !mistake.Is(err) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			left, _ := filepath.Glob("task/*")
			for _, path := range left {
				if text, _ := os.ReadFile(path); string(text) != c.files[filepath.ToSlash(path)] || len(text) == 0 {
					t.Errorf("%s was written", path)
				}
			}
		})
	}
}

func TestBiasOffersTheFactsOfKnownClasses(t *testing.T) {
	draft, err := write(t, scaffold.Request{Labelled: "known", New: "auto"}, files{
		"t.csv": "a,total\n1.png,3\n",
		"r.lp":  "cost(null,3). aisle(null,left). open(9). price(C,P) :- cost(C,P), aisle(C,_). total(P) :- good(a,C), price(C,P).",
	})
	must(t, err)
	const want = "#modeh(cost(const(good), const(cost_2))). #constant(cost_2, 0..6). " +
		"#modeh(aisle(const(good), const(aisle_2))). #constant(aisle_2, (left))."
	if got := strings.Join(draft.Modes(), " "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestPathsHoldThroughALink(t *testing.T) {
	enter(t, files{"t.csv": "a,target\n1.png,yes\n", "far/away/keep": ""})
	if err := os.Symlink(filepath.Join("far", "away"), "near"); err != nil {
		t.Skip(err)
	}
	_, err := scaffold.Write(scaffold.Request{Dir: "near/task", Items: "pics", Table: "t.csv", Classes: []string{"x"}})
	must(t, err)
	if viaLink, direct := reading(t, "near/task"), reading(t, "far/away/task"); viaLink != direct {
		t.Errorf("%s, but %s", viaLink, direct)
	}
}

func TestARangeOfClassesThatCannotBeListed(t *testing.T) {
	for _, classes := range []string{"9..0", "0..99999999999"} {
		_, err := write(t, scaffold.Request{Classes: []string{classes}}, files{"t.csv": "a,target\n1.png,2\n"})
		if !mistake.Is(err) || !strings.Contains(err.Error(), "a range goes upwards") {
			t.Errorf("%s: got %v", classes, err)
		}
	}
}
