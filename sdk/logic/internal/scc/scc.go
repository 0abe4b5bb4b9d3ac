// Package scc finds the strongly connected components of a graph, by Tarjan's algorithm.
package scc

import (
	"math"
	"slices"
)

// Each passes every component to visit, after all those that it has edges to. The vertices are
// 0 to count-1, and successors appends those of one to a list. Within a component, a vertex
// tends to follow its successors. Visit must not keep its argument.
func Each(count int, successors func(vertex int32, list []int32) []int32, visit func(component []int32)) {
	search := tarjan{successors: successors, visit: visit, lows: make([]int32, count)}
	for vertex := range int32(count) {
		if search.lows[vertex] == 0 {
			search.explore(vertex)
		}
	}
}

type tarjan struct {
	successors func(int32, []int32) []int32
	visit      func([]int32)
	lows       []int32 // the lowest place in open that a vertex reaches, from 1; 0 if unseen
	open       []int32
	edges      []int32
}

func (t *tarjan) explore(vertex int32) {
	t.open = append(t.open, vertex)
	place, start := int32(len(t.open)), len(t.edges)
	t.lows[vertex] = place
	t.edges = t.successors(vertex, t.edges)
	for i := start; i < len(t.edges); i++ {
		next := t.edges[i]
		if t.lows[next] == 0 {
			t.explore(next)
		}
		t.lows[vertex] = min(t.lows[vertex], t.lows[next])
	}
	t.edges = t.edges[:start]
	if t.lows[vertex] < place {
		return
	}
	component := t.open[place-1:]
	t.open = t.open[:place-1]
	for _, member := range component {
		t.lows[member] = math.MaxInt32
	}
	slices.Reverse(component)
	t.visit(component)
}
