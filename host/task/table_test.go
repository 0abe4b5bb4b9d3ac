package task_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// rows prints what each example says, with its items by their rows in the source.
func rows(examples []task.Example, kinds []task.Kind) (lines []string) {
	for _, example := range examples {
		var parts []string
		for i, item := range example.Items {
			origin := kinds[item.Kind].Origins[item.Row]
			if origin.File == "" {
				origin.File = strconv.Itoa(origin.Row)
			}
			parts = append(parts, example.Shape.Slots[i].Name+"="+origin.File)
		}
		if example.Observed != nil {
			parts = append(parts, fmt.Sprint(example.Observed.Predicates, example.Observed.True))
		}
		lines = append(lines, strings.Join(append(parts, fmt.Sprint(example.Weight)), " "))
	}
	return lines
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const plain = "a,b,target,weight\n0,1,same,1.5\n2,3,none,1\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))
	must(t, err)
	for name, table := range map[string]string{
		"plain":           plain,
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(plain, "\n", "\r"),
		"UTF-16 tabs":     utf16,
		"decimal commas":  "a;b;target;weight\n0,0;1;same;1,5\n2;3;none;\n",
		"letter case":     "A,B,Target,WEIGHT\n0,1,TRUE,1.5\n2,3,None,1\n",
		"spaces":          " a , b,target ,weight\n 0, \"1\", Same ,1.5\u00a0\n\n,,,\n2 ,3,NOT same,1",
		"title":           "sep=,\nBaskets; March,,,\n\n" + plain,
		"pandas":          ",Unnamed: 0,a,b,target,weight\n0,5,0.0,1.0,1.0,1.5\n1,6,2e0,3.000,0.0,\n",
		"title of cells":  "Baskets, batch 2, March, 2024\n" + plain,
		"title of a name": "Target\n" + plain,
		"gzip":            zipped(plain),
		"said separator":  "sep=|\r\n" + strings.ReplaceAll(plain, ",", "|"),
		"spaces between":  "a b  target weight\n0 1  T 1.5 \n2 3  F 1\n",
		"readr":           "\"...1\",\"a\",\"b\",\"target\",\"weight\"\n\"1\",0,1,TRUE,1.5\n\"2\",2,3,FALSE,1\n",
		"numpy.savetxt":   "# " + plain,
		"write.table":     `"a" "b" "target" "weight"` + "\n\"1\" 0 1 TRUE 1.5\n\"2\" 2 3e+00 FALSE 1\n",
		"stray separator": `"a","b","target","weight"` + "\n\"0\",1,TRUE,1.5,\n\"2\",3,FALSE,1,\n",
		"German":          "a;b;target;weight\n0;1;WAHR;1,5\n2;3;FALSCH;1\n",
		"Markdown":        "| a | b | target | weight |\n|--:|:-:|:---|---|\n| 0 | 1 | yes | 1.5 |\n| 2 | 3 | no | |\n",
		"joined":          "a,b,target,weight\n0,1,same,1.5\n\ufeffa,b,target,weight\n2,3,none,1\n",
		"note":            "id,a,b,target,weight\nx,0,1,same,1.5\ny,2,3,none,1\nCounted twice,,,,\n",
		"short row":       "a,b,target,weight,\n0,1,yes,1.5,,\n2,3,no\n",
	} {
		t.Run(name, func(t *testing.T) {
			problem := load(t, files{"train.csv": table}).Problem
			same(t, rows(problem.Train, problem.Kinds), []string{"a=0 b=1 [same/0] [same] 1.5", "a=2 b=3 [same/0] [] 1"})
		})
	}
}

func TestNAIsEmptyUnlessItIsAName(t *testing.T) {
	const table = "a,b,target\n0,NA,NaN\n1,nan,NA\n"
	problem := load(t, files{"train.csv": table}).Problem
	same(t, rows(problem.Train, problem.Kinds), []string{"a=0 1", "a=1 1"})
	image := greyPNG(2, 2, 0)
	problem = load(t, files{"train.csv": table, "images/0.png": image, "images/1.png": image, "images/NA.png": image},
		"data.train.items=images", "concepts.fruit.classes=[NA, EU]", "targets=[from/1]").Problem
	same(t, rows(problem.Train, problem.Kinds), []string{"a=0.png b=NA.png 1", `a=1.png [from/1] [from("NA")] 1`})
}

