package task_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/abl/host/task"
)

const (
	flatBags  = "1,a,0.5,2\n0,b,1.5,3\n1,a,2.5,4\n"
	flatItems = `{path: bags.csv, header: false, features: "2:", group: 1, target: 0}`
	arffStart = "% Two bags.\n@RELATION 'two bags'\n@attribute name{a,b}\n@attribute bag relational\n" +
		"  @attribute 'a size' real\n  @attribute mass numeric\n@end bag\n@attribute class {0, 1}\n\n@data\n"
	arffBags = arffStart + `a,"0.5,2\n2.5, 4",1` + "\r\n" + `'b' '1.5,3' 0 % a comment` + "\n"
)

func bagTask(items, name, content string) files {
	return files{
		"task.yaml": "knowledge: rules.lp\nconcepts: {key: {}}\ntargets: opens/0\ndata:\n  train:\n    items: " + items + "\n",
		"rules.lp":  "opens :- key(_).\n",
		name:        content,
	}
}

func describeBags(t *testing.T, kind task.Kind, examples []task.Example) (bags []string) {
	t.Helper()
	values := stored(t, kind.Items)
	for _, example := range examples {
		bag := example.ID
		for i, item := range example.Items {
			bag += fmt.Sprintf(" %s=%v", example.Shape.Slots[i].Name, values[item.Row])
		}
		if example.Observed != nil {
			bag += fmt.Sprint(" ", example.Observed.True)
		}
		bags = append(bags, bag)
	}
	return bags
}

func TestEveryLayoutGivesTheSameBags(t *testing.T) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(arffBags))
	must(t, zipper.Close())
	for name, own := range map[string]files{
		"flat":     bagTask(flatItems, "bags.csv", flatBags),
		"no words": bagTask("{path: f, group: 1, target: 0}", "f", flatBags),
		"signs":    bagTask("{path: f, group: 1, target: 0}", "f", "+1;a;0,5;2\n-1;b;1,5;3\n1.0;a;2,5;4\n"),
		"pandas":   bagTask("{path: f, header: true, group: 1, target: 0}", "f", "0,1,2,3\n"+flatBags),
		"uci":      bagTask(`{path: f, features: "2:-1", group: 0, target: -1}`, "f", "a,a_1,0.5,2,1.\na,a_2,2.5,4,1.\nb,b_1,1.5,3,0.\n"),
		"names": bagTask(`{path: f, features: "size:mass", group: Bag, target: label}`, "f",
			"Keys\nbag\tn\tsize\tmass\tlabel\na\t7\t0.5\t2\tPositive\nb\t8\t1.5\t3\tnone\n\na\t9\t2.5\t4\t\n"),
		"arff":      bagTask("b.arff", "b.arff", arffBags),
		"mac arff":  bagTask("b.arff", "b.arff", strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(arffBags)),
		"zipped":    bagTask("{path: b.ARFF.gz}", "b.ARFF.gz", zipped.String()),
		"flat arff": bagTask("{path: b.arff, group: g, target: t}", "b.arff", "@attribute t real\n@attribute g string\n@attribute x real\n@attribute y real\n@data\n"+flatBags),
	} {
		t.Run(name, func(t *testing.T) {
			problem := load(t, own).Problem
			same(t, describeBags(t, problem.Kinds[0], problem.Train), []string{"a 1=[0.5 2] 2=[2.5 4] [opens]", "b 1=[1.5 3] []"})
		})
	}
}

