package task

import (
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk/mistake"
)

// The keys pool, exclude and baseline pick among what the rest of a grid has declared.

func labels(choices []Choice) (labels []string) {
	for _, choice := range choices {
		labels = append(labels, choice.Label)
	}
	return labels
}

// Varied lists the keys of the axes.
func (g *Grid) Varied() []string {
	keys := []string{}
	for _, axis := range g.Vary {
		keys = append(keys, axis.Key)
	}
	return keys
}

func (g *Grid) labelsOf(key string) (known []string) {
	if i := slices.Index(g.Varied(), key); i >= 0 {
		return labels(g.Vary[i].Choices)
	}
	if key == VariantKey {
		return slices.DeleteFunc(labels(g.Variants), func(label string) bool { return label == "" })
	}
	for _, t := range g.Tasks {
		known = append(known, t.Name)
	}
	return known
}

// pick reads one of some labels. A task may be written with the slash that ends its folder.
func (r *gridReader) pick(n *node, what string, known []string) string {
	label := n.label()
	if what == TaskKey && !slices.Contains(known, label) {
		label = strings.TrimSuffix(label, "/")
	}
	if !slices.Contains(known, label) {
		r.Addf(n.position, "the grid has no %s %q%s", what, label, mistake.Suggest(label, known))
	}
	return label
}

func (r *gridReader) readPool(n *node) {
	for _, key := range r.list(n) {
		r.grid.Pool = append(r.grid.Pool, r.pick(key, "varied setting", r.grid.Varied()))
	}
}

func (r *gridReader) readExclusions(n *node) {
	keys := append(r.grid.Varied(), TaskKey, SeedKey, VariantKey)
	for _, entry := range r.list(n) {
		if entry.form != mappingForm || len(entry.children) == 0 {
			r.Addf(entry.position, "an exclusion says which runs it matches, as in {task: first, variant: mine}")
			continue
		}
		r.allow(entry, keys...)
		exclusion := map[string][]string{}
		for _, condition := range entry.children {
			if slices.Contains(keys, condition.key) {
				exclusion[condition.key] = r.matched(condition)
			}
		}
		r.grid.Exclude = append(r.grid.Exclude, exclusion)
	}
}

// matched lets any seed pass, since the command line may choose others than the grid.
func (r *gridReader) matched(condition *node) (matched []string) {
	key, known := condition.key, r.grid.labelsOf(condition.key)
	if slices.Contains(known, condition.label()) { // a value may itself be a list
		return []string{condition.label()}
	}
	for _, value := range r.list(condition) {
		if key == SeedKey {
			matched = append(matched, strconv.Itoa(r.seed(value)))
		} else {
			matched = append(matched, r.pick(value, key, known))
		}
	}
	return matched
}

func (r *gridReader) readBaseline(n *node) {
	if n == nil {
		return
	}
	keys := slices.DeleteFunc(append([]string{VariantKey}, r.grid.Varied()...), func(key string) bool { return slices.Contains(r.grid.Pool, key) })
	r.grid.Baseline = map[string]string{}
	if n.form != mappingForm {
		r.readBareBaseline(n, keys)
		return
	}
	r.allow(n, keys...)
	for _, choice := range n.children {
		if slices.Contains(keys, choice.key) {
			r.grid.Baseline[choice.key] = r.pick(choice, choice.key, r.grid.labelsOf(choice.key))
		}
	}
}

// readBareBaseline reads the name of a variant, or else a value that just one axis has.
func (r *gridReader) readBareBaseline(n *node, keys []string) {
	var known, holders []string
	for _, key := range keys {
		if known = append(known, r.grid.labelsOf(key)...); slices.Contains(r.grid.labelsOf(key), n.label()) {
			holders = append(holders, key)
		}
	}
	switch label := r.pick(n, "variant or varied value", known); {
	case len(holders) > 1 && holders[0] != VariantKey:
		r.Addf(n.position, "several settings have the value %s; say which, as in baseline: {%s: %[1]s}", label, holders[0])
	case len(holders) > 0:
		r.grid.Baseline[holders[0]] = label
	}
}
