// Package intern numbers sequences of integers, so that equal ones get equal numbers.
package intern

import "slices"

// A Table numbers keys from 0, in order of arrival. The zero value is empty. Any number of
// goroutines may read a table that none adds to.
type Table struct {
	base  *Table
	first int32    // the number of this layer's first key
	words []int32  // the keys, end to end
	ends  []int32  // where each key ends in words
	slots []uint64 // open addressing: a key's hash above its index plus one, or 0
}

// Layer returns a table that starts with t's keys and keeps its own additions apart.
// Nothing may be added to t afterwards.
func (t *Table) Layer() Table {
	if t.Len() == 0 {
		return Table{}
	}
	return Table{base: t, first: t.Len()}
}

// Len is the number of keys.
func (t *Table) Len() int32 { return t.first + int32(len(t.ends)) }

// Inherited is the number of keys that came from the table below.
func (t *Table) Inherited() int32 { return t.first }

// Words measures this layer's keys, in words of four bytes, overheads included.
func (t *Table) Words() int { return len(t.words) + 5*len(t.ends) }

// At returns a key, which the caller must not change.
func (t *Table) At(id int32) []int32 {
	for id < t.first {
		t = t.base
	}
	return t.own(id - t.first)
}

func (t *Table) own(index int32) []int32 {
	start, end := int32(0), t.ends[index]
	if index > 0 {
		start = t.ends[index-1]
	}
	return t.words[start:end:end]
}

func hashOf(key []int32) uint32 {
	hash := uint64(len(key))
	for _, word := range key {
		hash = (hash>>29 ^ hash ^ uint64(uint32(word))) * 0x9e3779b97f4a7c15
	}
	return uint32(hash >> 32)
}

// Find returns a key's number, or -1.
func (t *Table) Find(key []int32) int32 { return t.find(key, hashOf(key)) }

func (t *Table) find(key []int32, hash uint32) int32 {
	for ; t != nil; t = t.base {
		if len(t.slots) == 0 {
			continue
		}
		mask := uint32(len(t.slots) - 1)
		for i := hash & mask; t.slots[i] != 0; i = (i + 1) & mask {
			slot := t.slots[i]
			if index := int32(slot) - 1; uint32(slot>>32) == hash && slices.Equal(t.own(index), key) {
				return t.first + index
			}
		}
	}
	return -1
}

// Add returns a key's number, and whether the key is new. It copies the key.
func (t *Table) Add(key []int32) (id int32, added bool) {
	hash := hashOf(key)
	if id := t.find(key, hash); id >= 0 {
		return id, false
	}
	if 2*len(t.ends) >= len(t.slots) {
		t.grow(len(key))
	}
	t.words = append(t.words, key...)
	t.ends = append(t.ends, int32(len(t.words)))
	t.place(uint64(hash)<<32 | uint64(len(t.ends)))
	return t.Len() - 1, true
}

// grow makes room for more keys of about the given length, in few allocations.
func (t *Table) grow(length int) {
	old := t.slots
	t.slots = make([]uint64, max(32, 2*len(old)))
	for _, slot := range old {
		if slot != 0 {
			t.place(slot)
		}
	}
	more := len(t.slots)/2 - len(t.ends)
	t.ends = slices.Grow(t.ends, more)
	t.words = slices.Grow(t.words, max(len(t.words), 16*length))
}

func (t *Table) place(slot uint64) {
	mask := uint32(len(t.slots) - 1)
	i := uint32(slot>>32) & mask
	for t.slots[i] != 0 {
		i = (i + 1) & mask
	}
	t.slots[i] = slot
}
