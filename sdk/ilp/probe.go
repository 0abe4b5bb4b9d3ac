package ilp

import (
	"fmt"
	"time"

	"example.com/abl/sdk"
)

const probeAnswer = "p(A,B) :- q(A,C), r(C,B)."

// Probe returns a tiny task with one shortest answer, which any working learner finds.
func Probe() *sdk.InduceRequest {
	task := &sdk.SymbolicTask{}
	for _, atom := range []string{"p(a,c)", "p(d,f)", "p(g,i)"} {
		task.Examples = append(task.Examples, sdk.CrispExample{Inclusions: []string{atom}})
	}
	for _, atom := range []string{"p(a,f)", "p(d,i)", "p(g,c)", "p(a,b)", "p(b,c)", "p(c,a)"} {
		task.Examples = append(task.Examples, sdk.CrispExample{Exclusions: []string{atom}})
	}
	return &sdk.InduceRequest{
		Knowledge: &sdk.Knowledge{Dialect: sdk.Prolog, Sources: []sdk.Source{
			{Name: "the probe", Text: "q(a,b). q(d,e). q(g,h). r(b,c). r(e,f). r(h,i)."},
		}},
		Bias: sdk.Source{Name: "the probe", Text: `#modeh(p(var(t),var(t))). #maxv(3). #max_body(2).
			#modeb(q(var(t),var(t)), (positive)). #modeb(r(var(t),var(t)), (positive)).`},
		Symbolic: task,
		Timeout:  time.Minute,
	}
}

// CheckProbe says what is wrong with a response to Probe, if anything.
func CheckProbe(response *sdk.InduceResponse) error {
	if err := response.Err(); err != nil {
		return err
	}
	if len(response.Hypotheses) == 0 {
		return fmt.Errorf("it gave no answer to a tiny task that has one (%s)", response.Status())
	}
	rules := response.Hypotheses[0].Rules
	if want, _ := ParseRule(sdk.Prolog, probeAnswer); len(rules) == 1 {
		if got, err := ParseRule(sdk.Prolog, rules[0]); err == nil && got.Canonical() == want.Canonical() {
			return nil
		}
	}
	return fmt.Errorf("it gave %q for a tiny task whose answer is %s", rules, probeAnswer)
}
