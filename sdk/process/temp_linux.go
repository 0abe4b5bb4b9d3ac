package process

import (
	"os"

	"golang.org/x/sys/unix"
)

// tempDir passes over a /tmp that is held in memory, unless the user chose it: a task's items may not fit there.
func tempDir() string {
	const lasting = "/var/tmp"
	if os.Getenv("TMPDIR") == "" && inMemory(os.TempDir()) && !inMemory(lasting) && unix.Access(lasting, unix.W_OK|unix.X_OK) == nil {
		return lasting
	}
	return os.TempDir()
}

func inMemory(folder string) bool {
	var system unix.Statfs_t
	return unix.Statfs(folder, &system) == nil && system.Type == unix.TMPFS_MAGIC
}
