package loop

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/vectors"
)

const (
	clustersPerClass = 6
	leastCluster     = 20  // items, on average
	mostClusters     = 256 // which bounds the time for clustering
	firstTables      = 8
	stepsPerHeat     = 6
	firstSpread      = 0.3 // of a table's log beliefs; a wide one would decide the labelling itself
	priorCount       = 0.1 // keeps every class possible in every cluster
	longestLeap      = 3
)

// A table stands in for the cold networks: it has beliefs for each cluster of items. A step of
// expectation maximisation on it takes one abduction and no training, so many starts can be tried.
type table struct {
	beliefs []*lesson // by kind, with a row for each cluster
	fit     fit
	leap    float64 // how far a step goes beyond a plain one (Salakhutdinov and Roweis, 2003)
}

// A clustering divides the sample's items by their looks.
type clustering struct {
	*coldStart
	counts   []int // of clusters, by kind
	clusters map[task.Item]int32
}

// labelClusters finds the beliefs about clusters that best explain the sample. Tables start at
// random, and after each heat the worse half drops out.
func (s *coldStart) labelClusters(ctx context.Context, attempt int) (fit, error) {
	c := &clustering{s, make([]int, len(s.Problem.Kinds)), map[task.Item]int32{}}
	rows, _ := model.DistinctRows(s.sample, len(s.Problem.Kinds))
	for _, kind := range s.kinds {
		if err := c.divide(ctx, kind, rows[kind], s.seed("clusters", attempt, kind)); err != nil {
			return fit{}, err
		}
	}
	tables, random := make([]table, firstTables), s.random("tables", attempt)
	for i := range tables {
		tables[i].beliefs = c.fill(func() float32 { return float32(math.Exp(firstSpread * random.NormFloat64())) })
	}
	for ; len(tables) > 1; tables = tables[:len(tables)/2] {
		for i := range tables {
			for range stepsPerHeat {
				if err := c.improve(ctx, &tables[i]); err != nil {
					return fit{}, err
				}
			}
		}
		slices.SortStableFunc(tables, func(a, b table) int { return cmp.Compare(b.fit.explained(), a.fit.explained()) })
		s.report("restart", firstTables-len(tables)/2, firstTables, Figure{"explained", tables[0].fit.explained()})
	}
	return tables[0].fit, nil
}

func (c *clustering) divide(ctx context.Context, kind int, rows []int32, seed uint64) error {
	network := c.Perception[kind]
	described, err := network.Describe(ctx)
	if err != nil || len(rows) == 0 {
		return err
	}
	seen, err := network.Predict(ctx, &sdk.PredictRequest{Items: c.Problem.Kinds[kind].Items, Rows: rows, Embed: described.Can(sdk.Embeds)})
	if err != nil {
		return err
	}
	looks := seen.Embeddings
	if !described.Can(sdk.Embeds) {
		looks = seen.Probabilities
	}
	c.counts[kind] = max(1, min(clustersPerClass*c.model().Width(kind), len(rows)/leastCluster, mostClusters))
	for i, cluster := range vectors.Cluster(looks, c.counts[kind], seed) {
		c.clusters[task.Item{Kind: kind, Row: rows[i]}] = cluster
	}
	return nil
}

// fill makes beliefs for every cluster, which are yet to be normalised.
func (c *clustering) fill(value func() float32) []*lesson {
	beliefs := make([]*lesson, len(c.counts))
	for kind, count := range c.counts {
		beliefs[kind] = newLesson(c.model().Heads(kind), count)
		for cluster := range count {
			row := beliefs[kind].add(int32(cluster))
			for i := range row {
				row[i] = value()
			}
		}
	}
	return beliefs
}

// improve is one step of expectation maximisation. Steps lengthen for as long as they gain.
func (c *clustering) improve(ctx context.Context, t *table) error {
	fitted, err := c.abduce(ctx, &c.state.Knowledge, c.seenBy(t), true)
	if err != nil {
		return err
	}
	if t.leap = min(t.leap+1, longestLeap); t.fit.evidence != nil && fitted.explained() < t.fit.explained() {
		t.leap = 0
	}
	next := c.meanPosteriors(fitted)
	for kind, beliefs := range next {
		for i, p := range beliefs.targets.Values {
			change := min(max(float64(p/t.beliefs[kind].targets.Values[i]), 0.5), 2)
			beliefs.targets.Values[i] = p * float32(math.Pow(change, t.leap))
		}
	}
	t.beliefs, t.fit = next, fitted
	return nil
}

// seenBy is the sample with each clustered item's beliefs taken from the table.
func (c *clustering) seenBy(t *table) []sdk.Evidence {
	normalise(t.beliefs)
	evidence := slices.Clone(c.fit.evidence)
	for i := range evidence {
		evidence[i].Beliefs = slices.Clone(evidence[i].Beliefs)
		c.eachClustered(i, evidence[i].Beliefs, t.beliefs, func(item, cluster []float32) { copy(item, cluster) })
	}
	return evidence
}

func (c *clustering) meanPosteriors(fitted fit) []*lesson {
	means := c.fill(func() float32 { return priorCount })
	for i := range fitted.evidence {
		c.eachClustered(i, fitted.revised(i), means, func(item, cluster []float32) {
			for class, p := range item {
				cluster[class] += p
			}
		})
	}
	for kind, counts := range means {
		c.matchFrequencies(kind, counts)
	}
	normalise(means)
	return means
}

// eachClustered pairs the values of an example's items with those of their clusters.
func (c *clustering) eachClustered(example int, values []float32, beliefs []*lesson, visit func(item, cluster []float32)) {
	for _, item := range c.sample[example].Items {
		rows := beliefs[item.Kind].targets
		if cluster, ok := c.clusters[item]; ok {
			visit(values[:rows.Columns], rows.Row(int(cluster)))
		}
		values = values[rows.Columns:]
	}
}

func normalise(lessons []*lesson) {
	for _, l := range lessons {
		for i := range l.rows {
			for _, target := range l.byHead(l.targets.Row(i)) {
				scaleTo(1, target)
			}
		}
	}
}
