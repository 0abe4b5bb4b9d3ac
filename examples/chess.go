package examples

import (
	"math/rand/v2"
	"slices"
)

var chess = &recipe{
	name:          "chess",
	summary:       "Discover a piece and its moves from whether any piece on a board attacks another.",
	concept:       "piece",
	classes:       []string{"king", "queen", "rook", "bishop", "knight", "pawn"},
	targets:       "attack/0",
	graphStart:    "chess",
	defaults:      map[string]string{"new": "knight", "examples": "5000", "labelled": "15%"},
	drawnDefaults: map[string]string{"labelled": "4000"},
	invent:        inventBoard,
	imagesEach:    8,
	onBoard:       true,
	paperTargets:  map[string]string{"sat.": "not attack", "-sat.": "attack"},
}

const (
	king = iota
	queen
	rook
	bishop
	knight
	pawn
)

const (
	boardSide = 8
	maxPieces = 14
)

type square struct{ x, y int }

// attacks follows the paper, in which nothing blocks a line.
func attacks(piece int, from, to square) bool {
	across, up := to.x-from.x, to.y-from.y
	straight, diagonal := across == 0 || up == 0, across*across == up*up
	switch squared := across*across + up*up; piece {
	case king:
		return squared <= 2
	case queen:
		return straight || diagonal
	case rook:
		return straight
	case bishop:
		return diagonal
	case knight:
		return squared == 5
	default:
		return squared == 2 && up == 1
	}
}

// inventBoard makes a peaceful board or, as often, one that was peaceful until its last piece.
// As in the paper's table, the peaceful boards are the fuller ones, and the others have so few
// attacks that a single piece is often to blame.
func inventBoard(random *rand.Rand, pick func() int) example {
	if random.IntN(2) == 0 {
		return peacefulBoard(random, pick, 7+random.IntN(maxPieces-6))
	}
	for {
		board := peacefulBoard(random, pick, 1+min(random.IntN(maxPieces-1), random.IntN(maxPieces-1)))
		if board.place(random, pick(), true) {
			board.target = "attack"
			board.shuffle(random)
			return board
		}
	}
}

// peacefulBoard adds pieces until there are enough, or one finds no safe square.
func peacefulBoard(random *rand.Rand, pick func() int, pieces int) example {
	board := example{target: "not attack"}
	for range pieces {
		if !board.place(random, pick(), false) {
			break
		}
	}
	return board
}

// place puts a piece on a free square where it does, or does not, take part in an attack.
// It reports whether there was one.
func (e *example) place(random *rand.Rand, piece int, hostile bool) bool {
	for _, index := range random.Perm(boardSide * boardSide) {
		at := square{index % boardSide, index / boardSide}
		if !slices.Contains(e.squares, at) && e.disturbedBy(piece, at) == hostile {
			e.classes, e.squares = append(e.classes, piece), append(e.squares, at)
			return true
		}
	}
	return false
}

func (e *example) disturbedBy(piece int, at square) bool {
	for i, other := range e.squares {
		if attacks(piece, at, other) || attacks(e.classes[i], other, at) {
			return true
		}
	}
	return false
}

// shuffle hides which piece came last.
func (e *example) shuffle(random *rand.Rand) {
	random.Shuffle(len(e.classes), func(i, j int) {
		e.classes[i], e.classes[j] = e.classes[j], e.classes[i]
		e.squares[i], e.squares[j] = e.squares[j], e.squares[i]
	})
}
