package circuit

import (
	"cmp"
	"math/bits"
	"slices"
)

// flattenLimit is the most operands that a conjunction may have and be opened inside another,
// which reveals tests of one label that exclude each other.
const flattenLimit = 4

func (c *Circuit) add(op Op, operands ...int32) Gate {
	c.key = append(append(c.key[:0], int32(op)), operands...)
	gate, _ := c.gates.Add(c.key)
	return gate
}

// NewSwitch returns the switch with the given name.
func (c *Circuit) NewSwitch(name int32) Gate { return c.add(Switch, name) }

// Is returns the gate that holds when a label has a value.
func (c *Circuit) Is(label, value int) Gate {
	c.key = append(c.key[:0], int32(Label), int32(label))
	for range (c.Widths[label] + 31) / 32 {
		c.key = append(c.key, 0)
	}
	c.key[2+value/32] = 1 << (value % 32)
	return c.addLabel()
}

// addLabel adds the Label gate in c.key, unless it allows no value or all.
func (c *Circuit) addLabel() Gate {
	allowed := 0
	for _, word := range c.key[2:] {
		allowed += bits.OnesCount32(uint32(word))
	}
	switch allowed {
	case 0:
		return False
	case c.Widths[c.key[1]]:
		return True
	}
	gate, _ := c.gates.Add(c.key)
	return gate
}

// Not returns a gate's negation.
func (c *Circuit) Not(gate Gate) Gate {
	switch key := c.gates.At(gate); Op(key[0]) {
	case Constant:
		return True - gate
	case Not:
		return key[1]
	case Label:
		c.key = append(c.key[:0], key...)
		for value := range c.Widths[key[1]] {
			c.key[2+value/32] ^= 1 << (value % 32)
		}
		return c.addLabel()
	}
	return c.add(Not, gate)
}

// And returns the gate that holds when all the operands do.
func (c *Circuit) And(operands ...Gate) Gate { return c.combine(And, True, operands) }

// Or returns the gate that holds when any operand does.
func (c *Circuit) Or(operands ...Gate) Gate { return c.combine(Or, False, operands) }

// Any is Or for the ways to derive an atom. Hundreds of conjunctions over a few wide labels would
// each need a wide node in a diagram, so it takes out the operands that they have in common.
func (c *Circuit) Any(ways ...Gate) Gate {
	const many = 256
	if len(ways) < many || len(c.Widths) == 0 || len(c.Widths) > fewLabels {
		return c.Or(ways...)
	}
	var factored, factors []Gate
	rests := map[Gate][]Gate{}
	for _, way := range ways {
		if c.Op(way) != And {
			factored = append(factored, way)
			continue
		}
		operands := c.Operands(way)
		factor := operands[len(operands)-1]
		if rests[factor] == nil {
			factors = append(factors, factor)
		}
		rests[factor] = append(rests[factor], c.And(operands[:len(operands)-1]...))
	}
	for _, factor := range factors {
		factored = append(factored, c.And(factor, c.Any(rests[factor]...)))
	}
	return c.Or(factored...)
}

func (c *Circuit) combine(op Op, neutral Gate, operands []Gate) Gate {
	if len(operands) == 1 {
		return operands[0]
	}
	if c.hasOpposites(operands) {
		return True - neutral
	}
	c.operands, c.labels = c.operands[:0], c.labels[:0]
	c.gather(op, operands)
	c.mergeLabels(op)
	slices.Sort(c.operands)
	distinct := slices.Compact(c.operands)
	for len(distinct) > 0 && distinct[0] <= True {
		if distinct[0] != neutral {
			return distinct[0]
		}
		distinct = distinct[1:]
	}
	switch len(distinct) {
	case 0:
		return neutral
	case 1:
		return distinct[0]
	}
	return c.add(op, distinct...)
}

// hasOpposites reports whether a few gates include one and its negation, as they do where two
// programs are compared and agree.
func (c *Circuit) hasOpposites(gates []Gate) bool {
	return len(gates) <= flattenLimit && slices.ContainsFunc(gates, func(gate Gate) bool {
		key := c.gates.At(gate)
		return Op(key[0]) == Not && slices.Contains(gates, key[1])
	})
}

// gather sorts operands into c.labels and c.operands.
func (c *Circuit) gather(op Op, operands []Gate) {
	for _, operand := range operands {
		switch key := c.gates.At(operand); {
		case Op(key[0]) == Label:
			c.labels = append(c.labels, operand)
		case op == And && Op(key[0]) == And && len(key) <= 1+flattenLimit:
			c.gather(Constant, key[1:])
		default:
			c.operands = append(c.operands, operand)
		}
	}
}

// mergeLabels moves c.labels to c.operands, as one gate for each label.
func (c *Circuit) mergeLabels(op Op) {
	slices.SortFunc(c.labels, func(a, b Gate) int { return cmp.Compare(c.Label(a), c.Label(b)) })
	for rest := c.labels; len(rest) > 0; {
		run := 1
		for run < len(rest) && c.Label(rest[run]) == c.Label(rest[0]) {
			run++
		}
		c.operands = append(c.operands, c.mergeSets(op, rest[:run]))
		rest = rest[run:]
	}
}

func (c *Circuit) mergeSets(op Op, gates []Gate) Gate {
	if len(gates) == 1 {
		return gates[0]
	}
	c.key = append(c.key[:0], c.gates.At(gates[0])...)
	for _, gate := range gates[1:] {
		for i, word := range c.gates.At(gate)[2:] {
			if op == And {
				c.key[2+i] &= word
			} else {
				c.key[2+i] |= word
			}
		}
	}
	return c.addLabel()
}
