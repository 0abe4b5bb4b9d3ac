package rank

// The numbers that ranking depends on. They were chosen on bench/descriptions/development.tsv.
// A blend has one value for a crowd's free text and one for a tidy graph.
type blend struct{ loose, tidy float64 }

func (g *Graph) mix(b blend) float64 { return b.loose + (b.tidy-b.loose)*g.tidiness }

// How nearly one word means another, by each sign of it.
const (
	byDerivation = 0.95
	byPrefix     = 0.8 // less a little for each further letter
	bySuffix     = 0.5
	byOneLetter  = 0.7
	bySynonymy   = 0.7
	byVagueEdge  = 0.35
	companyScale = 8 // of the cosine between the words' neighbours
	nearestWord  = 0.85
	furthestWord = 0.15
)

var (
	byKind      = blend{0.4, 0}
	byOtherEdge = blend{0.2, 0}
	byCompany   = blend{0.6, 0} // at most
)

// How well one relation stands for another.
const (
	likeRelation     = 0.95
	vagueRelation    = 0.8
	strictlyVague    = 0.45 // where only the relation tells things apart
	unknownRelation  = 0.75 // where the graph lacks the relation that was asked for
	reversedRelation = 0.25 // the very relation, the wrong way round
	reversedOther    = 0.7  // a further factor, for another relation the wrong way round
)

var otherRelation = blend{0.7, 0.28} // where the graph has the relation that was asked for

// How well edges bear out a phrase.
const (
	surplus   = 0.35 // what a phrase loses if none of it is asked for
	outranked = 0.5  // what is left of a fit by words, once the peers have shown how the graph puts it
	unspoken  = 0.15 // what is left of a clue's weight, if the graph says nothing of its sort about the peers

	// An encoder's cosines, from that of unrelated phrases to that of a paraphrase.
	unrelatedCosine, paraphraseCosine = 0.35, 0.85
	nearestMeaning                    = 0.95
)

var (
	scattered   = blend{0.7, 0.35}  // the worth of words that only several edges have between them
	inheritance = blend{0.55, 0.92} // of an edge of a thing's kind
)

// What makes a thing's merit, which is its log odds against "no match".
const (
	steepness     = 32   // for the fit, from 0 to 1
	mentionCost   = 6    // for being named in the description
	leastDenied   = 0.75 // the fit at which a denied clue counts against a thing
	loneClue      = 0.17 // raises the bar for a description of one clue, and by the inverse square for more
	hubEdges      = 1500
	hintWorth     = 0.5
	leastForLoose = 0.4 // the score that a name needs unless it fits fully
)

var (
	bar            = blend{0.535, 0.6} // the fit that is as likely as no match
	missCost       = blend{0, 1.1}     // more, as fit, for lacking a clue that another thing has
	otherValueCost = blend{0, 8}       // for having another value where a relation has one for each thing
	stepCost       = blend{1.5, 0}     // for each further step from the start
	leastTraits    = blend{5, 1}       // that peers must share, to be told from other things
	majority       = blend{0.55, 0.9}  // of the peers, that must have a trait
	strangerCost   = blend{10, 6}      // for being nothing like the peers
	hubCost        = blend{3, 0}       // for each doubling of its edges past hubEdges, where too few are alike to measure chance
	compoundCost   = blend{3, 0}       // for a name of several words, which in free text is seldom a thing
)
