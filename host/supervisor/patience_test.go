package supervisor

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"example.com/abl/sdk"
)

// A dawdler never answers.
type dawdler struct{ sdk.Inducer }

func (dawdler) Induce(ctx context.Context, _ *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestALearnerIsHeldToItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		request := &sdk.InduceRequest{Timeout: time.Minute}
		if response, err := InduceInTime(t.Context(), dawdler{}, request); err != nil || !response.TimedOut {
			t.Errorf("got %+v, %v", response, err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if response, err := InduceInTime(ctx, dawdler{}, request); err == nil {
			t.Errorf("the caller's own deadline gave %+v", response)
		}
	})
}
