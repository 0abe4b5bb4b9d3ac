package abduce

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A digest stands for content. No content has the zero digest.
type digest [sha256.Size]byte

// A key names a program by its knowledge, a grounding by that and its shape, and a diagram by all three.
type key struct {
	knowledge, shape, observation digest
	method                        method // for what stands in for a diagram
	shelf                         int    // from 1, for a compiler that is not in use
}

func digestOfKnowledge(knowledge *sdk.Knowledge) digest {
	// JSON would replace bytes that are not UTF-8, so the texts are added as they are.
	encoded, _ := json.Marshal(sdk.Knowledge{Dialect: knowledge.Dialect, Targets: knowledge.Targets})
	for _, concept := range knowledge.Concepts {
		encoded = appendTexts(append(encoded, 'c'), append([]string{concept.Name}, concept.Classes...)...)
	}
	for _, source := range knowledge.Sources {
		encoded = appendTexts(append(encoded, 's'), source.Name, source.Text)
	}
	return sha256.Sum256(encoded)
}

// meaningOf ignores comments, layout and the division into files. So a run, which joins its files
// into one, keeps the diagrams and the limits that checking its task has found.
func (b *backend) meaningOf(knowledge *sdk.Knowledge, written digest) digest {
	if known, ok := b.meanings.Load(written); ok {
		return known.(digest)
	}
	var tokens []byte
	for _, source := range knowledge.Sources {
		for words := logic.NewParser(source.Name, source.Text); !words.Done(); {
			tokens = appendTexts(tokens, words.Next().Text)
		}
	}
	bare := *knowledge
	bare.Sources = []sdk.Source{{Text: string(tokens)}}
	meaning := digestOfKnowledge(&bare)
	b.meanings.Store(written, meaning)
	return meaning
}

func digestOfShape(shape *sdk.Shape) digest {
	encoded := appendTexts(make([]byte, 0, 512), shape.Context)
	for _, slot := range shape.Slots {
		encoded = appendNumbers(appendTexts(encoded, slot.Name), slot.Concepts...)
	}
	return sha256.Sum256(encoded)
}

func digestOfObservation(observation *sdk.Observation) digest {
	encoded := make([]byte, 0, 512)
	if observation != nil {
		encoded = appendTexts(encoded, observation.True...)
		for _, predicate := range observation.Predicates {
			encoded = appendNumbers(appendTexts(encoded, predicate.Name), predicate.Arity)
		}
	}
	return sha256.Sum256(encoded)
}

func appendTexts(encoded []byte, texts ...string) []byte {
	encoded = binary.AppendUvarint(encoded, uint64(len(texts)))
	for _, text := range texts {
		encoded = append(binary.AppendUvarint(encoded, uint64(len(text))), text...)
	}
	return encoded
}

func appendNumbers[T int | int32](encoded []byte, numbers ...T) []byte {
	encoded = binary.AppendUvarint(encoded, uint64(len(numbers)))
	for _, number := range numbers {
		encoded = binary.AppendVarint(encoded, int64(number))
	}
	return encoded
}

// A cache keeps what was used last, up to a size. It serves any number of goroutines.
type cache struct {
	mutex          sync.Mutex
	entries        *simplelru.LRU[key, *entry]
	words, maximum int
}

type entry struct {
	once  sync.Once
	value any
	err   error
	words int
}

// entryWords is the cost of an entry itself, with its key.
const entryWords = 128

func newCache(megabytes int) *cache {
	c := &cache{maximum: min(megabytes, math.MaxInt>>18) << 18}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ key, e *entry) { c.words -= e.words }) // fails only for a size below 1
	return c
}

// cached returns the value with the key, which one of the goroutines that want it computes.
// Errors are not kept.
func cached[T interface{ Words() int }](c *cache, k key, compute func() (T, error)) (T, error) {
	e := c.entry(k)
	e.once.Do(func() {
		value, err := compute()
		e.value, e.err = value, err
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if c.entries.Remove(k); err == nil {
			c.keep(k, e, entryWords+value.Words())
		}
	})
	return e.value.(T), e.err
}

// shelve keeps a compiler for a later request, whose new observations then cost little.
func (c *cache) shelve(k key, idle *compiler) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for k.shelf = 1; k.shelf <= mostThreads; k.shelf++ {
		if !c.entries.Contains(k) {
			c.keep(k, &entry{value: idle}, entryWords+idle.grounding.Words()+idle.manager.Words())
			return
		}
	}
}

// unshelve hands a kept compiler to one goroutine, or returns nil.
func (c *cache) unshelve(k key) *compiler {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for k.shelf = 1; k.shelf <= mostThreads; k.shelf++ {
		if e, ok := c.entries.Peek(k); ok {
			c.entries.Remove(k)
			return e.value.(*compiler)
		}
	}
	return nil
}

func (c *cache) entry(k key) *entry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e, ok := c.entries.Get(k)
	if !ok {
		e = new(entry)
		c.entries.Add(k, e)
	}
	return e
}

func (c *cache) keep(k key, e *entry, words int) {
	e.words, c.words = words, c.words+words
	c.entries.Add(k, e)
	for c.words > c.maximum && c.entries.Len() > 1 {
		c.entries.RemoveOldest()
	}
}
