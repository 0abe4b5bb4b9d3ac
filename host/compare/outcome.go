package compare

import (
	"encoding/json"

	"example.com/abl/host/compare/results"
	"example.com/abl/host/internal/readable"
	"example.com/abl/host/learn"
	"example.com/abl/host/run"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

const cutShort = "induction.timeout cut the search for rules short"

// symbolicStep is the one step of a symbolic task.
const symbolicStep = "induce"

func outcomeOf(err error) results.Outcome {
	if mistake.Is(err) {
		return results.Outcome{Status: results.Impossible, Reason: err.Error()}
	}
	return results.Outcome{Status: results.Failed, Reason: err.Error()}
}

// outcomeOfRun adds up the steps' time, which is the same for a run that was resumed or found its pretraining done.
func outcomeOfRun(result *run.Result) results.Outcome {
	o := results.Outcome{Status: results.OK, Rules: result.LearnedRules, Steps: map[string]results.Cost{}, Figures: map[string]float64{
		"learned_rules": float64(len(result.LearnedRules)), "new_concepts": float64(len(result.NewConcepts)),
		"conflicts": float64(len(result.Conflicts)), "unexplained": float64(len(result.Unexplained)),
		"warnings": float64(len(result.Warnings)), "approximated": float64(result.Approximated), "noise": result.Noise,
	}}
	parts := map[string]any{"test": result.Test, "induction": result.Induction}
	if result.Reference != nil {
		parts["reference.agrees"] = result.Reference.Agrees
	}
	var plain map[string]any
	text, _ := json.Marshal(parts) // result.json has been made of them
	_ = json.Unmarshal(text, &plain)
	addFigures(o.Figures, "", plain)
	for step, seconds := range result.Seconds {
		o.Steps[step], o.Seconds = results.Cost{Seconds: seconds}, readable.Seconds(o.Seconds+seconds)
	}
	if result.Induction != nil && result.Induction.TimedOut {
		o.Reason = cutShort
	}
	return o
}

func addFigures(figures map[string]float64, prefix string, object map[string]any) {
	for key, value := range object {
		switch value := value.(type) {
		case float64:
			figures[prefix+key] = value
		case bool:
			if figures[prefix+key] = 0; value {
				figures[prefix+key] = 1
			}
		case map[string]any:
			addFigures(figures, prefix+key+".", value)
		}
	}
}

func outcomeOfSearch(result *learn.Result) results.Outcome {
	o := results.Outcome{Status: results.NoAnswer, Cost: results.Cost{Seconds: readable.Seconds(result.Seconds)}}
	o.Steps = map[string]results.Cost{symbolicStep: o.Cost}
	is := func(ending sdk.InduceResponse) bool { return result.Status == ending.Status() }
	if err := result.Err(); err != nil {
		switch o.Reason = err.Error(); {
		case is(sdk.InduceResponse{Outcome: sdk.NotInstalled}):
			o.Status = results.Impossible
		case is(sdk.InduceResponse{TimedOut: true}):
			o.Status = results.TimedOut
		case result.Failure != "":
			o.Status = results.Failed
		}
		return o
	}
	if is(sdk.InduceResponse{TimedOut: true}) {
		o.Reason = cutShort
	}
	o.Status, o.Rules = results.OK, result.Rules
	o.Figures = map[string]float64{
		"examples": float64(result.Examples), "missed": float64(len(result.Missed)), "wrong": float64(len(result.Wrong)),
		"rules": float64(len(result.Rules)), "length": float64(result.Length), "penalty": float64(result.Penalty),
		"accuracy": 1 - float64(len(result.Missed)+len(result.Wrong))/float64(max(1, result.Examples)),
	}
	return o
}
