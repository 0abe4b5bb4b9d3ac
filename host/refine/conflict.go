// Package refine adds learned rules to a program, and finds and resolves the conflicts that they bring.
package refine

// A Conflict is a learned rule and an old one that give one input different targets.
type Conflict struct {
	Learned  string   `json:"learned"`
	Old      string   `json:"old"`
	Position string   `json:"position"` // of the old rule, as file:line
	Witness  Witness  `json:"witness"`
	Revised  []string `json:"revised"` // the rules that replace the old one
}

// A Witness is an input that shows something.
type Witness struct {
	Labels  []string `json:"labels"` // as atoms
	Context string   `json:"context,omitempty"`
	Targets []string `json:"targets"`
}
