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
	keys         []int32
	work         int
}

// Match finds where a literal holds. It returns false when there are more than MaxRows matches.
func (t *Table) Match(r *Relation, literal bias.Literal, m *Matches) bool {
	m.Rows, m.Tuples, m.work = m.Rows[:0], m.Tuples[:0], len(t.Queries)
	if len(t.Queries) == 0 {
		return true
	}
	keyed := t.bestKey(r, literal.Variables)
	if !m.lookUp(t.keys(r, literal.Variables, keyed, m)) {
		return false
	}
	m.work += len(m.Rows)
	for c, v := range literal.Variables {
		if first := slices.Index(literal.Variables, v); v < len(t.columns) && c != keyed {
			m.keepEqual(t.columns[v], m.Rows, r.columns[c])
		} else if v >= len(t.columns) && first < c {
			m.keepEqual(r.columns[first], m.Tuples, r.columns[c])
		}
	}
	if literal.Negated {
		m.complement(len(t.Queries))
	}
	return true
}

// bestKey returns the relation's column, among those that the table binds, that narrows the
// tuples down the most, or -1.
func (t *Table) bestKey(r *Relation, variables []int) int {
	best := -1
	for c, v := range variables {
		if x := r.byColumn[c]; v < len(t.columns) && x != nil && (best < 0 || x.distinct > r.byColumn[best].distinct) {
			best = c
		}
	}
	return best
}

// keys returns an index of the relation, and each row's key in it.
func (t *Table) keys(r *Relation, variables []int, keyed int, m *Matches) (*index, []int32) {
	switch {
	case keyed < 0 && r.varies:
		return r.byScene, t.Scenes
	case keyed < 0:
		return r.byScene, make([]int32, len(t.Queries))
	case !r.varies:
		return r.byColumn[keyed], t.columns[variables[keyed]]
	}
	x := r.byColumn[keyed]
	m.keys = m.keys[:0]
	for row, value := range t.columns[variables[keyed]] {
		key := int64(t.Scenes[row])*int64(x.stride) + int64(value)
		if value >= x.stride || key >= int64(len(x.starts)) {
			key = -1
		}
		m.keys = append(m.keys, int32(key))
	}
	return x, m.keys
}

func (m *Matches) lookUp(x *index, keys []int32) bool {
	rows, tuples := m.Rows, m.Tuples
	for row, key := range keys {
		for _, tuple := range x.lookup(key) {
			rows, tuples = append(rows, int32(row)), append(tuples, tuple)
		}
		if len(rows) > MaxRows {
			m.work += len(rows)
			return false
		}
	}
	m.Rows, m.Tuples = rows, tuples
	return true
}

// keepEqual keeps the matches whose tuple has, in a column, the value that values has at their place.
func (m *Matches) keepEqual(values, places, column []int32) {
	rows, tuples, kept := m.Rows, m.Tuples, 0
	for i, tuple := range tuples {
		if values[places[i]] == column[tuple] {
			rows[kept], tuples[kept] = rows[i], tuple
			kept++
		}
	}
	m.Rows, m.Tuples = rows[:kept], tuples[:kept]
}

// complement keeps the rows that have no match.
func (m *Matches) complement(rows int) {
	others, matched := m.Tuples[:0], slices.Compact(m.Rows)
	for row := range int32(rows) {
		if len(matched) > 0 && matched[0] == row {
			matched = matched[1:]
		} else {
			others = append(others, row)
		}
	}
	m.Rows, m.Tuples = others, m.Rows[:0]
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
