package task

import (
	"strings"
	"testing"
)

func FuzzARFF(f *testing.F) {
	const header = "@relation r\n@attribute id{a,b}\n@attribute bag relational\n@attribute 'x y' real\n@attribute z real\n@end bag\n@attribute c {0,1}\n@data\n"
	f.Add(header + `a,"1,2\n3,4",1` + "\nb '5 6' ? % a comment\n")
	f.Add(header + `a,"1,2\n",1,{2}` + "\n{0 b}\n")
	f.Fuzz(func(t *testing.T, content string) {
		a := &array{log: &Log{}}
		err := a.openBags(strings.NewReader(content), itemsSpec{path: located{text: "b.arff"}, bags: &BagColumns{}}, nil)
		if len(a.log.findings) > 0 {
			return
		}
		if err != nil {
			t.Fatal("failed without saying why")
		}
		rows := 0
		for _, b := range a.bags.bags {
			rows += len(b.rows)
		}
		if rows == 0 || len(a.bags.values) != rows*a.bags.rowBytes() {
			t.Errorf("%d rows have %d bytes of %d features", rows, len(a.bags.values), a.shape.Channels)
		}
	})
}
