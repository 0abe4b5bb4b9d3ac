package check_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.com/abl/sdk/mistake"
)

var twoTargets = files{
	"rules.lp":  "wins :- card(a,2), card(b,1). loses :- card(a,1), card(b,2).",
	"train.csv": "a,b,target\n0,1,wins\n2,3,loses\n0,2,wins\n0,3,\n1,2,wins loses\n",
}

const bothTargets = "targets=[wins/0, loses/0]"

func TestTheReport(t *testing.T) {
	found := report(t, twoTargets, bothTargets)
	const text = `5 training rows, 0 test rows, 3 labelled items
       2  wins
       1  loses
       1  loses wins
       1  empty target cells
       1  rows that no labelling explains
train.csv:6: warning: no labelling of the items explains loses wins; the target or a rule may be wrong, or a class missing (see new: auto)
1 warning.
`
	if found.String() != text || found.Err() != nil {
		t.Errorf("got %v and\n%s", found.Err(), found)
	}
	encoded, err := json.Marshal(found)
	if err != nil || !strings.Contains(string(encoded), `"errors":[],`) || !strings.Contains(string(encoded), `"unexplained_rows":1`) {
		t.Errorf("got %s, %v", encoded, err)
	}
}

func TestUnexplainedRowsAreOnlyCountedWhenRulesMayBeLearned(t *testing.T) {
	found := report(t, twoTargets, bothTargets, "bias=bias.las")
	if wantFindings(t, found); *found.Counts.Unexplained != 1 {
		t.Errorf("got\n%s", found)
	}
}

func TestRulesThatExplainNothing(t *testing.T) {
	found := report(t, files{"rules.lp": "wins :- card(_,1). :- item(a)."})
	if wantFindings(t, found, "train.csv:2: error...nor any other row"); !mistake.Is(found.Err()) {
		t.Errorf("got %v", found.Err())
	}
}

func TestExclusive(t *testing.T) {
	wantFindings(t, report(t, twoTargets, bothTargets, "exclusive=true"), "train.csv:6: error...several target atoms")
	apart := files{"rules.lp": twoTargets["rules.lp"], "train.csv": "a,b,target\n0,1,wins\n2,3,loses\n"}
	wantFindings(t, report(t, apart, bothTargets), "warning...looks exclusive")
	wantFindings(t, report(t, apart, bothTargets, "exclusive=true"))
	wantFindings(t, report(t, apart, bothTargets, "exclusive=false"))
	apart["train.csv"] += strings.Repeat("0,2,none\n", 20)
	wantFindings(t, report(t, apart, bothTargets))
	wantFindings(t, report(t, files{"rules.lp": "top(C) :- card(a,C).", "train.csv": "a,target\n0,1\n1,2\n"}, "targets=top/1"))
}

func TestRowsThatSayNothing(t *testing.T) {
	wantFindings(t, report(t, files{"train.csv": "a,b,target\n0,1,\n"}), "warning: every target cell")
	wantFindings(t, report(t, files{"train.csv": "id,a,b,target\n1,0,1,wins\nnote,,,none\n"}), "train.csv:3: warning...no items")
}

func TestOneTargetCannotTeachRules(t *testing.T) {
	alike := files{"train.csv": "a,b,target\n" + strings.Repeat("0,1,wins\n", 10)}
	wantFindings(t, report(t, alike))
	wantFindings(t, report(t, alike, "bias=bias.las"), "warning: every training row has the target wins")
}

func TestTestItemsThatTrainingHas(t *testing.T) {
	const apart, flags = "a,b,target\n4,5,wins\n", "x,y\n0,0\n0,1\n1,0\n1,1\n0,0\n1,1\n"
	const test = "data.test={items: items.csv, table: test.csv}"
	wantFindings(t, report(t, files{"test.csv": apart}, test))
	wantFindings(t, report(t, files{"test.csv": apart + "4,3,wins\n"}, test), "test.csv:3: warning...(1 of 3)...row 3 of items.csv")
	wantFindings(t, report(t, files{"test.csv": apart, "items.csv": strings.Replace(tournament["items.csv"], "5,5.5", "1,1.5", 1)}, test),
		"warning...row 5 of items.csv, a copy of row 1")
	wantFindings(t, report(t, files{"test.csv": apart, "items.csv": flags}, test))
	wantFindings(t, report(t, files{"test.csv": apart + "4,3,wins\n", "items.csv": flags}, test), "warning...(1 of 3)")
}

func TestAFeatureThatEqualsTheTarget(t *testing.T) {
	own := files{"rules.lp": "wins :- card(a,joker).", "items.csv": "serial,constant,nearly,result\n", "train.csv": "a,target\n"}
	for row := range 12 {
		own["items.csv"] += fmt.Sprintf("%d,1,%d,%d\n", row, min(row, 10)%2, 5-row%2)
		own["train.csv"] += fmt.Sprintf("%d,%d\n", row, row%2)
	}
	wantFindings(t, report(t, own), `items.csv: warning: the feature "result" of the slot a equals the target`)
	wantFindings(t, report(t, own, "ignore=[result]"))
}

func TestTrueClassesThatCannotBeFound(t *testing.T) {
	own := files{"test.csv": "a,b,target\n4,5,wins\n", "truth.csv": "item,card\n4,jocker\n5,1\n"}
	const test = "data.test={items: items.csv, table: test.csv, truth: truth.csv}"
	wantFindings(t, report(t, own, test), "warning: truth has classes of card...jocker")
	wantFindings(t, report(t, own, append([]string{test}, growing...)...))
}
