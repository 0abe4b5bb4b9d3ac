package check

import (
	"bytes"
	"errors"
	"hash/maphash"
	"math"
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

func (c *checker) checkKind(kind int) (err error) {
	training, err := items.Open(c.problem.Kinds[kind].Items)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, training.Close()) }()
	if hasFeatures(training) {
		c.checkFeatures(kind, training)
	}
	if c.task.Key.Kinds[kind].Items.Count == 0 {
		return nil
	}
	testing, err := items.Open(c.task.Key.Kinds[kind].Items)
	if err != nil {
		return err
	}
	c.reportOverlap(kind, c.findTwins(kind, training, testing))
	return testing.Close()
}

func hasFeatures(file *items.File) bool { return file.Shape.IsVector() && file.Type == items.Float32 }

// findTwins maps test items to the training items that are the same one, or that they are a copy of.
func (c *checker) findTwins(kind int, training, testing *items.File) map[int32]task.Origin {
	seed, byContent := maphash.MakeSeed(), make(map[uint64]int, training.Count)
	trained := c.problem.Kinds[kind].Origins
	named := make(map[task.Origin]bool)
	for row := range training.Count {
		if isDistinctive(training, row) {
			byContent[maphash.Bytes(seed, training.Bytes(row))] = row
		} else {
			named[trained[row]] = true
		}
	}
	twins := map[int32]task.Origin{}
	for row, origin := range c.task.Key.Kinds[kind].Origins {
		if named[origin] {
			twins[int32(row)] = origin
		} else if twin, ok := byContent[maphash.Bytes(seed, testing.Bytes(row))]; ok && bytes.Equal(training.Bytes(twin), testing.Bytes(row)) {
			twins[int32(row)] = trained[twin]
		}
	}
	return twins
}

// isDistinctive is false of a vector of counts or flags, which different items may share by chance.
func isDistinctive(file *items.File, row int) bool {
	return !hasFeatures(file) || slices.ContainsFunc(file.Floats(row), func(value float32) bool {
		return float64(value) != math.Trunc(float64(value))
	})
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
	bySlot := map[string][]sighting{}
	for _, example := range c.problem.Train {
		for i, item := range example.Items {
			if slot := example.Shape.Slots[i].Name; item.Kind == kind && example.Observed != nil {
				bySlot[slot] = append(bySlot[slot], sighting{item.Row, example.Observed})
			}
		}
	}
	for feature := range file.Shape.Channels {
		for _, slot := range c.task.Tables[0].Slots {
			if equalsTarget(file, feature, bySlot[slot.Name]) {
				c.warnings.Addf(c.problem.Kinds[kind].Origins[0].Path, "the feature %s of the slot %s equals the target in every training row, "+
					"so perception can copy the answer; remove that column", c.featureName(kind, feature), slot.Name)
				break
			}
		}
	}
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
