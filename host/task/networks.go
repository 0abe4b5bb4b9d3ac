package task

// networksKey, in a perception section, says whether the concepts of a kind share a network.
const networksKey = "networks"

// MostNetworks bounds the processes that one kind of item starts.
const MostNetworks = 100

// withNetworks reads a kind's own setting, or else the one for all kinds.
func (r *specReader) withNetworks(section Section, own *node, concepts int) Section {
	n := firstPresent(own.get(networksKey), r.spec.root.get("perception").get(networksKey))
	if choose(r, n, sharings...) == separateNetworks && concepts > 1 {
		section.Networks = concepts
	}
	if section.Networks > MostNetworks {
		r.Addf(n.position, "a network for each of %d concepts is over the limit of %d; let them share one", concepts, MostNetworks)
	}
	return section
}