func TestExamplesWithoutItemsThatAreNoTotals(t *testing.T) {
	problem := load(t, files{"train.csv": "a,context,target\n0,,1\n,,0\n,,sum(5)\n,tip(2),2\n"}, "targets=[sum/1]").Problem
	same(t, len(problem.Train), 4)
}

func TestFeaturesAsDataFramesSaveThem(t *testing.T) {
	for _, table := range []string{
		"index,size,ripe\n7,0.5,True\n3,2,False\n",
		",,size,ripe\n0,0,0.5,1\n0,1,2,0\n",
		"\"size\" \"ripe\"\n\"1\" 0.5 TRUE\n\"2\" 2 FALSE\n",
		"0,5;VRAI\n2;FAUX\n",
		"index,ripe\n0.5,1\n2,0\n",
	} {
		loaded := load(t, files{"items.csv": table, "train.csv": bothItems})
		same(t, stored(t, loaded.Problem.Kinds[0].Items), [][]float32{{0.5, 1}, {2, 0}})
	}
	for table, want := range map[string]string{
		"size\n1\nsize\n2\n": "items.csv:3: this row repeats the header",
		greyPNG(2, 2, 0):     "task.yaml:6: ...it is one image",
	} {
		_, err := tryLoad(t, files{"items.csv": table, "train.csv": bothItems})
		wantMistakes(t, err, want)
	}
}

func TestTruthOfNoTestItem(t *testing.T) {
	_, err := tryLoad(t, files{"test.csv": "a,b,target\n4,5,same\n", "truth.csv": "item,fruit\n0,apple\n"},
		"data.test={items: items.csv, table: test.csv, truth: truth.csv}")
	wantMistakes(t, err, "--set ...truth.csv gives the class of no test item")
}

func TestTargets(t *testing.T) {
	for _, c := range []struct{ targets, cell, want string }{
		{"sum/1", "7", "sum(7)"},
		{"sum/1", "-7.0", "sum(-7)"},
		{"sum/1", "sum(70.0)", "sum(70)"},
		{"sum/1", "sum(9), sum( 10 ). sum(9)", "sum(10) sum(9)"},
		{"sum/1", "(3,2)", "sum((3,2))"},
		{"sum/1", "not sum", ""},
		{"sum/1", "true", "sum(true)"},
		{"pick/1", "APPLE", "pick(apple)"},
		{"pick/1", "blood orange", `pick("Blood Orange")`},
		{"pick/1", `Pick("two words")`, `pick("two words")`},
		{"pick/1", "pick(“blood\u00a0orange”)", `pick("Blood Orange")`},
		{"pair/2", "(3,apple)", "pair(3,apple)"},
		{"-same/0", "1", "-same"},
		{"same/0, -same/0, sum/1", "sum(1) -same", "-same sum(1)"},
	} {
		table := "a,target\n0,\"" + strings.ReplaceAll(c.cell, `"`, `""`) + "\"\n"
		loaded := load(t, files{"train.csv": table}, "targets=["+c.targets+"]")
		observed := loaded.Problem.Train[0].Observed
		same(t, strings.Join(observed.True, " "), c.want)
		same(t, observed.Predicates, loaded.Problem.Knowledge.Targets)
	}
}

func TestClassesAsPeopleTypeThem(t *testing.T) {
	const classes = "[\"Cafe\u0301\", T-shirt/top, ankle_boot, Men's, B, B-, yes, 1e3, 007, 1.1, 1.10]"
	own := files{"rules.lp": "same :- fruit(a,\"Cafe\u0301\").\n"}
	classOf := func(cell string) (*task.Task, error) {
		own["labelled.csv"] = "item,fruit\n0," + cell
		return tryLoad(t, own, "concepts.fruit.classes="+classes, "data.labelled={items: items.csv, table: labelled.csv}")
	}
	for class, cell := range []string{"CAFÉ", "t-shirt_top", "Ankle\u00a0boot", "men’s", "b", "b–", "Yes", "1000", "7", "1.1", "1.10"} {
		loaded, err := classOf(cell)
		must(t, err)
		same(t, loaded.Problem.Kinds[0].Labelled[0].Classes[0], int32(class))
		same(t, strings.Contains(loaded.Problem.Knowledge.Sources[0].Text, loaded.Problem.Knowledge.Concepts[0].Classes[0]), true)
	}
	for _, cell := range []string{"Cafe", "B+", "1.1000", "true"} {
		_, err := classOf(cell)
		wantMistakes(t, err, "labelled.csv:2: ...not among the classes")
	}
}

