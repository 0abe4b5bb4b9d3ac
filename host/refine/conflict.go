// Package refine adds learned rules to a program, and finds and resolves the conflicts that they bring.
//
// It follows Algorithm 2 of Huang et al. (2023): a rule that conflicts with a learned one gains the
// negation of that rule's body. Beyond the paper, it handles bodies with variables of their own,
// rules that read targets, and conflicts among the learned rules.
//
// The data decides only which rules are revised, and which of two equivalent forms is written.
// A revised rule is right for any shape, context, class or further fact.
package refine

// A Conflict is a learned rule and an old one that give one input different targets. Of two
// learned rules, the later one counts as old, and a rule may conflict with itself.
type Conflict struct {
	Learned  string `json:"learned"`
	Old      string `json:"old"`
	Position string `json:"position"` // of the old rule, as file:line; empty if that is learned too
	// Witness is empty when the reasoner could neither find one nor rule the conflict out.
	Witness Witness  `json:"witness"`
	Revised []string `json:"revised"` // the rules that replace the old one; none if it can never fire again
}

// A Witness is an input that shows something.
type Witness struct {
	Labels  []string `json:"labels"` // as atoms
	Context string   `json:"context,omitempty"`
	Targets []string `json:"targets"` // of a conflict: the learned rule's, then the old one's
}
