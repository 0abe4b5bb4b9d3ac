package index

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"unsafe"

	"example.com/abl/plugins/kg/internal/source"
)

// magic opens an index and holds its version. Raise it whenever the layout changes, or the same
// source would give other tables.
const magic = "abl graph v0001\n"

const alignment = 8

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A fingerprint stands for the state of a source and the language that it is read in.
type fingerprint [sha256.Size]byte

// tables are the arrays of an index. A file holds the magic, the fingerprint, each array after its
// size in bytes, and a checksum, all in the byte order of the machine.
type tables struct {
	kinds           []source.Kind
	ids             lists[byte]
	out, in, labels lists[Link]
	relations       []Node
	keys            []uint64 // sorted; the hash of a folded name above the node that bears it
}

// lists holds a list for each node, end to end.
type lists[T any] struct {
	starts []uint32
	items  []T
}

func (l lists[T]) of(n Node) []T { return l.items[l.starts[n]:l.starts[n+1]:l.starts[n+1]] }

// A section is an array of the tables, seen as bytes.
type section struct {
	get func() []byte
	set func([]byte)
}

func sectionOf[T any](array *[]T) section {
	size := int(unsafe.Sizeof(*new(T)))
	return section{
		get: func() []byte {
			return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*array))), len(*array)*size)
		},
		set: func(data []byte) {
			if len(data) >= size {
				*array = unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/size)
			}
		},
	}
}

func (t *tables) sections() []section {
	return []section{
		sectionOf(&t.kinds), sectionOf(&t.ids.starts), sectionOf(&t.ids.items),
		sectionOf(&t.out.starts), sectionOf(&t.out.items), sectionOf(&t.in.starts), sectionOf(&t.in.items),
		sectionOf(&t.labels.starts), sectionOf(&t.labels.items), sectionOf(&t.relations), sectionOf(&t.keys),
	}
}

func (f fingerprint) header() []byte { return append([]byte(magic), f[:]...) }

func padding(size int) int { return -size & (alignment - 1) }

// encode returns the parts of the file, which share the memory of the tables.
func (t *tables) encode(of fingerprint) [][]byte {
	parts := [][]byte{of.header()}
	for _, s := range t.sections() {
		data := s.get()
		parts = append(parts, binary.NativeEndian.AppendUint64(nil, uint64(len(data))), data, make([]byte, padding(len(data))))
	}
	var sum uint32
	for _, part := range parts {
		sum = crc32.Update(sum, castagnoli, part)
	}
	return append(parts, binary.NativeEndian.AppendUint32(nil, sum))
}

// decode points the tables into file, and reports whether that is an intact index with the fingerprint.
func (t *tables) decode(file []byte, of fingerprint) bool {
	end := len(file) - crc32.Size
	if end < 0 {
		return false
	}
	rest, current := bytes.CutPrefix(file[:end], of.header())
	if !current || len(rest)%alignment != 0 || crc32.Checksum(file[:end], castagnoli) != binary.NativeEndian.Uint32(file[end:]) {
		return false
	}
	for _, s := range t.sections() {
		if len(rest) == 0 || binary.NativeEndian.Uint64(rest) > uint64(len(rest)-alignment) {
			return false
		}
		size := int(binary.NativeEndian.Uint64(rest))
		s.set(rest[alignment:][:size])
		rest = rest[alignment+size+padding(size):]
	}
	return len(rest) == 0
}
