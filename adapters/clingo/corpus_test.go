package clingo

import (
	"context"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/logictest"
)

func TestCorpus(t *testing.T) {
	backend := configured(t, &sdk.Config{Options: map[string]any{"answers": brave, "seconds": 3}})
	deduce := logictest.Reasoner(func(ctx context.Context, knowledge *sdk.Knowledge) (sdk.Conclusion, error) {
		response, err := backend.Deduce(ctx, &sdk.DeduceRequest{Knowledge: knowledge, Cases: []sdk.Case{{Shape: &sdk.Shape{}}}})
		if err != nil {
			return sdk.Conclusion{}, err
		}
		return response.Conclusions[0], nil
	})
	logictest.Corpus(t, "*.lp", deduce.CompareFile)
}