func TestSlipsOfTypingInSettings(t *testing.T) {
	for override, want := range map[string]string{
		"concepts.fruit.classes=[0..9]":       "list each",
		"concepts.fruit.classes=[0 1 2]":      "list each",
		"concepts.fruit.classes=[“a b”, c]":   "curly quote",
		`data.train.table="tables\train.csv"`: "single quotes",
	} {
		_, err := tryLoad(t, nil, override)
		wantMistakes(t, err, "--set ..."+want)
	}
}

func TestTablesPastALimit(t *testing.T) {
	for table, want := range map[string]string{
		"a,target\n0,\"" + strings.Repeat("x", 9<<20):                          "train.csv:2: ...over 8 MiB",
		"a,target" + strings.Repeat(",", 1<<14):                                "train.csv:1: ...over 16384 columns",
		"a,target" + strings.Repeat(",", 1<<13) + strings.Repeat("\n,", 1<<15): "train.csv:...over the limit",
	} {
		_, err := tryLoad(t, files{"train.csv": table})
		wantMistakes(t, err, want)
	}
}

func TestUnreadableTargets(t *testing.T) {
	for _, c := range []struct{ targets, cell, want string }{
		{"sum/1", "1.5", "(3,2)"},
		{"sum/1", "3/2", "(3,2)"},
		{"sum/1", "sum(1.5)", "(3,2)"},
		{"sum/1", "4000000000", "32 bits"},
		{"sum/1", "1,000", "thousands separator"},
		{"sum/1", "(3)", "negative"},
		{"sum/1", "sun(3)", `did you mean "sum"`},
		{"sum/1", "sum(1,2)", "has 2 arguments"},
		{"sum/1", "sum(X)", "not a value"},
		{"sum/1", "Pear", "not a value"},
		{"sum/1", "not sum(3)", "all others are false"},
		{"sum/1", "#N/A", "leave the cell empty"},
		{"sum/1", "1.000", "thousands separator"},
		{"sum/1", "112,500.00", "thousands separator"},
		{"sum/1", "112\u00a0500,00 €", "thousands separator or unit"},
		{"sum/1", "$7", "or unit"},
		{"same/0", "PRAWDA", "true or false"},
		{"same/0", "2", "expected none, or atoms of same/0"},
		{"same/0", "not sane", `did you mean "same"`},
		{"same/0, sum/1", "7", "expected none"},
		{"same/0, sum/1", "not same", "target.same"},
	} {
		_, err := tryLoad(t, files{"train.csv": "a,target\n0,\"" + c.cell + "\"\n"}, "targets=["+c.targets+"]")
		wantMistakes(t, err, "train.csv:2: ..."+c.want)
	}
}

func TestAColumnObservesOnePredicate(t *testing.T) {
	loaded := load(t, files{"train.csv": "a,target.sum,Target.Same,target\n0,7,,\n1,,no,\n2,,,\n3,7,yes,\n4,,,sum(7) same\n"}, "targets=[same/0, sum/1]")
	train := loaded.Problem.Train
	same(t, rows(train, loaded.Problem.Kinds), []string{
		"a=0 [sum/1] [sum(7)] 1", "a=1 [same/0] [] 1", "a=2 1", "a=3 [same/0 sum/1] [same sum(7)] 1", "a=4 [same/0 sum/1] [same sum(7)] 1",
	})
	same(t, train[3].Observed == train[4].Observed, true)
	same(t, loaded.Tables[0].Empty, 10)
}

