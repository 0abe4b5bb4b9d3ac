package process

import (
	"bytes"
	"fmt"
)

const (
	keptBytes  = 1 << 20 // of each end of a stream
	floodBytes = 64 << 20
)

// A capture keeps both ends of a stream, since complaints about the input come first and the
// answer last.
type capture struct {
	head, tail []byte
	total      int
	flood      chan<- struct{}
}

func (c *capture) Write(more []byte) (int, error) {
	room := min(len(more), keptBytes-len(c.head))
	c.head, c.tail = append(c.head, more[:room]...), append(c.tail, more[room:]...)
	c.tail = c.tail[max(0, len(c.tail)-keptBytes):]
	if c.total += len(more); c.total > floodBytes {
		select {
		case c.flood <- struct{}{}:
		default:
		}
	}
	return len(more), nil
}

// String cuts between lines, as half a rule may read as another rule.
func (c *capture) String() string {
	if c.total == len(c.head)+len(c.tail) {
		return string(c.head) + string(c.tail)
	}
	head := c.head[:bytes.LastIndexByte(c.head, '\n')+1]
	_, tail, _ := bytes.Cut(c.tail, []byte("\n"))
	return fmt.Sprintf("%s[%d bytes left out]\n%s", head, c.total-len(head)-len(tail), tail)
}
