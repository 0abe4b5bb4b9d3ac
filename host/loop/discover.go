package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// discover finds the classes that each concept lacks, and the first rules.
func (l *learner) discover(ctx context.Context) error {
	if err := l.eachSite(func(at site) error { return l.discoverAt(ctx, at) }); err != nil {
		return err
	}
	if l.Problem.Bias == nil || l.state.Induction != nil {
		return nil
	}
	if len(l.coldKinds()) > 0 {
		// Under untrained networks, the right rules explain the targets just as well as chance does.
		// So the first rules must derive the targets, and win by matching their frequencies.
		defer func(abstains bool) { l.data.abstains = abstains }(l.data.abstains)
		l.data.abstains = false
	}
	return l.reconsider(ctx, false)
}

// eachSite visits the concepts that may have new classes, each at the kind with most labels for it.
func (l *learner) eachSite(visit func(site) error) error {
	for c, concept := range l.Problem.Knowledge.Concepts {
		if !l.Problem.New[c].Possible() {
			continue
		}
		var best site
		most := 0
		for k, kind := range l.Problem.Kinds {
			at := site{concept: c, kind: k, head: slices.Index(kind.Concepts, c), known: len(concept.Classes)}
			if at.head < 0 {
				continue
			}
			if count := len(at.labelledAmong(kind.Labelled)); count > most {
				best, most = at, count
			}
		}
		if most == 0 {
			return mistake.Errorf("new classes of %s are found by contrast with labelled items, and there are none", concept.Name)
		}
		if err := visit(best); err != nil {
			return err
		}
	}
	return nil
}

// A discovery is the search for one concept's new classes.
type discovery struct {
	*learner
	site
	*suspicion
	unaware *snapshot // before detection: where the trial without a new class begins
	start   *snapshot // after it: where the others do
	rounds  int       // that the last trial had; the next gets no fewer, or it would lose for want of training
}

func (l *learner) discoverAt(ctx context.Context, at site) error {
	defer l.time("discover")()
	name, wanted := l.Problem.Knowledge.Concepts[at.concept].Name, l.Problem.New[at.concept]
	pool := l.pool(at)
	if len(pool) == 0 {
		l.note("detect", "every training item has a label for %s, so none can be new", name)
		return nil
	}
	d := &discovery{learner: l, site: at}
	var err error
	if d.unaware, err = l.save(ctx); err != nil {
		return err
	}
	if d.suspicion, err = l.detect(ctx, at, pool, l.mostNew(at)); err != nil {
		return err
	}
	if d.share > 0 {
		l.note("detect", "about %.1f%% of the unlabelled items look like no labelled %s", 100*d.share, name)
	}
	if d.start, err = l.save(ctx); err != nil {
		return err
	}
	var best *trial
	if wanted.Auto {
		best, err = d.chooseCount(ctx)
	} else {
		best, err = d.useCount(ctx, wanted.Count)
	}
	if err != nil {
		return err
	}
	if err := l.restore(ctx, best.snapshot); err != nil {
		return err
	}
	d.announce()
	return nil
}

func (l *learner) mostNew(at site) int {
	if wanted := l.Problem.New[at.concept]; !wanted.Auto {
		return wanted.Count
	}
	return l.Problem.Loop.MaxNew
}

func (d *discovery) announce() {
	concept := d.state.Knowledge.Concepts[d.concept]
	if concept.Found == 0 {
		d.note("discover", "the targets bear out no new class of %s", concept.Name)
		return
	}
	d.note("discover", "found a new %s: %s", concept.Name, strings.Join(concept.Classes[d.known:], ", "))
	if d.Problem.New[d.concept].Auto && concept.Found == d.Problem.Loop.MaxNew {
		d.warn("%s has as many new classes as loop.max-new allows, and may have more", concept.Name)
	}
}

func (d *discovery) useCount(ctx context.Context, count int) (*trial, error) {
	if len(d.groupings) < count {
		return nil, mistake.Errorf("%s is to have %d new classes, but only %d items could be marked as new",
			d.Problem.Knowledge.Concepts[d.concept].Name, count, len(d.marked))
	}
	return d.try(ctx, d.groupings[count-1], count)
}

// addClasses gives the site's concept fresh classes, in the theory and in every network that perceives it.
func (l *learner) addClasses(ctx context.Context, at site, count int) error {
	concepts := slices.Clone(l.state.Knowledge.Concepts)
	concept := &concepts[at.concept]
	concept.Classes, concept.Found = slices.Clone(concept.Classes), count
	for range count {
		concept.Classes = append(concept.Classes, unusedSymbol(concepts))
	}
	l.state.Knowledge.Concepts = concepts
	for k, kind := range l.Problem.Kinds {
		if head := slices.Index(kind.Concepts, at.concept); head >= 0 {
			if err := l.resizeHead(ctx, k, head, at.known, count); err != nil {
				return err
			}
		}
	}
	return nil
}

// unusedSymbol numbers found classes across the task.
func unusedSymbol(concepts []sdk.Concept) string {
	for n := 1; ; n++ {
		symbol := fmt.Sprintf("new%d", n)
		if !slices.ContainsFunc(concepts, func(c sdk.Concept) bool { return slices.Contains(c.Classes, symbol) }) {
			return symbol
		}
	}
}

// seedClasses adds classes, and teaches them from the marked items' groups without a look at any target.
func (d *discovery) seedClasses(ctx context.Context, groups []int32, count int) error {
	if err := d.addClasses(ctx, d.site, count); err != nil {
		return err
	}
	labelled := d.Problem.Kinds[d.kind].Labelled
	total := d.plan.seed.forSize(len(labelled) + countItems(d.data.searched))
	perClass := total / (d.known + count)
	drills := []drill{{labelled, perClass * d.known}}
	for group := range count {
		var rows []int32
		for i, row := range d.marked {
			if groups[i] == int32(group) {
				rows = append(rows, row)
			}
		}
		drills = append(drills, drill{d.labelledAs(d.site, d.known+group, rows), perClass})
	}
	_, err := d.supervise(ctx, "discover", d.kind, d.model().Heads(d.kind), drills...)
	return err
}
