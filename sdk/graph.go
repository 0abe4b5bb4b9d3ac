package sdk

import "context"

// A Namer finds the entities of a knowledge graph that fit descriptions of unknown things.
type Namer interface {
	Backend
	// Name returns one ranking for each query, in order. A request without queries only checks
	// that the files can be read and that they hold the start entities.
	Name(ctx context.Context, req *NameRequest) (*NameResponse, error)
}

// A TextEmbedder is a perception backend that declares EmbedsText. Its options say which model
// it uses: neither Create nor Load comes first.
type TextEmbedder interface {
	Backend
	// EmbedText returns a row for each text. Texts that mean the same have a cosine near 1.
	EmbedText(ctx context.Context, texts []string) (Matrix, error)
}

// Wanted stands for the unknown thing in a Triple.
const Wanted = "?"

// A Triple is a statement. In a description, its parts are free text, and one end is Wanted.
type Triple struct {
	Subject  string `json:"subject"`
	Relation string `json:"relation"`
	Object   string `json:"object"`
}

func (t Triple) String() string { return t.Subject + " " + t.Relation + " " + t.Object }

// A Clue is one fact about a thing, in one wording or several. One that fits is enough.
type Clue struct {
	Wordings []Triple
	Denied   bool // the fact is false, so it counts against an entity that it fits
}

// A Query describes one unknown thing.
type Query struct {
	Clues []Clue
	Kind  string // what sort of thing it is; may be empty
	// Peers are the known things of its kind. It is none of them.
	Peers []Peer
}

// A Peer is a known thing, described in the same way as the unknown one.
type Peer struct {
	Name  string
	Clues []Clue
}

// A NameRequest asks for names from the part of a graph that lies around some entities.
type NameRequest struct {
	Files   []string // together they make the graph
	Start   []string // labels, or the last segments of IRIs
	Queries []Query
	Seed    uint64
	// OffersVectors says that the host has a TextEmbedder. The backend may then answer with
	// Texts, once, and gets the same request again with Texts and their Vectors.
	OffersVectors bool
	Texts         []string
	Vectors       Matrix
}

// A NameResponse has either Rankings or Texts.
type NameResponse struct {
	Rankings []Ranking
	Texts    []string // to be embedded; see NameRequest.OffersVectors
}

// A Ranking answers a Query.
type Ranking struct {
	Matches []Match `json:"matches"`          // best first; none for "no match"
	Note    string  `json:"note,omitempty"`   // why there is no match, or what the first name lacks
	Method  string  `json:"method,omitempty"` // how the names were ranked, in a line
}

// Basis says what a name rests on.
type Basis string

// The bases.
const (
	ByEvidence    Basis = "evidence"    // the entity's edges fit the description
	ByElimination Basis = "elimination" // it is the one thing like the peers that is none of them
)

// A Match is a name for the unknown thing.
type Match struct {
	Entity   string    `json:"entity"`
	IRI      string    `json:"iri,omitempty"`
	Score    float64   `json:"score"` // from 0 to 1
	Basis    Basis     `json:"basis"`
	Evidence []Support `json:"evidence"`
}

// A Support is an edge of the graph, and the reason that it counts.
type Support struct {
	Triple
	Supports string `json:"supports"` // a wording of a clue, or a sentence
}
