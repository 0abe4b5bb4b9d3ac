package metagol

import (
	"cmp"
	"slices"
	"strings"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// draftsPerMetarule bounds the unfinished bodies that are looked at, in proportion to the limit.
const draftsPerMetarule = 20

// A family is the relations that can fill the same place in a metarule.
type family struct {
	horn.Relation // the first of them
	members       []string
}

// families groups the body relations. The head's own relation is a family apart, and comes last.
func families(task *horn.Task) (all []family) {
	for _, body := range task.Literals() {
		i := slices.IndexFunc(all, func(f family) bool {
			return slices.Equal(f.Types, body.Types) && slices.Equal(f.Mode.Directions, body.Mode.Directions) && f.Repeats == body.Repeats
		})
		if i < 0 || body.Name == task.Head.Name {
			i, all = len(all), append(all, family{Relation: body})
		}
		all[i].members = append(all[i].members, body.Name)
	}
	return all
}

// A place is a body literal whose predicate is any of a family.
type place struct {
	family    int
	variables []int
}

func (p place) equal(other place) bool {
	return p.family == other.family && slices.Equal(p.variables, other.variables)
}

// An outline is a metarule's body, in the order in which it runs. The head has the first variables.
type outline struct {
	places []place
	types  []string // of the variables
}

type deriver struct {
	task     *horn.Task
	families []family
	directed bool
}

// derive lists the outlines of the bias's clauses, the shortest first. It takes all of a length or
// none, up to a limit on their number, and returns the length that it reached.
func derive(task *horn.Task, limit int) (outlines []outline, reached int) {
	d := deriver{task: task, families: families(task), directed: task.Directed()}
	level := []outline{{types: task.Head.Types}}
	for ; reached < task.Bias.MaxBody; reached++ {
		var whole bool
		level, whole = d.lengthen(level, limit*draftsPerMetarule)
		finished := slices.DeleteFunc(slices.Clone(level), d.isUnfinished)
		if !whole || len(outlines)+len(finished) > limit {
			break
		}
		outlines = append(outlines, finished...)
	}
	return outlines, reached
}

func (d *deriver) lengthen(level []outline, limit int) (longer []outline, whole bool) {
	seen := map[string]bool{}
	for _, parent := range level {
		if len(longer) > limit {
			break
		}
		for i := range d.families {
			d.choose(place{family: i}, parent.types, func(next place, types []string) {
				if len(longer) > limit || !d.fits(parent, next) {
					return
				}
				child := outline{places: append(slices.Clip(parent.places), next), types: types}
				if key := d.key(child); !seen[key] {
					seen[key], longer = true, append(longer, child)
				}
			})
		}
	}
	return longer, len(longer) <= limit
}

// choose gives a place its remaining variables in every way: those of the right type, or a new one.
func (d *deriver) choose(p place, types []string, yield func(place, []string)) {
	f := &d.families[p.family]
	if len(p.variables) == len(f.Types) {
		yield(p, types)
		return
	}
	wanted := f.Types[len(p.variables)]
	with := func(v int) place { return place{p.family, append(slices.Clip(p.variables), v)} }
	for v, name := range types {
		if name == wanted && (f.Repeats || !slices.Contains(p.variables, v)) {
			d.choose(with(v), types, yield)
		}
	}
	if len(types) < d.task.Bias.MaxVariables && (!slices.Contains(d.task.Single, wanted) || !slices.Contains(types, wanted)) {
		d.choose(with(len(types)), append(slices.Clip(types), wanted), yield)
	}
}

// fits reports whether a place can run next: it is linked to what went before, has its inputs, and
// is not a recursive call that comes first, which would never return.
func (d *deriver) fits(o outline, p place) bool {
	f := &d.families[p.family]
	if f.Name == d.task.Head.Name && (len(o.places) == 0 || slices.Equal(p.variables, d.headVariables())) {
		return false
	}
	if o.count(p) >= len(f.members) {
		return false
	}
	for i, direction := range f.Mode.Directions {
		if v := p.variables[i]; d.directed && direction == bias.In && !o.binds(v) && !d.isInput(v) {
			return false
		}
	}
	return len(p.variables) == 0 || len(o.types) == 0 || slices.Min(p.variables) < len(o.types)
}

func (d *deriver) headVariables() (variables []int) {
	for v := range d.task.Head.Types {
		variables = append(variables, v)
	}
	return variables
}

func (d *deriver) isInput(v int) bool {
	return v < len(d.task.Head.Types) && d.task.Head.Mode.Directions[v] == bias.In
}

func (d *deriver) isUnfinished(o outline) bool {
	isLoose := func(v int) bool { return !o.binds(v) && (!d.task.Bias.OpenHeads || d.directed && !d.isInput(v)) }
	return slices.ContainsFunc(d.headVariables(), isLoose) ||
		slices.ContainsFunc(d.task.Single, func(name string) bool { return !slices.Contains(o.types, name) })
}

func (o outline) binds(v int) bool {
	return slices.ContainsFunc(o.places, func(p place) bool { return slices.Contains(p.variables, v) })
}

func (o outline) count(p place) (count int) {
	for _, other := range o.places {
		if other.equal(p) {
			count++
		}
	}
	return count
}

// key is the same only for outlines that differ in no more than their order and the numbers of their
// variables. It is quick rather than exact, so a few such outlines are derived twice.
func (d *deriver) key(o outline) string {
	inHead := len(d.task.Head.Types)
	places := slices.Clone(o.places)
	slices.SortStableFunc(places, func(a, b place) int {
		byHead := func(v, w int) int { return cmp.Compare(min(v, inHead), min(w, inHead)) }
		return cmp.Or(cmp.Compare(a.family, b.family), slices.CompareFunc(a.variables, b.variables, byHead))
	})
	met, texts := d.headVariables(), make([]string, len(places))
	for i, p := range places {
		numbers := []rune{rune(p.family)}
		for _, v := range p.variables {
			if !slices.Contains(met, v) {
				met = append(met, v)
			}
			numbers = append(numbers, rune(slices.Index(met, v)))
		}
		texts[i] = string(numbers)
	}
	slices.Sort(texts)
	return strings.Join(texts, "")
}

func (p place) arguments(variables []logic.Term) (args []logic.Term) {
	for _, v := range p.variables {
		args = append(args, variables[v])
	}
	return args
}
