package engine

import "slices"

// A pass carries one batch forward and back.
type pass struct {
	*Engine
	helpers      crew
	lesson       *Lesson
	first, count int // of the lesson's items
}

// newPass takes one of so many batches of nearly equal size.
func (e *Engine) newPass(helpers crew, lesson *Lesson, step, steps int) pass {
	first, end := lesson.Span(step, steps)
	return pass{e, helpers, lesson, first, end - first}
}

// each shares out the batch, and returns when all of it is done.
func (p pass) each(do func(worker int, s span)) {
	_, size := p.share(p.count)
	if len(p.norms) > 0 {
		size = group // sections are too short to gain from more
	}
	p.helpers.run(ceilDiv(p.count, size), func(worker, task int) {
		do(worker, span{task * size, min((task+1)*size, p.count)})
	})
}

func (p pass) forward(section, worker int, s span) {
	if section == 0 {
		p.load(worker, p.first+s.from, s, p.lesson.Feed)
	}
	p.sections[section].forward(s, &p.rooms[worker])
}

// measure goes forward through all sections but the last, and reports whether their statistics are finite.
func (p pass) measure() bool {
	for section, n := range p.norms {
		p.each(func(worker int, s span) {
			p.forward(section, worker, s)
			n.measure(s)
		})
		if !n.settle(p.count) {
			return false
		}
	}
	return true
}

// judge goes forward and back through the last section, and writes each item's loss.
func (p pass) judge(losses []float64) {
	last := len(p.norms)
	p.each(func(worker int, s span) {
		p.forward(last, worker, s)
		for slot := s.from; slot < s.to; slot++ {
			losses[slot] = p.lesson.Judge(p.first+slot, p.logits(p.last.values, slot), p.logits(p.last.gradients, slot))
		}
		p.sections[last].backward(s, &p.rooms[worker])
	})
}

// goBack goes back through the other sections.
func (p pass) goBack() {
	for section, n := range slices.Backward(p.norms) {
		n.settleGradients(p.count)
		p.each(func(worker int, s span) {
			n.correct(s)
			p.sections[section].backward(s, &p.rooms[worker])
		})
	}
}
