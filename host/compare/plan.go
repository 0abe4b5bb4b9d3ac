package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/abl/host/compare/results"
	"example.com/abl/host/task"
	"example.com/abl/sdk/mistake"
)

const (
	mostRuns = 100_000
	// A run's name has so many letters of its coordinates, and so many digits of its digest.
	longestSlug = 100
	nameDigits  = 12
)

// A plan is the runs of a grid, and the work for those that are possible.
type plan struct {
	*results.Comparison
	grid     *task.Grid
	pairings []*pairing
}

// A pairing is a task under one combination of settings.
type pairing struct {
	results.Pairing
	source   *source
	settings []task.Setting
	seeds    []uint64 // those not excluded

	identity *identity
	refusal  error // why it cannot run, in place of an identity
	jobs     []*job
}

// has reports whether a pairing makes all of some choices.
func (p *pairing) has(choices map[string]string) bool {
	for key, label := range choices {
		if labelsOf(p.Pairing)[key] != label {
			return false
		}
	}
	return true
}

// readGrid reads the grid as the command line amends it.
func (c *Comparer) readGrid(req *Request) (*task.Grid, error) {
	grid, err := task.ReadGrid(req.Grid, c.Host.Trust)
	if err != nil {
		return nil, err
	}
	for _, override := range req.Overrides {
		key, _, _ := strings.Cut(override, "=")
		if chosen := grid.Chooses(strings.TrimSpace(key)); chosen != nil {
			return nil, mistake.Errorf("--set %s would undo what %s compares; change it there", override, chosen.Position)
		}
	}
	if len(req.Seeds) > 0 {
		grid.Seeds = slices.Compact(slices.Sorted(slices.Values(req.Seeds)))
	}
	grid.Budget = task.Budget{Time: cmp.Or(req.Budget.Time, grid.Budget.Time), Memory: cmp.Or(req.Budget.Memory, grid.Budget.Memory)}
	runs := float64(len(grid.Tasks)) * float64(len(grid.Seeds)) * float64(len(grid.Variants))
	for _, axis := range grid.Vary {
		runs *= float64(len(axis.Choices))
	}
	if runs > mostRuns {
		return nil, mistake.Errorf("%s has %.0f runs, which is over the limit of %d; divide it", grid.File, runs, mostRuns)
	}
	return grid, nil
}

// plan generates one seed of each example in f, since only then can its settings be read.
func (c *Comparer) plan(ctx context.Context, grid *task.Grid, req *Request, f folder) (*plan, error) {
	p := &plan{grid: grid, Comparison: &results.Comparison{
		Format: results.Format, Grid: grid.File, Varied: grid.Varied(), Pooled: grid.Pool, Baseline: grid.Baseline, Show: grid.Show,
	}}
	for _, t := range grid.Tasks {
		from, err := locate(t, cmp.Or(req.Data, filepath.Dir(grid.File)))
		if err != nil {
			return nil, err
		}
		p.pair(from)
	}
	if len(p.pairings) == 0 {
		return nil, mistake.Errorf("%s excludes every run", grid.File)
	}
	if !slices.ContainsFunc(p.pairings, func(paired *pairing) bool { return paired.has(grid.Baseline) }) {
		return nil, mistake.Errorf("%s excludes every run of its baseline; choose another, or none", grid.File)
	}
	known := &identifier{Comparer: c, folder: f, out: task.Absolute(req.Out), overrides: req.Overrides}
	err := c.eachPairing(req, p.pairings, func(paired *pairing) (err error) {
		if paired.identity, err = known.identify(ctx, paired); mistake.Is(err) {
			paired.refusal, err = err, nil
		}
		return err
	})
	if err = cmp.Or(ctx.Err(), err, p.refuseGrid()); err != nil {
		return nil, err
	}
	p.listRuns(job{Folder: f, Overrides: req.Overrides, Trust: c.Host.Trust, Budget: grid.Budget})
	return p, nil
}

func (c *Comparer) eachPairing(req *Request, pairings []*pairing, do func(*pairing) error) error {
	var group errgroup.Group
	jobs, _ := c.lanes(req)
	group.SetLimit(jobs)
	for _, paired := range pairings {
		group.Go(func() error { return do(paired) })
	}
	return group.Wait()
}

// pair adds a task's pairings, with the last axis changing fastest.
func (p *plan) pair(from *source) {
	var extend func(so results.Pairing, chosen []task.Setting, axes []task.Axis)
	extend = func(so results.Pairing, chosen []task.Setting, axes []task.Axis) {
		if len(axes) > 0 {
			for _, choice := range axes[0].Choices {
				next := results.Pairing{Task: so.Task, Variant: so.Variant, Values: results.Values{axes[0].Key: choice.Label}}
				maps.Copy(next.Values, so.Values)
				extend(next, slices.Concat(chosen, choice.Settings), axes[1:])
			}
		} else if seeds := p.seedsOf(so); len(seeds) > 0 {
			source, settings := from.under(slices.Concat(p.grid.Set, from.Set, task.PluginsFirst(chosen)))
			p.pairings = append(p.pairings, &pairing{Pairing: so, source: source, settings: settings, seeds: seeds})
		}
	}
	for _, variant := range p.grid.Variants {
		extend(results.Pairing{Task: from.Name, Variant: variant.Label}, variant.Settings, p.grid.Vary)
	}
}

