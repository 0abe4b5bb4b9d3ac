package cover

import (
	"slices"

	"example.com/abl/sdk/logic/bias"
)

// MaxRows bounds the ways in which one clause's body may hold, over all scenes.
const MaxRows = 1 << 22

// A Table lists the ways in which a clause's body holds. Each row answers a query, which is a
// ground head in a scene; the rows of a query are adjacent.
type Table struct {
	Queries, Scenes []int32
	columns         [][]int32 // a value for each variable
}

// Add appends a row for a query, if its values fit the head, which may repeat a variable.
func (t *Table) Add(head bias.Literal, query, scene int32, values []int32) {
	for i, v := range head.Variables {
		if values[slices.Index(head.Variables, v)] != values[i] {
			return
		}
	}
	t.Queries, t.Scenes = append(t.Queries, query), append(t.Scenes, scene)
	for i, v := range head.Variables {
		if v == len(t.columns) {
			t.columns = append(t.columns, nil)
		}
		if len(t.columns[v]) < len(t.Queries) {
			t.columns[v] = append(t.columns[v], values[i])
		}
	}
}

// Matches pairs the rows of a table with the tuples that make a literal true. A negated literal
// has rows alone.
type Matches struct {
	Rows, Tuples []int32
	work         int
}

// Match finds where a literal holds. It returns false when there are more than MaxRows matches.
func (t *Table) Match(r *Relation, literal bias.Literal, into *Matches) bool {
	rows, tuples, work := into.Rows[:0], into.Tuples[:0], len(t.Queries)
	if work == 0 {
		*into = Matches{Rows: rows, Tuples: tuples}
		return true
	}
	p := t.plan(r, literal.Variables)
	for row, key := range p.keys {
		bucket, before := p.index.lookup(key), len(tuples)
		work += len(bucket)
		for _, tuple := range bucket {
			if p.fits(row, tuple) {
				tuples = append(tuples, tuple)
			}
		}
		switch {
		case literal.Negated:
			if len(tuples) == 0 {
				rows = append(rows, int32(row))
			}
			tuples = tuples[:0]
		case len(tuples) > MaxRows:
			*into = Matches{Rows: rows[:0], Tuples: tuples[:0], work: work}
			return false
		default:
			for range len(tuples) - before {
				rows = append(rows, int32(row))
			}
		}
	}
	*into = Matches{Rows: rows, Tuples: tuples, work: work}
	return true
}

// A plan says how to find the tuples that match a row: by a key, and then by comparing columns.
type plan struct {
	index   *index
	keys    []int32   // by row
	bound   []columns // of the table and of the relation
	repeats []columns // both of the relation, where a new variable occurs twice
}

type columns struct{ left, right []int32 }

func (t *Table) plan(r *Relation, variables []int) *plan {
	p, keyed := &plan{index: r.byScene, keys: t.Scenes}, -1
	for c, v := range variables {
		if !r.Varies() && v < len(t.columns) && (keyed < 0 || r.byColumn[c].distinct > p.index.distinct) {
			p.index, p.keys, keyed = r.byColumn[c], t.columns[v], c
		}
	}
	if p.index == nil {
		p.index, p.keys = newIndex(make([]int32, r.size)), make([]int32, len(t.Queries))
	}
	for c, v := range variables {
		if first := slices.Index(variables, v); v < len(t.columns) && c != keyed {
			p.bound = append(p.bound, columns{t.columns[v], r.columns[c]})
		} else if v >= len(t.columns) && first < c {
			p.repeats = append(p.repeats, columns{r.columns[first], r.columns[c]})
		}
	}
	return p
}

func (p *plan) fits(row int, tuple int32) bool {
	for i := range p.bound {
		if p.bound[i].left[row] != p.bound[i].right[tuple] {
			return false
		}
	}
	for i := range p.repeats {
		if p.repeats[i].left[tuple] != p.repeats[i].right[tuple] {
			return false
		}
	}
	return true
}

// Extend returns the table of the clause with a literal added, given its matches.
func (t *Table) Extend(r *Relation, literal bias.Literal, m *Matches) *Table {
	extended := &Table{Queries: gather(t.Queries, m.Rows), Scenes: gather(t.Scenes, m.Rows)}
	for _, column := range t.columns {
		extended.columns = append(extended.columns, gather(column, m.Rows))
	}
	for c, v := range literal.Variables {
		if v == len(extended.columns) {
			extended.columns = append(extended.columns, gather(r.columns[c], m.Tuples))
		}
	}
	return extended
}

func gather(from, at []int32) []int32 {
	gathered := make([]int32, len(at))
	for i, j := range at {
		gathered[i] = from[j]
	}
	return gathered
}
