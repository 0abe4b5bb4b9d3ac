package explain

import (
	"fmt"
	"math"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

const mostExplanations = 3

// A Review sets what was perceived against the row's own target, as training does.
type Review struct {
	Observed   []string `json:"observed"`   // the atoms that the row says hold
	Predicates []string `json:"predicates"` // whose other atoms it says are false
	Verdict    Verdict  `json:"verdict"`
	// Likelihood is the probability that perception gives to all the explanations together.
	Likelihood float64 `json:"likelihood"`
	// Trust is the probability that the target follows from the labels, rather than being wrong.
	Trust        float64       `json:"trust"`
	Explanations []Explanation `json:"explanations"` // the best few
}

// A Verdict says what abduction makes of a row.
type Verdict string

// The verdicts.
const (
	Agrees      Verdict = "agrees"       // the perceived labels give the target
	Revised     Verdict = "revised"      // other labels give it, and are believed
	Resisted    Verdict = "resisted"     // other labels give it, but training on the row left them unlikely
	WrongTarget Verdict = "wrong-target" // other labels give it, but a wrong target is more likely
	Impossible  Verdict = "impossible"   // no labelling gives it
	Undecided   Verdict = "undecided"    // the reasoner found no labelling, and did not rule one out
)

// Judgement is the verdict as a sentence.
func (r *Review) Judgement() string {
	switch r.Verdict {
	case Agrees:
		return "The labels give it, so none is revised."
	case Revised:
		return fmt.Sprintf("The labels are revised, since a misreading (%.1f%%) is more likely than a wrong target.", 100*r.Trust)
	case Resisted:
		return "Training on this row did not make other labels likely, so suspect a wrong target or a missing rule first."
	case WrongTarget:
		return fmt.Sprintf("A wrong target or a missing rule (%.1f%%) is more likely than a misreading.", 100*(1-r.Trust))
	case Impossible:
		return "No labelling explains it."
	}
	return "The reasoner found no labelling that explains it, but could not search them all."
}

// An Explanation is a labelling that gives the target.
type Explanation struct {
	Changes     []Change `json:"changes"`     // from the perceived labels
	Probability float64  `json:"probability"` // that perception gives it
	Share       float64  `json:"share"`       // of the likelihood
}

// A Change revises one label.
type Change struct {
	From Belief `json:"from"`
	To   Belief `json:"to"`
}

func (e explainer) review(evidence *sdk.Evidence, choices []choice, answer model.Answer, abduced sdk.Abduced) *Review {
	review := &Review{Observed: listed(evidence.Observed.True), Explanations: []Explanation{}}
	for _, predicate := range evidence.Observed.Predicates {
		review.Predicates = append(review.Predicates, predicate.String())
	}
	if len(abduced.Best) > 0 {
		review.Likelihood = math.Exp(abduced.LogLikelihood)
		review.Trust = model.Trust(evidence, abduced.LogLikelihood, e.noise)
	}
	for _, best := range abduced.Best {
		review.Explanations = append(review.Explanations, Explanation{
			Changes:     changes(choices, answer.Labels, best.Labels),
			Probability: math.Exp(best.LogProbability),
			Share:       math.Exp(best.LogProbability - abduced.LogLikelihood),
		})
	}
	switch {
	case agrees(answer.Conclusion, evidence.Observed):
		review.Verdict = Agrees
	case abduced.Outcome == sdk.Infeasible:
		review.Verdict = Impossible
	case len(abduced.Best) == 0:
		review.Verdict = Undecided
	case review.Trust < 0.5:
		review.Verdict = WrongTarget
	default:
		review.Verdict = Revised
	}
	return review
}

func changes(choices []choice, from, to []int32) []Change {
	changed := []Change{}
	for i, c := range choices {
		if from[i] != to[i] {
			changed = append(changed, Change{c.belief(from[i]), c.belief(to[i])})
		}
	}
	return changed
}

func agrees(concluded sdk.Conclusion, observed *sdk.Observation) bool {
	seen := slices.DeleteFunc(slices.Clone(concluded.Targets), func(text string) bool {
		atom, err := logic.ParseAtom(text)
		return err == nil && !slices.Contains(observed.Predicates, atom.Predicate())
	})
	return !concluded.Violated && slices.Equal(seen, observed.True)
}
