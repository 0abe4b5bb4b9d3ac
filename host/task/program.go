package task

func (r *specReader) rules(n *node) []string {
	var rules []string
	for _, entry := range r.scalars(n) {
		rules = append(rules, entry.text)
	}
	return rules
}
