package task

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"os"
	"slices"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
)

// A Memento is an item that a run keeps for the next, so that its classes are not forgotten.
type Memento struct {
	Classes []int32 `json:"classes"` // as in Labelled
	Values  []byte  `json:"values"`  // as in a file of items
}

// Recall adds the mementos of each of the earlier run's kinds to the labelled items. Path is their file.
func (t *Task) Recall(path string, memory [][]Memento) error {
	for k, descent := range t.Spec.Descents {
		kind := &t.Problem.Kinds[k]
		misfits := func(m Memento) bool {
			return len(m.Classes) != len(kind.Concepts) || len(m.Values) != kind.rowBytes()
		}
		if len(memory) != len(t.Spec.Descents) || slices.ContainsFunc(memory[descent.Kind], misfits) {
			return mistake.Errorf("%s is damaged: its items do not fit the run's networks", path)
		}
		if err := kind.recall(path, descent.translate(memory[descent.Kind])); err != nil {
			return err
		}
	}
	return nil
}

func (k *Kind) rowBytes() int { return k.Items.Shape.Size() * k.Items.Type.Bytes() }

// translate gives mementos the present indices of their classes. One that was dropped is unlabelled.
func (d Descent) translate(mementos []Memento) []Memento {
	translated := make([]Memento, len(mementos))
	for i, memento := range mementos {
		classes := slices.Repeat([]int32{Unlabelled}, len(d.Heads))
		for head, class := range memento.Classes {
			if heir := slices.Index(d.Heads[head], int(class)); class != Unlabelled && heir >= 0 {
				classes[head] = int32(heir)
			}
		}
		translated[i] = Memento{classes, memento.Values}
	}
	return translated
}

// A Tally counts labelled items by head and class.
type Tally map[[2]int32]int

// Add counts an item.
func (t Tally) Add(classes []int32) {
	for head, class := range classes {
		t[[2]int32{int32(head), class}]++
	}
}

// Wants reports whether an item has a class of which there are fewer than enough.
func (t Tally) Wants(classes []int32, enough int) bool {
	for head, class := range classes {
		if class != Unlabelled && t[[2]int32{int32(head), class}] < enough {
			return true
		}
	}
	return false
}

// counts lists those of the classes that have items, in order, after a 0.
func (t Tally) counts() []int {
	counts := []int{0}
	for key, count := range t {
		if key[1] != Unlabelled {
			counts = append(counts, count)
		}
	}
	slices.Sort(counts)
	return counts
}

// recall only tops classes up, since the task's own items make better spies for the detector than
// those that the network has been taught.
func (k *Kind) recall(path string, mementos []Memento) error {
	labelled, err := k.labelledContents()
	if err != nil {
		return err
	}
	have, offered := Tally{}, Tally{}
	for _, item := range k.Labelled {
		have.Add(item.Classes)
	}
	for _, memento := range mementos {
		offered.Add(memento.Classes)
	}
	file, err := os.OpenFile(k.Items.Path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	own, counts := len(k.Labelled), have.counts()
	out, enough := bufio.NewWriterSize(file, streamBuffer), slices.Max(offered.counts())
	for row, memento := range mementos {
		if have.Wants(memento.Classes, enough) && !labelled[sha256.Sum256(memento.Values)] {
			_, _ = out.Write(memento.Values) // Flush reports it below
			have.Add(memento.Classes)
			k.Labelled = append(k.Labelled, Labelled{int32(k.Items.Count), memento.Classes})
			k.Origins = append(k.Origins, Origin{Path: path, Row: row})
			k.Items.Count++
		}
	}
	k.repeatFrom(own, have, counts[len(counts)/2])
	return errors.Join(out.Flush(), file.Close())
}

// repeatFrom lists the last labelled items again and again, until their classes are as common as is
// usual. By contrast with the others, a class with far fewer labels would look new.
func (k *Kind) repeatFrom(first int, have Tally, usual int) {
	for i := first; i < len(k.Labelled); i++ {
		if item := k.Labelled[i]; have.Wants(item.Classes, usual) {
			have.Add(item.Classes)
			k.Labelled = append(k.Labelled, item)
		}
	}
}

func (k *Kind) labelledContents() (map[[sha256.Size]byte]bool, error) {
	file, err := items.Open(k.Items)
	if err != nil {
		return nil, err
	}
	contents := map[[sha256.Size]byte]bool{}
	for _, item := range k.Labelled {
		contents[sha256.Sum256(file.Bytes(int(item.Row)))] = true
	}
	return contents, file.Close()
}