func TestMistakesInBags(t *testing.T) {
	for want, own := range map[string]files{
		`bags.csv:4: the bag "b" has the target 1 here, but 0 at bags.csv:2`: bagTask(flatItems, "bags.csv", flatBags+"1,b,1,1\n"),
		"bags.csv:4: the labels have both 0":                                 bagTask(flatItems, "bags.csv", flatBags+"-1,c,1,1\n"),
		`bags.csv:4: cannot read "2"`:                                        bagTask(flatItems, "bags.csv", flatBags+"2,c,1,1\n"),
		"bags.csv:4: the row is in no bag":                                   bagTask(flatItems, "bags.csv", flatBags+"1,,1,1\n"),
		`bags.csv:4: column 3 (counted from 0) has ""`:                       bagTask(flatItems, "bags.csv", flatBags+"1,c,1\n"),
		"f:1: the features take in the target's column":                      bagTask(`{path: f, features: [0, "2:"], group: 1, target: 0}`, "f", flatBags),
		"f:1: the features take in the group's column":                       bagTask(`{path: f, header: false, features: "1:", group: 1, target: 0}`, "f", flatBags),
		"f:1: there is no column 4":                                          bagTask("{path: f, group: 1, target: 4}", "f", flatBags),
		"f:1: a table of bags needs group":                                   bagTask("{path: f, target: 0}", "f", flatBags),
		"task.yaml:6: items needs target":                                    bagTask("{path: f, group: 1}", "f", flatBags),
		`f:1: no header names a column "bagg"; did you mean "bag"?`:          bagTask("{path: f, group: bagg, target: y}", "f", "y,bag,u,v\n"+flatBags),
		"task.yaml:6: b.arff declares its own bags":                          bagTask("{path: b.arff, features: mass}", "b.arff", arffBags),
		"b.arff:11: ...instance 2, there are 1 values for 2":                 bagTask("b.arff", "b.arff", arffStart+`a,"1,2\n3",1`),
		"b.arff:11: ...sparse rows and weights":                              bagTask("b.arff", "b.arff", arffStart+`a,"1,2",1,{3}`),
		"b.arff:11: a quote is not closed":                                   bagTask("b.arff", "b.arff", arffStart+`a,"1,2`),
		`b.arff:11: column mass has "?"`:                                     bagTask("b.arff", "b.arff", arffStart+`a,"1,?",1`),
		"b.arff:1: ...out of place":                                          bagTask("b.arff", "b.arff", flatBags),
	} {
		_, err := tryLoad(t, own)
		wantMistakes(t, err, want)
	}
}

func TestFoldsPartitionTheBagsFairly(t *testing.T) {
	var rows strings.Builder
	for row := range 90 {
		fmt.Fprintf(&rows, "%t,%d,%d\n", row%30 < 10, row%30, row)
	}
	own := bagTask(flatItems, "bags.csv", rows.String())
	var tested []string
	for _, split := range []string{"folds: 5, fold: 0", "folds: 5, fold: 1", "folds: 5, fold: 2", "folds: 5, fold: 3", "folds: 5, fold: 4", "test: 0.2"} {
		loaded := load(t, own, "data.split={"+split+"}")
		positives := 0
		for _, example := range loaded.Key.Test {
			tested, positives = append(tested, example.ID), positives+len(example.Observed.True)
		}
		same(t, []int{len(loaded.Key.Test), positives, loaded.Problem.Kinds[0].Items.Count}, []int{6, 2, 72})
	}
	same(t, len(slices.Compact(slices.Sorted(slices.Values(tested[:30])))), 30)
}

func TestNewBags(t *testing.T) {
	own := bagTask("{path: f, group: bag, target: y}", "f", "y,bag,u,v\n"+flatBags)
	own["unlabelled"], own["bare"], own["rows"] = "bag,u,v\nc,1,2\nc,3,4\n", "u,v\n1,2\n3,4\n", "id,1,2\nc,0,1\n"
	loaded := load(t, own)
	for _, pair := range [][2]string{{"unlabelled", ""}, {"unlabelled", "rows"}, {"bare", "rows"}} {
		input, err := loaded.Layout.Read(t.Context(), &task.InputRequest{
			Knowledge: &loaded.Problem.Knowledge, Items: pair[:1], Table: pair[1], Scratch: t.TempDir(),
		})
		must(t, err)
		same(t, describeBags(t, input.Kinds[0], input.Examples), []string{"c 1=[1 2] 2=[3 4]"})
	}
}

func TestNewBagsMayLeaveTheLastColumnEmpty(t *testing.T) {
	own := bagTask("{path: f, group: 0, target: -1}", "f", "a,0.5,2,1\n")
	own["new"] = "c,1,2,\nc,3,4,\n"
	loaded := load(t, own)
	input, err := loaded.Layout.Read(t.Context(), &task.InputRequest{Knowledge: &loaded.Problem.Knowledge, Items: []string{"new"}, Scratch: t.TempDir()})
	must(t, err)
	same(t, describeBags(t, input.Kinds[0], input.Examples), []string{"c 1=[1 2] 2=[3 4]"})
}

func TestATestFileHasTheColumnsOfTheTrainingFile(t *testing.T) {
	own := bagTask(flatItems+"\n  test: {items: new.csv}", "bags.csv", flatBags)
	own["new.csv"] = "1,c,7,8\n1,c,9,10\n"
	if test := load(t, own).Key.Test; len(test) != 1 || len(test[0].Items) != 2 {
		t.Errorf("got %+v, want one bag of two", test)
	}
}
