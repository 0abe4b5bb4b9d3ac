package refine

import (
	"context"
	"strings"

	"example.com/abl/sdk"
)

// A Request asks to add rules to the user's program.
type Request struct {
	Knowledge sdk.Knowledge // the user's sources, with the found classes among the concepts
	Rules     []string
	Exclusive bool
	Shapes    []*sdk.Shape // the distinct ones in the data
	Abducer   sdk.Abducer
}

// A Result is the refined program.
type Result struct {
	Knowledge sdk.Knowledge // in one source
	Conflicts []Conflict
}

// Apply adds the rules.
func Apply(_ context.Context, req *Request) (*Result, error) {
	return &Result{Knowledge: Append(req.Knowledge, req.Rules)}, nil
}

// Append joins the sources into one and adds the rules as they are, conflicts and all.
func Append(knowledge sdk.Knowledge, rules []string) sdk.Knowledge {
	var parts []string
	for _, source := range knowledge.Sources {
		parts = append(parts, strings.TrimRight(source.Text, "\n")+"\n")
	}
	if len(rules) > 0 {
		parts = append(parts, "% Learned rules\n"+strings.Join(rules, "\n")+"\n")
	}
	knowledge.Sources = []sdk.Source{{Name: "knowledge.lp", Text: strings.Join(parts, "\n")}}
	return knowledge
}
