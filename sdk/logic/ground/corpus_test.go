package ground_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/logic/logictest"
)

func deduce(ctx context.Context, knowledge *sdk.Knowledge) (sdk.Conclusion, error) {
	program, err := ground.New(ctx, knowledge, ground.Options{})
	if err != nil {
		return sdk.Conclusion{}, err
	}
	g, err := program.Settle(ctx, &sdk.Shape{}, nil)
	if err != nil {
		return sdk.Conclusion{}, err
	}
	return g.Conclude(), nil
}

func TestCorpus(t *testing.T) { logictest.Corpus(t, "*.lp", logictest.Reasoner(deduce).CompareFile) }

// Most programs for clingo have a choice somewhere. This compares their other lines, as we print them.
func TestCorpusLines(t *testing.T) {
	logictest.Corpus(t, "*.lp", func(t *testing.T, path string) logictest.Verdict {
		var kept strings.Builder
		for part := range strings.SplitAfterSeq(string(must(os.ReadFile(path))(t)), ".\n") {
			if program, err := logic.Parse("", part); err == nil {
				kept.WriteString(program.String())
			}
		}
		return logictest.Reasoner(deduce).Compare(t, kept.String())
	})
}
