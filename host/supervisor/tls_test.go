//go:build unix

package supervisor

import (
	"crypto/tls"
	"fmt"
	"os/exec"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"

	"example.com/abl/sdk"
)

func TestOnlyTheHostIsAdmitted(t *testing.T) {
	isolate(t)
	socket, err := start(t, newSupervisor()).client.Start()
	if err != nil {
		t.Fatal(err)
	}
	another, _, err := sdk.HostTLS()
	if err != nil {
		t.Fatal(err)
	}
	for _, certificates := range [][]tls.Certificate{nil, another.Certificates} {
		conn, err := tls.Dial("unix", socket.String(), &tls.Config{Certificates: certificates, InsecureSkipVerify: true, NextProtos: []string{"h2"}})
		if err == nil {
			_, err = conn.Read(make([]byte, 1))
			_ = conn.Close()
		}
		wantError(t, err, "remote error: tls")
	}
}

func TestHostReachesStockAutoMTLS(t *testing.T) {
	s := newSupervisor()
	path := install(t, t.TempDir(), "stock", fmt.Sprintf("exec %q stock", s.Executable))
	_, err := s.Describe(t.Context(), path)
	wantError(t, err, "unknown service abl.v1.Backend") // which only a server that was reached can say
}

func TestStockAutoMTLSReachesServe(t *testing.T) {
	client := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: sdk.Handshake, Plugins: plugin.PluginSet{}, AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd: exec.Command(newSupervisor().Executable, "serve", "actor"), AutoMTLS: true, Logger: hclog.NewNullLogger(),
	})
	defer client.Kill()
	protocol, err := client.Client()
	if err == nil {
		err = protocol.Ping()
	}
	if err != nil {
		t.Error(err)
	}
}
