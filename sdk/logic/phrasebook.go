package logic

import (
	"strings"
	"sync"
	"sync/atomic"
)

// A Phrasebook remembers what a reader has made of short texts. Contexts that all differ are still
// made of few facts, and parsing each afresh would take as long as all the reasoning about it.
// The zero value is ready for one reader, and any number of goroutines.
type Phrasebook[T any] struct {
	meanings sync.Map
	size     atomic.Int32
}

// Phrase returns read(text), which the caller must not change.
func (p *Phrasebook[T]) Phrase(text string, read func(string) (T, error)) (T, error) {
	const most = 1 << 15
	if known, ok := p.meanings.Load(text); ok {
		return known.(T), nil
	}
	meaning, err := read(text)
	if err == nil && p.size.Load() < most {
		p.meanings.Store(strings.Clone(text), meaning)
		p.size.Add(1)
	}
	return meaning, err
}

// ReadFacts returns read(text), for a reader that takes each statement on its own. It goes a
// statement at a time if every full stop ends a single fact, and otherwise reads the whole.
func ReadFacts[T any](book *Phrasebook[[]T], text string, read func(string) ([]T, error)) ([]T, error) {
	facts := make([]T, 0, strings.Count(text, "."))
	for statement := range strings.SplitAfterSeq(text, ".") {
		some, err := book.Phrase(statement, read)
		if err != nil || len(some) > 1 || strings.Contains(statement, "%") {
			return read(text)
		}
		facts = append(facts, some...)
	}
	return facts, nil
}
