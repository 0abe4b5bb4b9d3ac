package examples

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// intended pairs a request with the rules that a run should learn.
var intended = []struct{ line, hypothesis string }{
	{"addition", ""},
	{"addition rule=learned examples=100", "sum(S) :- digit(a,A), digit(b,B), plus(A,B,S)."},
	{"median examples=50", ""},
	{"sudoku examples=30", ""},
	{"sudoku size=9 examples=6", ""},
	{"addition operation=subtract examples=100", ""},
	{"addition digits=7 examples=100 regroupings=2", ""},
	{"addition digits=7 operation=subtract examples=100 regroupings=2", ""},
	{"less-than examples=600", "succ(7,new1). succ(new1,9)."},
	{"less-than examples=600 new=none", ""},
	{"less-than examples=600 new=0,9", "succ(new1,1). succ(8,new2)."},
	{"less-than examples=600 new=4,3,6", "succ(2,new2). succ(new2,new1). succ(new1,5). succ(5,new3). succ(new3,7)."},
	{"multiples-of-three examples=600", "mystery :- multiple(a,3), multiple(b,3)."},
	{"wardrobe examples=600", "worn(new1,torso). worn(new1,legs)."},
	{"wardrobe examples=600 new=T-shirt/top,bag", "worn(new1,torso). worn(new2,shoulder)."},
	{"chess examples=30", `
		moves(new1,P,Q) :- up(P,R), up_left(R,Q).       moves(new1,P,Q) :- up_left(P,R), left(R,Q).
		moves(new1,P,Q) :- up(P,R), up_right(R,Q).      moves(new1,P,Q) :- up_right(P,R), right(R,Q).
		moves(new1,P,Q) :- down(P,R), down_left(R,Q).   moves(new1,P,Q) :- down_left(P,R), left(R,Q).
		moves(new1,P,Q) :- down(P,R), down_right(R,Q).  moves(new1,P,Q) :- down_right(P,R), right(R,Q).`},
	{"chess examples=30 new=rook,pawn,bishop", `
		moves(new1,P,Q) :- same_row(P,Q).  moves(new1,P,Q) :- same_column(P,Q).
		moves(new2,P,Q) :- up_left(P,Q).   moves(new2,P,Q) :- up_right(P,Q).
		moves(new3,P,Q) :- diagonal(P,Q).`},
}

// classTerms names the classes as the reference does, and as a run does.
func classTerms(req Request) (truly, found []string) {
	recipe := recipeOf(req.Example)
	for _, class := range recipe.classes {
		truly = append(truly, quoteIfNeeded(class))
	}
	found = slices.Clone(truly)
	for i, class := range settled(recipe, req).newClasses {
		found[class] = fmt.Sprint("new", i+1)
	}
	return truly, found
}

func TestProgramsGiveEveryTarget(t *testing.T) {
	needClingo(t)
	for _, c := range intended {
		t.Run(c.line, func(t *testing.T) {
			t.Parallel()
			req := request(t, c.line, madeUpData(t))
			task, recipe := write(t, req), recipeOf(req.Example)
			recipe = must(recipe.adapted(settled(recipe, req)))
			rows := append(task.rows("train.csv"), task.rows("test.csv")...)
			truly, found := classTerms(req)
			named := func(classes []string) func(int) string {
				return func(image int) string { return classes[labelOf(image)-int(recipe.firstLabel)] }
			}
			if wrong := countWrong(t, recipe, task.text("answer.lp"), rows, named(truly)); wrong > 0 {
				t.Errorf("the reference gets %d rows wrong", wrong)
			}
			rules := task.text("rules.lp")
			if c.hypothesis != "" && countWrong(t, recipe, rules, rows, named(found)) == 0 {
				t.Error("the rules leave nothing to learn")
			}
			if recipe.name == multiplesOfThree.name { // the new target wins its conflicts
				rules = regexp.MustCompile(`(?m)^(even|odd) :-`).ReplaceAllString(rules, "$0 not mystery,")
			}
			if wrong := countWrong(t, recipe, rules+c.hypothesis, rows, named(found)); wrong > 0 {
				t.Errorf("the rules and the hypothesis get %d rows wrong", wrong)
			}
		})
	}
}

// A few boards cannot show every move, so compare the moves themselves.
func TestProgramsGiveEveryMove(t *testing.T) {
	needClingo(t)
	for _, c := range intended {
		if req := request(t, c.line, madeUpData(t)); req.Example == chess.name {
			task := write(t, req)
			truly, found := classTerms(req)
			if !solve(t, task.text("answer.lp")+"#show moves/3.")[allMoves(truly)] {
				t.Errorf("%s: the reference has other moves than the generator", c.line)
			}
			if !solve(t, task.text("rules.lp")+c.hypothesis+"#show moves/3.")[allMoves(found)] {
				t.Errorf("%s: the rules and the hypothesis have other moves than the generator", c.line)
			}
		}
	}
}

