package induce

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"example.com/abl/sdk"
)

// maxCachedWords bounds the memory of the tasks kept beside the last, in words of four bytes.
const maxCachedWords = 1 << 26

// A cache keeps recent tasks by their content, the latest first.
type cache struct{ entries []cached }

type cached struct {
	key  [sha256.Size]byte
	task *task
}

func (c *cache) get(ctx context.Context, p *program, shapes []*sdk.Shape, threads int) (*task, error) {
	content, err := json.Marshal([]any{p.knowledge, p.bias, p.pinnedTexts(), p.exclusive, p.preserve, shapes})
	if err != nil {
		return nil, err
	}
	entry := cached{key: sha256.Sum256(content)}
	if i := slices.IndexFunc(c.entries, func(e cached) bool { return e.key == entry.key }); i >= 0 {
		entry.task = c.entries[i].task
		c.entries = slices.Delete(c.entries, i, i+1)
	}
	c.trim()
	if entry.task == nil {
		if entry.task, err = newTask(ctx, p, shapes, threads); err != nil {
			return nil, err
		}
	}
	c.entries = slices.Insert(c.entries, 0, entry)
	return entry.task, nil
}

func (c *cache) trim() {
	const most = 16
	words := 0
	for i, entry := range c.entries {
		if words += entry.task.words; words > maxCachedWords || i == most {
			c.entries = slices.Delete(c.entries, i, len(c.entries))
			return
		}
	}
}
