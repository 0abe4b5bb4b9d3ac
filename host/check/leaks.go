package check

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

// checkItems finds the ways in which items can give the answer away.
func (c *checker) checkItems() error {
	for kind := range c.problem.Kinds {
		if err := c.checkKind(kind); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) checkKind(kind int) error {
	if set := c.problem.Kinds[kind].Items; hasFeatures(set) {
		file, err := items.Open(set)
		if err != nil {
			return err
		}
		c.checkFeatures(kind, file)
		if err := errors.Join(file.Close(), c.checkExtremes(kind)); err != nil {
			return err
		}
	}
	if c.task.Key.Kinds[kind].Items.Count == 0 {
		return nil
	}
	twins, err := findTwins(c.problem.Kinds[kind], c.task.Key.Kinds[kind])
	c.reportOverlap(kind, twins)
	return err
}

func hasFeatures(set items.Set) bool { return set.Shape.IsVector() && set.Type == items.Float32 }

// findTwins maps test items to the training items that are the same one, or that they are a copy of.
func findTwins(training, testing task.Kind) (map[int32]task.Origin, error) {
	seed, tested, twins := maphash.MakeSeed(), map[uint64][]int32{}, map[int32]task.Origin{}
	err := eachFingerprint(testing, seed, func(row int, hash uint64) { tested[hash] = append(tested[hash], int32(row)) })
	if err != nil {
		return nil, err
	}
	return twins, eachFingerprint(training, seed, func(row int, hash uint64) {
		for _, twin := range tested[hash] {
			twins[twin] = training.Origins[row]
		}
		delete(tested, hash)
	})
}

// eachFingerprint hashes each item's content, or its origin if different items may well have that content.
func eachFingerprint(kind task.Kind, seed maphash.Seed, visit func(row int, hash uint64)) error {
	return eachItem(kind.Items, func(row int, item []byte) {
		if hasFeatures(kind.Items) && allWhole(item) {
			visit(row, maphash.Comparable(seed, kind.Origins[row]))
		} else {
			visit(row, maphash.Bytes(seed, item))
		}
	})
}

// eachItem reads the file rather than map it, which would add all of it to the host's memory.
func eachItem(set items.Set, visit func(row int, item []byte)) error {
	file, err := os.Open(set.Path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	content, item := bufio.NewReaderSize(file, 1<<18), make([]byte, set.Shape.Size()*set.Type.Bytes())
	for row := range set.Count {
		if _, err := io.ReadFull(content, item); err != nil {
			return err
		}
		visit(row, item)
	}
	return nil
}

// allWhole reports whether stored features are all counts or flags.
func allWhole(item []byte) bool {
	for stored := range slices.Chunk(item, 4) {
		if value := float64(math.Float32frombits(binary.LittleEndian.Uint32(stored))); value != math.Trunc(value) {
			return false
		}
	}
	return true
}

func (c *checker) reportOverlap(kind int, twins map[int32]task.Origin) {
	tested := c.task.Key.Kinds[kind].Origins
	for _, example := range c.task.Key.Test {
		for _, item := range example.Items {
			twin, found := twins[item.Row]
			if !found || item.Kind != kind {
				continue
			}
			first := tested[item.Row].String()
			if twin != tested[item.Row] {
				first += ", a copy of " + twin.String()
			}
			c.warnings.Addf(example.Origin, "test items also occur in training (%d of %d), which flatters the score; the first is %s",
				len(twins), len(tested), first)
			return
		}
	}
}

// A sighting is an item in a slot, and what its row observes.
type sighting struct {
	row      int32
	observed *sdk.Observation
}

// checkFeatures finds a feature of some slot's item whose values stand for the targets, one for one.
func (c *checker) checkFeatures(kind int, file *items.File) {
	byPlace := map[string][]sighting{}
	for _, example := range c.problem.Train {
		for i, item := range example.Items {
			if place := c.placeOf(example.Shape.Slots[i]); item.Kind == kind && example.Observed != nil {
				byPlace[place] = append(byPlace[place], sighting{item.Row, example.Observed})
			}
		}
	}
	places := slices.Sorted(maps.Keys(byPlace))
	for feature := range file.Shape.Channels {
		for _, place := range places {
			if equalsTarget(file, feature, byPlace[place]) {
				c.warnings.Addf(c.problem.Kinds[kind].Origins[0].Path, "the feature %s of %s equals the target in every training row, "+
					"so perception can copy the answer; remove that column", c.featureName(kind, feature), place)
				break
			}
		}
	}
}

// placeOf takes the slots of bags together: among the few that reach a late slot, a feature could match by chance.
func (c *checker) placeOf(slot sdk.Slot) string {
	if c.task.Tables[0].Bags {
		return "the instances"
	}
	return "the slot " + slot.Name
}

func equalsTarget(file *items.File, feature int, sightings []sighting) bool {
	// Each row that repeats a value is a chance for the match to fail; fewer prove nothing.
	const leastRepeats = 6
	targets, values, seen := map[float32]*sdk.Observation{}, map[*sdk.Observation]float32{}, map[int32]bool{}
	for _, s := range sightings {
		value := file.Floats(int(s.row))[feature]
		target, knownValue := targets[value]
		if _, knownTarget := values[s.observed]; knownValue != knownTarget || knownValue && target != s.observed {
			return false
		}
		targets[value], values[s.observed], seen[s.row] = s.observed, value, true
	}
	return len(targets) > 1 && len(seen)-len(targets) >= leastRepeats
}

func (c *checker) featureName(kind, feature int) string {
	if names := c.task.Layout.Kinds[kind].Features; names != nil {
		return strconv.Quote(names[feature])
	}
	return strconv.Itoa(feature) + " (counted from 0)"
}
