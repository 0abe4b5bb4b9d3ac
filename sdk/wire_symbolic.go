package sdk

import "example.com/abl/sdk/internal/pb"

func encodeSymbolic(task *SymbolicTask) *pb.SymbolicTask {
	if task == nil {
		return nil
	}
	wire := &pb.SymbolicTask{
		PreferExact: task.PreferExact, Trusted: task.Trusted,
		Inclusions: each(task.Examples, func(e CrispExample) int32 { return int32(len(e.Inclusions)) }),
		Exclusions: each(task.Examples, func(e CrispExample) int32 { return int32(len(e.Exclusions)) }),
		Weights:    each(task.Examples, func(e CrispExample) int64 { return int64(e.Weight) }),
		Negative:   each(task.Examples, func(e CrispExample) bool { return e.Negative }),
	}
	add := func(texts ...string) {
		for _, text := range texts {
			wire.Lengths, wire.Text = append(wire.Lengths, int32(len(text))), append(wire.Text, text...)
		}
	}
	for _, example := range task.Examples {
		add(example.ID, example.Context)
		add(example.Inclusions...)
		add(example.Exclusions...)
	}
	return wire
}

func decodeSymbolic(wire *pb.SymbolicTask) *SymbolicTask {
	if wire == nil {
		return nil
	}
	text, texts := string(wire.Text), make([]string, len(wire.Lengths))
	for i, length := range wire.Lengths {
		texts[i], text = text[:length], text[length:]
	}
	take := func(n int32) (taken []string) {
		if n > 0 {
			taken, texts = texts[:n:n], texts[n:]
		}
		return taken
	}
	task := &SymbolicTask{PreferExact: wire.PreferExact, Trusted: wire.Trusted, Examples: make([]CrispExample, len(wire.Weights))}
	for i := range task.Examples {
		own := take(2)
		task.Examples[i] = CrispExample{
			ID: own[0], Context: own[1], Inclusions: take(wire.Inclusions[i]), Exclusions: take(wire.Exclusions[i]),
			Weight: int(wire.Weights[i]), Negative: wire.Negative[i],
		}
	}
	return task
}
