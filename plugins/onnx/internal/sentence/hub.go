package sentence

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/moby/sys/atomicwriter"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

const (
	patience  = 30 * time.Minute // for one file
	mostBytes = 1 << 31
)

var hubName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

// CheckName refuses what cannot be the name of a model on the hub.
func CheckName(name string) error {
	if !hubName.MatchString(name) {
		return mistake.Errorf("hub is %q, but must be OWNER/NAME; give a folder as model instead", name)
	}
	return nil
}

// Fetch returns the folder of a model from the Hugging Face hub, which it downloads the first time.
// It heeds HF_ENDPOINT and HF_HUB_OFFLINE, as the hub's own client does.
func Fetch(ctx context.Context, log hclog.Logger, name string) (string, error) {
	cache, err := sdk.CacheFolder("hub")
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, filepath.FromSlash(name))
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	for _, file := range []string{tokeniserFile, modelFile} {
		path, url := filepath.Join(folder, filepath.FromSlash(file)), fmt.Sprintf("%s/%s/resolve/main/%s", endpoint, name, file)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		log.Warn("downloading " + url)
		if err := download(ctx, url, path); err != nil {
			return "", mistake.Errorf("hub: cannot download %s: %w; check the name, or give a folder as model", url, err)
		}
	}
	return folder, nil
}

func download(ctx context.Context, url, path string) error {
	if offline := os.Getenv("HF_HUB_OFFLINE"); offline != "" && offline != "0" {
		return fmt.Errorf("HF_HUB_OFFLINE is %s", offline)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the answer is %s", response.Status)
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, mostBytes))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, data, 0o644)
}
