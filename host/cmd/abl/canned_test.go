package main

import (
	"context"
	"os"
	"strings"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
)

// canned is an inducer that claims the environment's OUTCOME for its RULES, in which "|" parts the
// hypotheses and "&" their rules. It has every capability but the one in LACKS.
type canned struct{}

func serveCanned() { sdk.Serve(func(hclog.Logger) sdk.Backend { return canned{} }) }

func (canned) Describe(context.Context) (*sdk.Description, error) {
	description := &sdk.Description{Name: "canned", Service: sdk.Induction}
	for _, capability := range []sdk.Capability{sdk.Symbolic, sdk.Negation, sdk.Recursion, sdk.Contexts, sdk.Weights, sdk.FullProlog} {
		if string(capability) != os.Getenv("LACKS") {
			description.Capabilities = append(description.Capabilities, capability)
		}
	}
	return description, nil
}

func (canned) Configure(_ context.Context, config *sdk.Config) error {
	return config.Decode(&struct{}{})
}

func (canned) Induce(context.Context, *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	outcome, timedOut := strings.CutSuffix(os.Getenv("OUTCOME"), "timeout")
	response := &sdk.InduceResponse{Outcome: sdk.Outcome(outcome), TimedOut: timedOut, Solver: "Canned 1"}
	if response.Err() != nil {
		response.Failure = "Canned gave up"
	}
	for hypothesis := range strings.FieldsFuncSeq(os.Getenv("RULES"), func(c rune) bool { return c == '|' }) {
		response.Hypotheses = append(response.Hypotheses, sdk.Hypothesis{Rules: strings.Split(hypothesis, "&")})
	}
	return response, nil
}
