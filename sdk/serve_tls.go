package sdk

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// This is go-plugin's AutoMTLS exchange, and either side works with go-plugin's other. Only the
// keys differ: its P-521 takes most of a plugin's start-up time, and P-256 next to none.

const hostCertificateVariable = "PLUGIN_CLIENT_CERT"

// HostTLS makes the host's identity for one plugin, and the entry of the plugin's environment
// that announces it. go-plugin adds the certificate that the plugin gives in its handshake.
func HostTLS() (config *tls.Config, environment string, err error) {
	if config, err = newIdentity(); err != nil {
		return nil, "", err
	}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: config.Certificates[0].Certificate[0]})
	return config, hostCertificateVariable + "=" + string(certificate), nil
}

// pluginTLS makes the plugin's identity, and admits only the host's.
func pluginTLS() (*tls.Config, error) {
	config, err := newIdentity()
	if err != nil {
		return nil, err
	}
	if !config.ClientCAs.AppendCertsFromPEM([]byte(os.Getenv(hostCertificateVariable))) {
		return nil, errors.New("the host gave no certificate in " + hostCertificateVariable)
	}
	return config, appendToHandshake(base64.RawStdEncoding.EncodeToString(config.Certificates[0].Certificate[0]))
}

// appendToHandshake fills the last field of the line that go-plugin is about to print, which it
// leaves empty for a certificate that it did not make.
func appendToHandshake(certificate string) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	stdout := os.Stdout
	os.Stdout = writer
	go func() {
		lines := bufio.NewReader(reader)
		line, _ := lines.ReadString('\n')
		fmt.Fprintln(stdout, strings.TrimSpace(line)+certificate)
		_, _ = lines.WriteTo(stdout)
	}()
	return nil
}

// newIdentity makes a self-signed certificate, and trusts nobody yet.
func newIdentity() (*tls.Config, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost"},
		NotBefore: time.Now().Add(-24 * time.Hour), NotAfter: time.Now().AddDate(10, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth, x509.ExtKeyUsageServerAuth},
		IsCA:        true, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		RootCAs:      x509.NewCertPool(), ClientCAs: x509.NewCertPool(), ClientAuth: tls.RequireAndVerifyClientCert,
		ServerName: "localhost", MinVersion: tls.VersionTLS12,
	}, nil
}
