package sdk

import "example.com/abl/sdk/internal/pb"

func encodeKnowledge(k *Knowledge) *pb.Knowledge {
	return &pb.Knowledge{
		Dialect: string(k.Dialect), Sources: each(k.Sources, encodeSource), Targets: each(k.Targets, encodePredicate),
		Concepts: each(k.Concepts, func(c Concept) *pb.Concept {
			return &pb.Concept{Name: c.Name, Classes: c.Classes, Found: int64(c.Found)}
		}),
	}
}

func decodeKnowledge(k *pb.Knowledge) *Knowledge {
	return &Knowledge{
		Dialect: Dialect(k.Dialect), Sources: each(k.Sources, decodeSource), Targets: each(k.Targets, decodePredicate),
		Concepts: each(k.Concepts, func(c *pb.Concept) Concept {
			return Concept{Name: c.Name, Classes: c.Classes, Found: int(c.Found)}
		}),
	}
}

func encodeSource(s Source) *pb.Source { return &pb.Source{Name: []byte(s.Name), Text: []byte(s.Text)} }
func decodeSource(s *pb.Source) Source { return Source{Name: string(s.Name), Text: string(s.Text)} }

func encodePredicate(p Predicate) *pb.Predicate {
	return &pb.Predicate{Name: p.Name, Arity: int64(p.Arity)}
}

func decodePredicate(p *pb.Predicate) Predicate { return Predicate{Name: p.Name, Arity: int(p.Arity)} }

func encodeShape(s *Shape) *pb.Shape {
	return &pb.Shape{Context: []byte(s.Context), Slots: each(s.Slots, func(slot Slot) *pb.Slot {
		return &pb.Slot{Name: slot.Name, Concepts: narrow(slot.Concepts)}
	})}
}

func decodeShape(s *pb.Shape) *Shape {
	return &Shape{Context: string(s.Context), Slots: each(s.Slots, func(slot *pb.Slot) Slot {
		return Slot{Name: slot.Name, Concepts: widen(slot.Concepts)}
	})}
}

func encodeExamples(examples []Example) *pb.Examples {
	var shapes table[*Shape]
	var observations table[*Observation]
	wire := &pb.Examples{
		Shape:       each(examples, func(e Example) int32 { return shapes.index(e.Shape) }),
		Observation: each(examples, func(e Example) int32 { return observations.index(e.Observed) }),
		Beliefs:     floatRows(examples, func(e Example) []float32 { return e.Beliefs }),
	}
	wire.Shapes = each(shapes.values, encodeShape)
	wire.Observations = each(observations.values, func(o *Observation) *pb.Observation {
		return &pb.Observation{Predicates: each(o.Predicates, encodePredicate), TrueAtoms: o.True}
	})
	return wire
}

func decodeExamples(wire *pb.Examples) ([]Example, error) {
	shapes := each(wire.Shapes, decodeShape)
	observations := each(wire.Observations, func(o *pb.Observation) *Observation {
		return &Observation{Predicates: each(o.Predicates, decodePredicate), True: o.TrueAtoms}
	})
	beliefs, err := splitRows("beliefs", wire.Beliefs.Lengths, wire.Beliefs.Values)
	examples := make([]Example, len(beliefs))
	for i, row := range beliefs {
		examples[i] = Example{Shape: lookUp(shapes, wire.Shape[i]), Observed: lookUp(observations, wire.Observation[i]), Beliefs: row}
	}
	return examples, err
}

func encodeCases(cases []Case) *pb.Cases {
	var shapes table[*Shape]
	indices := each(cases, func(c Case) int32 { return shapes.index(c.Shape) })
	return &pb.Cases{
		Shapes: each(shapes.values, encodeShape), Shape: indices,
		Labels: intRows(cases, func(c Case) []int32 { return c.Labels }),
	}
}

func decodeCases(wire *pb.Cases) ([]Case, error) {
	shapes := each(wire.Shapes, decodeShape)
	labels, err := splitRows("labels", wire.Labels.Lengths, wire.Labels.Values)
	cases := make([]Case, len(labels))
	for i, row := range labels {
		cases[i] = Case{Shape: lookUp(shapes, wire.Shape[i]), Labels: row}
	}
	return cases, err
}
