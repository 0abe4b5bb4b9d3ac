package examples

import (
	"math/rand/v2"
	"slices"
)

// A stock hands out images by class, and repeats one only when its class has no fresh one left.
type stock struct {
	decks  [][]int // for each class, its images in random order
	dealt  []int   // for each class, how many times an image was handed out
	random *rand.Rand
}

// newStock takes those of the images that show one of the first few classes.
func newStock(labels []byte, classes int, images []int, random *rand.Rand) *stock {
	s := &stock{decks: make([][]int, classes), dealt: make([]int, classes), random: random}
	for _, image := range shuffled(images, random) {
		if class := int(labels[image]); class < classes {
			s.decks[class] = append(s.decks[class], image)
		}
	}
	return s
}

// deal returns an image of a class that is not exhausted.
func (s *stock) deal(class int) int {
	deck := s.decks[class]
	s.dealt[class]++
	return deck[(s.dealt[class]-1)%len(deck)]
}

// illustrate deals an image for each item of an example.
func (s *stock) illustrate(e *example) {
	for _, class := range e.classes {
		e.images = append(e.images, s.deal(class))
	}
}

// withdraw takes up to count fresh images out of the stock, as evenly from the classes as it can.
func (s *stock) withdraw(classes []int, count int) []int {
	var taken []int
	for before := -1; len(taken) > before; {
		before = len(taken)
		for _, class := range classes {
			if last := len(s.decks[class]) - 1; last >= s.dealt[class] && len(taken) < count {
				taken = append(taken, s.decks[class][last])
				s.decks[class] = s.decks[class][:last]
			}
		}
	}
	slices.Sort(taken)
	return taken
}

// exhausted returns a class that has no image at all, or -1.
func (s *stock) exhausted() int {
	return slices.IndexFunc(s.decks, func(deck []int) bool { return len(deck) == 0 })
}

func (s *stock) size() int { return len(slices.Concat(s.decks...)) }

// repeats counts the times that an image was handed out again.
func (s *stock) repeats() int {
	total := 0
	for class, deck := range s.decks {
		total += max(0, s.dealt[class]-len(deck))
	}
	return total
}

// inTurn returns a way to draw classes that comes to each image once before any comes again.
func (s *stock) inTurn() func() int {
	var classes []int
	for class, deck := range s.decks {
		classes = append(classes, slices.Repeat([]int{class}, len(deck))...)
	}
	classes = shuffled(classes, s.random)
	drawn := 0
	return func() int {
		drawn++
		return classes[(drawn-1)%len(classes)]
	}
}

func shuffled[T any](list []T, random *rand.Rand) []T {
	list = slices.Clone(list)
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

// span lists the integers from first up to, but without, end.
func span(first, end int) []int {
	list := make([]int, end-first)
	for i := range list {
		list[i] = first + i
	}
	return list
}
