package horn

// System lets tests of the adapters read a solver's output without running it.
func (i *Inducer) System() System { return i.system }
