package sdk

import (
	"context"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/abl/sdk/internal/pb"
	"example.com/abl/sdk/mistake"
)

// Handshake is how a plugin and the host know each other. Its version is that of proto/abl.proto.
var Handshake = plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "ABL_PLUGIN", MagicCookieValue: "backend"}

// Serve offers a backend to the host that started this process, and returns when told to stop.
// The backend is a Perceiver, a Detector, a Deducer, an Abducer, an Inducer or a Namer. What it
// writes to log reaches the host's log. Nothing may write to standard output before the first call.
func Serve(newBackend func(log hclog.Logger) Backend) {
	logger := func(level hclog.Level) hclog.Logger {
		return hclog.New(&hclog.LoggerOptions{Level: level, Output: os.Stderr, JSONFormat: true})
	}
	// go-plugin sends both streams through gRPC, which loses a dying process's last words.
	stderr := os.Stderr
	gate := &gate{before: sync.OnceFunc(func() { os.Stdout, os.Stderr = stderr, stderr })}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: Handshake,
		Plugins:         plugin.PluginSet{"backend": services{backend: newBackend(logger(hclog.Trace))}},
		Logger:          logger(hclog.Warn),
		TLSProvider:     pluginTLS,
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, gate.serverOptions()...)...)
		},
	})
}

// services registers whichever services a backend implements.
type services struct {
	plugin.NetRPCUnsupportedPlugin
	plugin.GRPCPlugin // nil: the host's half is Connect
	backend           Backend
}

func (s services) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	pb.RegisterBackendServer(server, backendServer{backend: s.backend})
	if backend, ok := s.backend.(Perceiver); ok {
		pb.RegisterPerceptionServer(server, perceptionServer{backend: backend})
	}
	if backend, ok := s.backend.(Detector); ok {
		pb.RegisterNoveltyServer(server, noveltyServer{backend: backend})
	}
	if backend, ok := s.backend.(Deducer); ok {
		pb.RegisterAbductionServer(server, abductionServer{backend: backend})
	}
	if backend, ok := s.backend.(Inducer); ok {
		pb.RegisterInductionServer(server, inductionServer{backend: backend})
	}
	if backend, ok := s.backend.(Namer); ok {
		pb.RegisterGraphServer(server, graphServer{backend: backend})
	}
	if backend, ok := s.backend.(TextEmbedder); ok {
		pb.RegisterTextServer(server, textServer{backend: backend})
	}
	return nil
}

// A gate stands before every call to a backend.
type gate struct {
	before func()
	turn   sync.Mutex // a call that the host gave up on may still be running when the next comes
}

func (g *gate) serverOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.UnaryInterceptor(g.admit), grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window),
	}
}

func (g *gate) admit(ctx context.Context, req any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (resp any, err error) {
	if !strings.HasPrefix(info.FullMethod, "/abl.") {
		return handle(ctx, req)
	}
	g.before()
	g.turn.Lock()
	defer g.turn.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n\n%s", cause, debug.Stack())
		}
		err = encodeError(err)
	}()
	return handle(ctx, req)
}

func encodeError(err error) error {
	switch {
	case err == nil:
		return nil
	case mistake.Is(err):
		return status.Error(codes.InvalidArgument, err.Error())
	default:
		return status.Error(codes.Unknown, err.Error())
	}
}