func TestRowsDifferInLengthAndShareShapes(t *testing.T) {
	loaded := load(t, files{"train.csv": `id,1,2,note,context,target
x,0,1,"two
lines","at(2,(0,7)). at(1, (5,4)).",same
y,2,3,,"at(1,(5,4)).at(2,(0,7))",same
z,,3,,name("Ann"),
`}, "data.train.ignore=[Note]")
	train := loaded.Problem.Train
	same(t, train[0].Shape, &sdk.Shape{Slots: []sdk.Slot{{Name: "1", Concepts: []int{0}}, {Name: "2", Concepts: []int{0}}}, Context: "at(1,(5,4)). at(2,(0,7))."})
	same(t, train[0].Shape == train[1].Shape, true)
	same(t, train[2], task.Example{
		Origin: "train.csv:5", ID: "z", Items: []task.Item{{Row: 3}}, Weight: 1,
		Shape: &sdk.Shape{Slots: []sdk.Slot{{Name: "2", Concepts: []int{0}}}, Context: `name("Ann").`},
	})
}

func TestMistakesInTables(t *testing.T) {
	for table, want := range map[string]string{
		"":                                                  "train.csv: is empty",
		"a,b,target\n":                                      "train.csv:1: the table has no rows",
		"\"a\",\"target\" \n\"0\",\"same\" \n":              "train.csv:1: a quoted cell runs on",
		"0,same\na,target\n2,none\n":                        "train.csv:1: this row is above the header",
		"0,1,same\n":                                        "train.csv:1: ...column named target",
		"a,A,target\n0,1,same\n":                            `train.csv:1: the column "A" occurs twice`,
		"a,left item,target\n0,1,same\n":                    "train.csv:1: ...ignore",
		"a,target.sane\n0,1\n":                              `train.csv:1: ...did you mean "same"`,
		"0,1,same\na,b,target\n2,3,none\n":                  "train.csv:1: this row is above the header",
		"a,b,target\n0,1,same\n1,2\n":                       "train.csv:3: the row has 2 cells",
		"a,b,target\n0,1,same\n0,1,same,more\n":             "train.csv:3: the row has 4 cells",
		"a,target,id\n0,same,x\n1,same,\"y\n2,no,z":         "train.csv:3: a quoted cell runs on",
		"a,b,target\n0,1,same\n0,6,same\n":                  "train.csv:3: there is no row 6",
		"a,b,target\n0,-1,same\n":                           "train.csv:2: ...not a row number",
		"a,target\n0,same\n1,caf\xe9\n":                     "train.csv:3: the text is not UTF-8",
		"PK\x03\x04\x14\x00\xff":                            "train.csv: is not a text table...CSV UTF-8",
		"sep=;\na;target\n0;maybe\n":                        "train.csv:3: cannot read",
		"id,a,target\nx,0,1\nTotal,,1\n":                    "train.csv:3: ...row of totals",
		",a,target\n0,0,1\nSumme,,1\n":                      "train.csv:3: ...row of totals",
		"a,target\n0,1\nTotal,1\n":                          "train.csv:3: ...row of totals",
		"a,target\n1,1\n0,0\n0,0\n1,0\n1,0\n1,0\n4,1\n":     "train.csv:8: ...row of totals",
		"a,b,target\n0,?,1\n":                               "train.csv:2: ...leave the cell empty",
		"a,b,target\n0,1,1\nb,a,target\n2,3,0\n":            "train.csv:3: this row repeats the header, but in other columns",
		"a,b,target\n1,0,1,1\n":                             "train.csv:2: ...row names",
		"\"a\" \"target\" \"b\"\n\"1\" 0 1 2\n\"2\"  1 0\n": "train.csv:3: ...spaces cannot mark",
		"a,target\nfirst,max\n0,1\n1,1\n2,0\n":              "train.csv:1: the header seems to have two rows",
		"a,target,weight\n0,same,-1\n":                      "train.csv:2: the weight",
		"a,target,weight\n0,same,0\n":                       "train.csv:1: no row has a weight above 0",
		"a;target;weight\n0;same;1.250\n":                   "train.csv:2: ...thousands separator",
		"a,target,target.same\n0,none,yes\n":                "train.csv:2: two columns disagree",
		"a,target,context\n0,same,same.\n":                  "train.csv:2: ...asserts the target",
		"a,target,context\n0,no,\"fruit(a,7).\"\n":          "train.csv:2: ...asserts the concept",
		"a,target,context\n0,no,item(b).\n":                 "train.csv:2: ...asserts item/1",
		"a,target,context\n0,no,p :- q.\n":                  "train.csv:2: ...not a fact",
		"a,target,context\n0,no,p(X).\n":                    "train.csv:2: ...the variable X",
	} {
		_, err := tryLoad(t, files{"train.csv": table})
		wantMistakes(t, err, want)
	}
}