func labelsOf(paired results.Pairing) map[string]string {
	labels := map[string]string{task.TaskKey: paired.Task, task.VariantKey: paired.Variant}
	maps.Copy(labels, paired.Values)
	return labels
}

func (p *plan) seedsOf(paired results.Pairing) []uint64 {
	labels := labelsOf(paired)
	matches := func(exclusion map[string][]string) bool {
		for key, matched := range exclusion {
			if !slices.Contains(matched, labels[key]) {
				return false
			}
		}
		return true
	}
	return slices.DeleteFunc(slices.Clone(p.grid.Seeds), func(seed uint64) bool {
		labels[task.SeedKey] = strconv.FormatUint(seed, 10)
		return slices.ContainsFunc(p.grid.Exclude, matches)
	})
}

// refuseGrid tells the grid's own mistakes from impossible pairings: a setting that no task takes,
// and anything that needs trust.
func (p *plan) refuseGrid() error {
	var mistakes task.Mistakes
	refusers, tasks := map[task.Finding]map[string]bool{}, map[string]bool{}
	for _, paired := range p.pairings {
		tasks[paired.Task] = true
	}
	for _, paired := range p.pairings {
		for _, finding := range findings(paired.refusal) {
			if refusers[finding] == nil {
				refusers[finding] = map[string]bool{}
			}
			refusers[finding][paired.Task] = true
			ours := strings.HasPrefix(finding.Position, p.grid.File+":") || strings.HasPrefix(finding.Position, "--set ")
			if (finding.NeedsTrust() || ours && len(refusers[finding]) == len(tasks)) && !slices.Contains(mistakes, finding) {
				mistakes = append(mistakes, finding)
			}
		}
	}
	if len(mistakes) == 0 {
		return nil
	}
	return mistake.Mark(mistakes)
}

// listRuns makes the runs, and a job like the template for each that is possible.
func (p *plan) listRuns(template job) {
	count := 0
	for _, paired := range p.pairings {
		count += len(paired.seeds)
	}
	p.Runs = make([]results.Run, count)
	rest := p.Runs
	for _, paired := range p.pairings {
		for i, seed := range paired.seeds {
			name := p.nameOf(paired, seed)
			rest[i] = results.Run{Pairing: paired.Pairing, Seed: seed, Folder: path.Join(runsFolder, name), Symbolic: paired.source.symbolic}
			if paired.refusal != nil {
				rest[i].Outcome = outcomeOf(paired.refusal)
				continue
			}
			j := template
			j.Name, j.Seed, j.Settings, j.run = name, seed, paired.settings, &rest[i]
			j.Task, j.Symbolic, j.Example = paired.source.path, paired.source.symbolic, paired.source.exampleAt(seed)
			j.Identity, p.Build = paired.identity, paired.identity.Build
			paired.jobs = append(paired.jobs, &j)
		}
		rest = rest[len(paired.seeds):]
	}
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.]+`)

func (p *plan) nameOf(paired *pairing, seed uint64) string {
	words := []string{path.Base(paired.Task), paired.Variant}
	for _, key := range p.Varied {
		words = append(words, paired.Values[key])
	}
	var content string
	if paired.identity != nil {
		content = paired.identity.content
	}
	digest := digestOf(paired.Pairing, content, seed, paired.source.optionsAt(seed))
	return fmt.Sprintf("%s-seed%d-%.*s", slug(strings.Join(words, " ")), seed, nameDigits, digest)
}

// slug keeps of some text what any file system and shell takes.
func slug(text string) string {
	text = strings.Trim(unsafeInName.ReplaceAllString(text, "-"), "-.")
	return cmp.Or(text[:min(len(text), longestSlug)], "task")
}

// recall enters the outcomes that stand, and returns the jobs that have none. Those that share a
// pretrained network come far apart, so that none has to wait for it.
func (p *plan) recall(f folder) (missing []*job) {
	turns, met := map[*job]int{}, map[string]int{}
	for _, paired := range p.pairings {
		for _, j := range paired.jobs {
			if j.run.Outcome = f.standing(j); j.run.Status == results.Pending {
				sharers := fmt.Sprint(j.Seed, " ", paired.Task)
				missing, turns[j] = append(missing, j), met[sharers]
				met[sharers]++
			}
		}
	}
	slices.SortStableFunc(missing, func(a, b *job) int { return turns[a] - turns[b] })
	return missing
}
