package popper

import (
	"strings"
	"testing"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk"
	"example.com/abl/sdk/process"
)

func FuzzParse(f *testing.F) {
	task, err := horn.NewTask(f.Context(), "Popper", &sdk.InduceRequest{
		Knowledge: &sdk.Knowledge{Dialect: sdk.Prolog, Sources: []sdk.Source{{Text: "p('A')."}}},
		Bias:      sdk.Source{Text: "#modeh(f(var(t))). #modeb(p(var(t)),(positive))."}, Symbolic: &sdk.SymbolicTask{},
	})
	if err != nil {
		f.Fatal(err)
	}
	f.Add("********** SOLUTION **********\nTP:1 FN:0 TN:1\nh_f(V0):- b1_p(V0),b1_p(abl_0).\n******************************\n")
	f.Add("0.1s New best hypothesis:\n0.1s tp:1 fn:0 tn:1\n0.1s h_f(V0):- shell(V0).\n0.1s ********************\nNO SOLUTION\n")
	f.Fuzz(func(t *testing.T, output string) {
		answer, err := new(system).Parse(task, &process.Result{Stdout: output})
		if err != nil {
			return
		}
		for _, program := range answer.Programs {
			hypothesis, _ := task.Lift(program)
			for _, rule := range hypothesis.Rules {
				if !strings.HasPrefix(rule, "f(") {
					t.Errorf("lifted %q", rule)
				}
			}
		}
	})
}
