package facts

import "math/bits"

// Keys numbers tuples of one width, from 0 in the order added. A tuple is given as places in a
// longer row, so that callers need not copy it out.
type Keys struct {
	width  int
	count  int32
	tuples []int32
	// For a width of one, byValue has each number plus one. Otherwise slots is a hash table, with
	// those in the low halves and a part of the hash in the high ones.
	byValue []int32
	slots   []uint64
	shift   uint
}

// NewKeys returns an empty numbering.
func NewKeys(width int) *Keys {
	k := &Keys{width: width}
	k.resize(16)
	return k
}

// Len is the number of tuples.
func (k *Keys) Len() int { return int(k.count) }

// Tuple returns the tuple with a number.
func (k *Keys) Tuple(number int32) []int32 { return k.tuples[int(number)*k.width:][:k.width] }

// Find returns a tuple's number, or -1.
func (k *Keys) Find(row []int32, places []int) int32 {
	if len(places) != 1 {
		_, slot := k.search(row, places)
		return int32(slot) - 1
	}
	if value := row[places[0]]; int(value) < len(k.byValue) {
		return k.byValue[value] - 1
	}
	return -1
}

// search returns the slot that has a tuple, or else a free one and what it would have beside the number.
func (k *Keys) search(row []int32, places []int) (at int, slot uint64) {
	var hash uint64
	for _, place := range places {
		hash = (bits.RotateLeft64(hash, 26) ^ uint64(uint32(row[place]))) * 0x9e3779b97f4a7c15
	}
	tag := hash >> 16 << 32
probing:
	for at = int(hash >> (k.shift & 63)); k.slots[at] != 0; at = (at + 1) & (len(k.slots) - 1) {
		if slot = k.slots[at]; (slot^tag)>>32 == 0 {
			for i, place := range places {
				if k.tuples[int(uint32(slot)-1)*len(places)+i] != row[place] {
					continue probing
				}
			}
			return at, slot
		}
	}
	return at, tag
}

// Add returns a tuple's number, which is the next one if the tuple is new.
func (k *Keys) Add(row []int32, places []int) int32 {
	if number := k.Find(row, places); number >= 0 {
		return number
	}
	for _, place := range places {
		k.tuples = append(k.tuples, row[place])
	}
	switch k.count++; {
	case k.width == 1:
		value := int(row[places[0]])
		k.byValue = append(k.byValue, make([]int32, max(0, value+1-len(k.byValue)))...)
		k.byValue[value] = k.count
	case 3*int(k.count) > len(k.slots):
		k.resize(2 * len(k.slots))
	default:
		k.enter(k.count - 1)
	}
	return k.count - 1
}

func (k *Keys) enter(number int32) {
	at, tag := k.search(k.Tuple(number), Whole(k.width))
	k.slots[at] = tag | uint64(number+1)
}

func (k *Keys) resize(size int) {
	k.slots, k.shift = make([]uint64, size), uint(bits.LeadingZeros64(uint64(size))+1)
	for number := range k.count {
		k.enter(number)
	}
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