func allMoves(pieces []string) string {
	var atoms []string
	for piece, name := range pieces {
		for i := range 64 * 64 {
			from, to := square{i % 8, i / 8 % 8}, square{i / 64 % 8, i / 512}
			if from != to && attacks(piece, from, to) {
				atoms = append(atoms, fmt.Sprintf("moves(%s,(%d,%d),(%d,%d))", name, from.x, from.y, to.x, to.y))
			}
		}
	}
	return strings.Join(distinct(atoms), " ")
}

func TestBiasAllowsTheIntendedRules(t *testing.T) {
	for _, c := range intended {
		if c.hypothesis == "" {
			continue
		}
		req := request(t, c.line, madeUpData(t))
		_, found := classTerms(req)
		concept := sdk.Concept{Name: recipeOf(req.Example).concept, Classes: found}
		declared := must(bias.Parse(sdk.Source{Name: "bias.las", Text: write(t, req).text("bias.las")}))
		space := must(declared.Space([]sdk.Concept{concept}))
		for text := range strings.SplitSeq(strings.TrimSuffix(c.hypothesis, "."), ".") {
			if _, ok := space.Find(must(logic.ParseRule(text + "."))); !ok {
				t.Errorf("%s: the bias lacks %s", c.line, text)
			}
		}
	}
}

func TestRulesNeverMentionANewPiece(t *testing.T) {
	var biases []string
	for _, piece := range chess.classes {
		task := generate(t, "chess examples=10 new="+piece)
		if strings.Contains(task.text("rules.lp")+task.text("bias.las")+task.text("labelled.csv"), piece) {
			t.Errorf("the task gives away the %s", piece)
		}
		biases = append(biases, task.text("bias.las"))
	}
	if len(distinct(biases)) != 1 {
		t.Error("the bias depends on the new piece")
	}
}

func needClingo(t *testing.T) {
	if _, err := exec.LookPath("clingo"); err != nil {
		if os.Getenv("ABL_REQUIRE_CLINGO") == "1" {
			t.Fatal(err)
		}
		t.Skip("clingo is not installed")
	}
}

// countWrong has clingo find an answer for each row from its true classes.
func countWrong(t *testing.T, recipe *recipe, rules string, rows []row, classOf func(image int) string) (wrong int) {
	t.Helper()
	together := len(rows)
	if recipe.onBoard {
		together = 10 // grounding joins the squares of every board with those of every other
	}
	for some := range slices.Chunk(rows, together) {
		wrong += countWrongTogether(t, recipe, rules, some, classOf)
	}
	return wrong
}

func countWrongTogether(t *testing.T, recipe *recipe, rules string, rows []row, classOf func(image int) string) (wrong int) {
	t.Helper()
	var program strings.Builder
	fmt.Fprintf(&program, "%s\n{ row(0..%d) } = 1. #show row/1.\n", rules, len(rows)-1)
	for _, class := range recipe.classes {
		fmt.Fprintf(&program, "class(%s,%s).\n", recipe.concept, quoteIfNeeded(class))
	}
	for target := range strings.SplitSeq(recipe.targets, ",") {
		fmt.Fprintf(&program, "#show %s.\n", target)
	}
	for i, row := range rows {
		facts := strings.Fields(row.context)
		for j, image := range row.images {
			facts = append(facts, fmt.Sprintf("%s(%s,%s).", recipe.concept, row.slots[j], classOf(image)), "item("+row.slots[j]+").")
		}
		for _, fact := range facts {
			fmt.Fprintf(&program, "%s :- row(%d).\n", strings.TrimSuffix(fact, "."), i)
		}
	}
	answers := solve(t, program.String())
	for i, row := range rows {
		want := []string{fmt.Sprintf("row(%d)", i)}
		if name, ok := strings.CutSuffix(recipe.targets, "/1"); ok {
			want = append(want, name+"("+row.target+")")
		} else if !strings.HasPrefix(row.target, "not ") {
			want = append(want, strings.Fields(row.target)...)
		}
		if !answers[strings.Join(distinct(want), " ")] {
			wrong++
		}
	}
	return wrong
}

// solve returns the answer sets, each as its atoms in order.
func solve(t *testing.T, program string) map[string]bool {
	t.Helper()
	command := exec.CommandContext(t.Context(), "clingo", "--outf=2", "--models=0", "--warn=none")
	command.Stdin, command.Stderr = strings.NewReader(program), t.Output()
	output, _ := command.Output() // it exits with 30 when all is well
	var result struct {
		Result string
		Call   []struct{ Witnesses []struct{ Value []string } }
	}
	if err := json.Unmarshal(output, &result); err != nil || result.Result != "SATISFIABLE" {
		t.Fatalf("clingo: %v\n%s", err, output)
	}
	answers := map[string]bool{}
	for _, witness := range result.Call[0].Witnesses {
		answers[strings.Join(distinct(witness.Value), " ")] = true
	}
	return answers
}