func TestReadingStopsAfterTooManyMistakes(t *testing.T) {
	_, err := tryLoad(t, files{"train.csv": "a,b,c,d,target\n" + strings.Repeat("x,x,x,x,\n", 30_000), "labelled.csv": "item,fruit\n0,apple\n"},
		"data.labelled={items: items.csv, table: labelled.csv}")
	same(t, strings.HasSuffix(err.Error(), "train.csv:25003: reading stops here, after 100000 mistakes"), true)
}

func TestMistakesOfAllFilesComeAtOnceAndAreCapped(t *testing.T) {
	_, err := tryLoad(t, files{
		"rules.lp":     "same :- .,\n",
		"train.csv":    "a,target\n" + strings.Repeat("0,maybe\n", 100) + "9,same\n",
		"labelled.csv": "item,fruit\n0,appel\n",
	}, "data.labelled={items: items.csv, table: labelled.csv}", "bias=missing.las")
	wantMistakes(t, err, "rules.lp:1:", "--set bias=missing.las: cannot read missing.las",
		"train.csv:2:", "train.csv:3:", "train.csv:4:", "train.csv:5:", "train.csv:6: ...(and 95 more like it)",
		`labelled.csv:2: ...did you mean "apple"`, "train.csv:102: there is no row 9")
}

// fuzzFile loads the task with one file replaced by each input, which may only be read or refused.
func fuzzFile(f *testing.F, name string, overrides ...string) {
	folder := f.TempDir()
	for name, content := range basket {
		must(f, os.WriteFile(folder+"/"+name, []byte(content), 0o600))
	}
	must(f, writeFile(folder+"/train.csv", "a,target\n0,same\n"))
	spec, err := task.ReadSpec(folder, overrides, false)
	must(f, err)
	f.Fuzz(func(t *testing.T, content string) {
		must(t, os.WriteFile(folder+"/"+name, []byte(content), 0o600))
		loaded, err := spec.Load(t.Context(), t.TempDir(), 1)
		if err == nil {
			same(t, len(stored(t, loaded.Problem.Kinds[0].Items)), len(loaded.Problem.Kinds[0].Origins))
		} else if !mistake.Is(err) {
			t.Fatal(err)
		}
	})
}

func FuzzSurvey(f *testing.F) {
	f.Add("Sums, March\n,,a,b,total\n0,0,1,NA,2\n0,1,1,2,3\n")
	f.Add("x;x;y\na;b;c\n0;1;WAHR\n2;3;\n")
	folder := f.TempDir()
	items, table := folder+"/items.csv", folder+"/table.csv"
	must(f, writeFile(items, basket["items.csv"]))
	f.Fuzz(func(t *testing.T, content string) {
		must(t, os.WriteFile(table, []byte(content), 0o600))
		sheet, err := task.Survey(table, items)
		if err != nil {
			same(t, mistake.Is(err), true)
			return
		}
		for _, column := range sheet.Columns {
			same(t, column.Filled <= sheet.Rows && (column.Filled > 0) == (len(column.Values) > 0), true)
		}
	})
}

func FuzzTable(f *testing.F) {
	f.Add("id;a;1;context;target.sum;weight\nx;0;1,0;at(1,(2;3));(3,2);0,5\n")
	f.Add("title\na,target\n0,\"not same\"\n1,\"Sum(\"\"a\"\") same\"")
	f.Add("\"a\" \"target\"\n\"1\" 0 NA\n\"2\" 1 TRUE\n")
	f.Add("|a|target|\n|-|--:|\n|0|1.000|\n|a|target|\n||7|\n")
	fuzzFile(f, "train.csv", "targets=[same/0, sum/1]")
}
