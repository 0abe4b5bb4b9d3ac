package facts

import "math/bits"

// Keys numbers tuples of one width, from 0 in the order added. A tuple is given as places in a
// longer row, so that callers need not copy it out.
type Keys struct {
	width  int
	count  int32
	tuples []int32
	// slots has numbers plus one: by value for a width of one, and otherwise as a hash table.
	slots []int32
	shift uint
}

// NewKeys returns an empty numbering.
func NewKeys(width int) *Keys {
	k := &Keys{width: width}
	k.resize(4)
	return k
}

// Len is the number of tuples.
func (k *Keys) Len() int { return int(k.count) }

// Tuple returns the tuple with a number.
func (k *Keys) Tuple(number int32) []int32 { return k.tuples[int(number)*k.width:][:k.width] }

// Find returns a tuple's number, or -1.
func (k *Keys) Find(row []int32, places []int) int32 {
	if len(places) != 1 {
		return k.slots[k.slot(row, places)] - 1
	}
	if value := row[places[0]]; int(value) < len(k.slots) {
		return k.slots[value] - 1
	}
	return -1
}

func (k *Keys) slot(row []int32, places []int) int {
	var hash uint64
	for _, place := range places {
		hash = (bits.RotateLeft64(hash, 26) ^ uint64(uint32(row[place]))) * 0x9e3779b97f4a7c15
	}
probing:
	for at := int(hash >> k.shift); ; at = (at + 1) & (len(k.slots) - 1) {
		if number := int(k.slots[at]); number > 0 {
			for i, place := range places {
				if k.tuples[(number-1)*len(places)+i] != row[place] {
					continue probing
				}
			}
		}
		return at
	}
}

// Add returns a tuple's number, which is the next one if the tuple is new.
func (k *Keys) Add(row []int32, places []int) int32 {
	var at int
	if k.width == 1 {
		at = int(row[places[0]])
		k.slots = append(k.slots, make([]int32, max(0, at+1-len(k.slots)))...)
	} else {
		if 3*int(k.count) >= len(k.slots) {
			k.resize(4 * len(k.slots))
		}
		at = k.slot(row, places)
	}
	if k.slots[at] == 0 {
		k.count++
		k.slots[at] = k.count
		for _, place := range places {
			k.tuples = append(k.tuples, row[place])
		}
	}
	return k.slots[at] - 1
}

func (k *Keys) resize(size int) {
	k.slots, k.shift = make([]int32, size), uint(bits.LeadingZeros64(uint64(size))+1)
	for number := range k.count {
		k.slots[k.slot(k.Tuple(number), Whole(k.width))] = number + 1
	}
}

// Clear forgets the tuples.
func (k *Keys) Clear() {
	clear(k.slots)
	k.count, k.tuples = 0, k.tuples[:0]
}

// MaxWidth bounds the columns of a relation.
const MaxWidth = 64

var allPlaces = func() (places [MaxWidth]int) {
	for i := range places {
		places[i] = i
	}
	return places
}()

// Whole lists the places of a row that is just the tuple.
func Whole(width int) []int { return allPlaces[:width:width] }
