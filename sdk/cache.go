package sdk

import (
	"os"
	"path/filepath"
)

// CacheVariable names the environment variable that gives abl's cache a folder other than the usual.
const CacheVariable = "ABL_CACHE"

// CacheFolder is the place in abl's cache for one sort of thing that can be made or fetched again.
// It may not exist yet.
func CacheFolder(name string) (string, error) {
	if root := os.Getenv(CacheVariable); root != "" {
		return filepath.Join(root, name), nil
	}
	user, err := os.UserCacheDir()
	return filepath.Join(user, "abl", name), err
}
