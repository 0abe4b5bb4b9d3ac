package model_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// starSpotter reasons, for uniform beliefs, about whether some item is a star.
type starSpotter struct{ sdk.Abducer }

func (starSpotter) Abduce(_ context.Context, req *sdk.AbduceRequest) (*sdk.AbduceResponse, error) {
	response := new(sdk.AbduceResponse)
	for _, example := range req.Examples {
		log := float64(len(example.Shape.Slots)) * math.Log(0.5)
		if len(example.Observed.True) > 0 {
			log = math.Log1p(-math.Exp(log))
		}
		response.Results = append(response.Results, sdk.Abduced{Outcome: sdk.Optimal, LogLikelihood: log})
	}
	return response, nil
}

// Half of the bags have no star. That is no surprise in a small one, and says much about a large one.
func TestADemandingTargetIsTrustedHoweverUnlikely(t *testing.T) {
	for size, want := range map[int]float64{3: math.Log(0.5), 2000: 2000 * math.Log(0.5)} {
		shape := &sdk.Shape{Slots: make([]sdk.Slot, size)}
		table := slices.Repeat([]task.Example{
			{Shape: shape, Observed: &sdk.Observation{}},
			{Shape: shape, Observed: &sdk.Observation{True: []string{"some"}}},
		}, 10)
		chances, err := model.EstimateChances(t.Context(), starSpotter{}, nil, table, table)
		if err != nil {
			t.Fatal(err)
		}
		chance := chances.Log(table[0])
		trust := model.Trust(&sdk.Evidence{LogChance: chance}, float64(size)*math.Log(0.6), 0.03)
		if math.Abs(chance-want) > 1e-6 || !(trust > 0.9) {
			t.Errorf("with %d items the log chance is %v, want %v; the trust is %v", size, chance, want, trust)
		}
	}
}
