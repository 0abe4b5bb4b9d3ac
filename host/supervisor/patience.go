package supervisor

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"

	"example.com/abl/sdk"
)

// InductionGrace is the time that a learner gets beyond its timeout, to hand over the best so far.
const InductionGrace = 10 * time.Second

// InduceInTime gives up on a learner that overruns the request's timeout.
func InduceInTime(ctx context.Context, learner sdk.Inducer, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	if req.Timeout == 0 {
		return learner.Induce(ctx, req)
	}
	bounded, cancel := context.WithTimeout(ctx, req.Timeout+InductionGrace)
	defer cancel()
	response, err := learner.Induce(bounded, req)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return &sdk.InduceResponse{TimedOut: true, Limits: []string{"the plugin overran its time, and was stopped"}}, nil
	}
	return response, err
}

// warnOfLongCalls only warns, since nothing tells a call that hangs from one that has much to do.
func warnOfLongCalls(log hclog.Logger, patience time.Duration) grpc.DialOption {
	return grpc.WithChainUnaryInterceptor(func(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		if _, bounded := ctx.Deadline(); !bounded {
			warn := func() {
				log.Warn(fmt.Sprintf("this plugin has not answered %s for %v, and may hang; Ctrl-C stops it, and a run can then be resumed", path.Base(method), patience))
			}
			defer time.AfterFunc(patience, warn).Stop()
		}
		return invoke(ctx, method, req, reply, conn, options...)
	})
}
