package sdk

import (
	"context"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"
)

// Loopback joins Serve to Connect within this process, through memory. The result is the backend
// as the host would see it, with every reply checked. It lasts until stop is called.
func Loopback(ctx context.Context, backend Backend) (client Backend, description *Description, stop func(), err error) {
	listener, server := bufconn.Listen(1<<20), grpc.NewServer((&gate{before: func() {}}).serverOptions()...)
	if err := (services{backend: backend}).GRPCServer(nil, server); err != nil {
		return nil, nil, nil, err
	}
	conn, err := grpc.NewClient("passthrough:memory", append(DialOptions(),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))...)
	if err != nil {
		return nil, nil, nil, err
	}
	go func() { _ = server.Serve(listener) }()
	stop = func() {
		_ = conn.Close()
		server.Stop()
	}
	if client, description, err = Connect(ctx, conn, func(err error) error { return err }); err != nil {
		stop()
		return nil, nil, nil, err
	}
	return client, description, stop, nil
}
