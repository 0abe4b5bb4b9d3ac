//go:build unix

package horn_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk/process"
)

func FuzzOutput(f *testing.F) {
	l := lesson{background: "p('A').", bias: "#modeh(f(var(t))). #modeb(p(var(t)),(positive))."}
	task, err := horn.NewTask(f.Context(), "Solver", l.request())
	if err != nil {
		f.Fatal(err)
	}
	f.Add("********** SOLUTION **********\nTP:1 FN:0 TN:1\nh_f(V0):- b1_p(V0),b1_p(abl_0).\n******************************\n")
	f.Add("0.1s New best hypothesis:\n0.1s tp:1 fn:0 tn:1\n0.1s h_f(V0):- shell(V0).\n0.1s ********************\nNO SOLUTION\n")
	f.Add("abl version 5\nabl clause h_f(A):-b1_p(A),\\+b1_p(A).\nabl clause h_f(abl_0).\nabl verdict finished\n")
	f.Add("abl clause h_f(A):-h_f_1(A).\nabl clause h_f_1(A):-abl_not(b1_p,A).\nabl verdict found\n")
	f.Fuzz(func(t *testing.T, output string) {
		for name, adapter := range adapters {
			answer, err := adapter(hclog.NewNullLogger()).System().Parse(task, &process.Result{Stdout: output})
			if err != nil {
				continue
			}
			for _, program := range answer.Programs {
				hypothesis, _ := task.Lift(program)
				for _, rule := range hypothesis.Rules {
					if !strings.HasPrefix(rule, "f(") {
						t.Errorf("%s lifted %q", name, rule)
					}
				}
			}
		}
	})
}
