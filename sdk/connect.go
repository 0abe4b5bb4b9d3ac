package sdk

import (
	"context"
	"errors"
	"fmt"
	"math"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/abl/sdk/internal/pb"
	"example.com/abl/sdk/mistake"
)

const (
	// window is how many bytes may be in flight. gRPC's own starts at 64 KiB, and stalls a batch.
	window = 16 << 20
	// longestError bounds a call's status, which gRPC sends as a header.
	longestError = 16 << 20
)

// ErrDisconnected is wrapped by the error of a call that did not reach the plugin, or lost it.
var ErrDisconnected = errors.New("the connection broke")

// DialOptions suit a connection that will be given to Connect.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		grpc.WithMaxHeaderListSize(longestError), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
	}
}

// Connect is the host's half of Serve. The backend that it returns implements the service that
// the plugin describes, and checks every reply against its request. Each error of a call
// passes through explain, which may add what the host knows of the plugin.
func Connect(ctx context.Context, conn grpc.ClientConnInterface, explain func(error) error) (Backend, *Description, error) {
	base := backendClient{rpc: pb.NewBackendClient(conn), explain: explain}
	description, err := base.Describe(ctx)
	if err != nil {
		return nil, nil, err
	}
	switch description.Service {
	case Perception:
		return &perceptionClient{backendClient: base, rpc: pb.NewPerceptionClient(conn), text: pb.NewTextClient(conn)}, description, nil
	case Novelty:
		return noveltyClient{base, pb.NewNoveltyClient(conn)}, description, nil
	case Abduction:
		abducer := abductionClient{base, pb.NewAbductionClient(conn)}
		if description.Can(Proves) {
			return proverClient{abducer}, description, nil
		}
		return abducer, description, nil
	case Induction:
		return inductionClient{base, pb.NewInductionClient(conn)}, description, nil
	case Graph:
		return graphClient{base, pb.NewGraphClient(conn)}, description, nil
	default:
		return nil, nil, explain(fmt.Errorf("it offers the unknown service %q", description.Service))
	}
}

// call makes one request and decodes the reply.
func call[Request, Reply, Result any](
	ctx context.Context, c backendClient,
	method func(context.Context, Request, ...grpc.CallOption) (Reply, error),
	req Request, decode func(Reply) (Result, error),
) (Result, error) {
	var none Result
	reply, err := method(ctx, req)
	if err != nil {
		return none, c.explain(decodeError(ctx, err))
	}
	result, err := decode(reply)
	switch {
	case mistake.Is(err):
		return none, c.explain(err)
	case err != nil:
		return none, c.explain(fmt.Errorf("faulty reply: %w", err))
	}
	return result, nil
}

// send makes a request that has no result.
func send[Request any](
	ctx context.Context, c backendClient,
	method func(context.Context, Request, ...grpc.CallOption) (*pb.Empty, error), req Request,
) error {
	_, err := call(ctx, c, method, req, func(*pb.Empty) (any, error) { return nil, nil })
	return err
}

func decodeError(ctx context.Context, err error) error {
	reply := status.Convert(err)
	// gRPC can notice a deadline a moment before the context does.
	if _, limited := ctx.Deadline(); limited && reply.Code() == codes.DeadlineExceeded {
		return context.DeadlineExceeded
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case reply.Code() == codes.InvalidArgument:
		return mistake.Errorf("%s", reply.Message())
	case reply.Code() == codes.Unavailable, reply.Code() == codes.Canceled:
		return fmt.Errorf("%w: %s", ErrDisconnected, reply.Message())
	default:
		return errors.New(reply.Message())
	}
}
