//go:build !linux

package process

import "os"

func tempDir() string { return os.TempDir() }
