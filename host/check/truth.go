package check

import (
	"strings"
)

// checkTruth warns of true labels that would lower the perception accuracy without a word.
func (c *checker) checkTruth() {
	const mostShown = 5
	key := c.task.Key
	for i, unlisted := range key.Unlisted {
		if len(unlisted) > 0 && !c.problem.New[i].Possible() && key.Unnamed[i] == 0 {
			name := c.knowledge.Concepts[i].Name
			c.warnings.Addf(c.task.Spec.Position("concepts", name), "truth has classes of %s that the task does not list, and will count as errors: %s; "+
				"spell them as the task does, or add new: auto", name, strings.Join(unlisted[:min(len(unlisted), mostShown)], ", "))
		}
	}
}
