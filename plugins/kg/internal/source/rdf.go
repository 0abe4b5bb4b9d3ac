package source

import (
	"regexp"
	"strconv"
	"strings"
)

const (
	rdfNamespace = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	xsdNamespace = "http://www.w3.org/2001/XMLSchema#"
	defaultBase  = "file:///" // not the file's path, so that a graph means the same wherever it lies

	mostNesting        = 1000
	mostNamespaceBytes = 1000 // each short name repeats them
)

var languageTag = regexp.MustCompile(`^[a-zA-Z]+(-[a-zA-Z0-9]+)*$`)

// An rdfTerm adds what only a literal has.
type rdfTerm struct {
	Term
	language, datatype string
}

func iriTerm(iri string) rdfTerm { return rdfTerm{Term: Term{Entity, iri}} }

// A statement is a subject, predicate and object.
type statement [3]rdfTerm

// A parser reads N-Triples, N-Quads or Turtle by the grammars of RDF 1.1. It is our own
// because knakk/rdf can crash on damaged input and misreads some Turtle, and gonum reads no Turtle.
// After a mistake every token is the end of the file, which ends every rule.
type parser struct {
	lexer
	token    token // the next
	format   format
	base     string
	prefixes map[string]string
	scope    string // sets this document's blank nodes apart
	blanks   int
	depth    int
	emit     func(statement)
}

func (r *reader) readRDF(in *lines, f format) error {
	r.documents++
	return parseRDF(in, f, defaultBase, "_:"+strconv.Itoa(r.documents), func(s statement) {
		if r.wants(s[2].language) {
			r.add(Edge{s[0].Term, s[1].Text, s[2].Term, 1})
		} else {
			r.foreign++
		}
	})
}

func parseRDF(in *lines, f format, base, scope string, emit func(statement)) error {
	p := &parser{format: f, base: base, scope: scope, prefixes: map[string]string{}, emit: emit}
	p.lexer = lexer{in: in, byLine: f == nTriples || f == nQuads}
	for p.advance(); p.token.kind != endOfFile; {
		switch {
		case p.byLine:
			p.line()
		case !p.directive():
			p.triples()
		}
	}
	return p.err
}

func (p *parser) advance() (text string) {
	text, p.token = p.token.text, p.next()
	return text
}

func (p *parser) at(text string) bool { return p.token == token{symbol, text} }

func (p *parser) accept(text string) bool {
	found := p.at(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(strconv.Quote(text))
	}
}

func (p *parser) unexpected(wanted string) rdfTerm {
	switch {
	case p.token.kind == endOfFile:
		p.fail("expected %s, but %s", wanted, cutOff)
	case p.token.kind == endOfLine:
		p.fail("expected %s before the end of the line; mend or remove the line", wanted)
	case p.byLine:
		p.fail("expected %s, not %.40q; mend the line, or name the file .ttl for Turtle and .nq for N-Quads", wanted, p.token.text)
	default:
		p.fail("expected %s, not %.40q; mend or remove the statement", wanted, p.token.text)
	}
	p.token = token{}
	return rdfTerm{}
}

func (p *parser) state(subject, predicate, object rdfTerm) {
	if p.err == nil {
		p.emit(statement{subject, predicate, object})
	}
}

func (p *parser) line() {
	if p.token.kind != endOfLine {
		p.state(p.resource("a subject"), p.iri("a predicate"), p.term())
		p.graphName()
		p.expect(".")
	}
	if p.token.kind != endOfLine && p.token.kind != endOfFile {
		p.unexpected("the end of the line")
	}
	p.advance()
}

// graphName skips the fourth term of a quad: all the graphs of a document are read as one.
func (p *parser) graphName() {
	if (p.format == nQuads || p.format == anyRDF) && (p.token.kind == iriToken || p.token.kind == blankToken) {
		p.resource("a graph")
	}
}

func (p *parser) directive() bool {
	keyword, dotted := p.token.text, p.token.kind == atToken
	if p.token.kind == symbol {
		keyword = strings.ToLower(keyword)
	} else if !dotted {
		return false
	}
	switch keyword {
	case "base":
		p.advance()
		p.base = p.namespace()
	case "prefix":
		p.advance()
		prefix, local, _ := strings.Cut(p.token.text, ":")
		if p.token.kind != prefixedToken || local != "" {
			p.unexpected("a prefix and its colon")
		}
		p.advance()
		p.prefixes[prefix] = p.namespace()
	default:
		return false
	}
	if dotted {
		p.expect(".")
	}
	return true
}

func (p *parser) namespace() string {
	iri := p.bracketedIRI("an IRI")
	if len(iri) > mostNamespaceBytes {
		p.token = p.fail("the IRI of a prefix or base is over the limit of %d bytes; shorten it", mostNamespaceBytes)
	}
	return iri
}

func (p *parser) triples() {
	switch {
	case p.accept("["):
		empty := p.at("]")
		if subject := p.propertyList(); empty || !p.at(".") {
			p.properties(subject)
		}
	case p.accept("("):
		p.properties(p.collection())
	default:
		p.properties(p.resource("a subject"))
	}
	p.graphName()
	p.expect(".")
}

func (p *parser) properties(subject rdfTerm) {
	for more := true; more; {
		predicate := iriTerm(rdfNamespace + "type")
		if !p.accept("a") {
			predicate = p.iri("a predicate")
		}
		for p.state(subject, predicate, p.object()); p.accept(","); {
			p.state(subject, predicate, p.object())
		}
		for more = false; p.accept(";"); {
			more = !p.at(".") && !p.at("]")
		}
	}
}

func (p *parser) object() (object rdfTerm) {
	switch p.depth++; {
	case p.depth > mostNesting:
		p.token = p.fail("brackets are nested over %d deep; give the inner nodes labels", mostNesting)
	case p.accept("["):
		object = p.propertyList()
	case p.accept("("):
		object = p.collection()
	case p.at("true") || p.at("false"):
		object = rdfTerm{Term: Term{Literal, p.advance()}, datatype: xsdNamespace + "boolean"}
	case p.token.kind == numberToken:
		number := p.advance()
		object = rdfTerm{Term: Term{Literal, number}, datatype: numberType(number)}
	default:
		object = p.term()
	}
	p.depth--
	return object
}

func numberType(number string) string {
	switch {
	case strings.ContainsAny(number, "eE"):
		return xsdNamespace + "double"
	case strings.Contains(number, "."):
		return xsdNamespace + "decimal"
	}
	return xsdNamespace + "integer"
}

func (p *parser) newBlank() rdfTerm {
	p.blanks++
	return rdfTerm{Term: Term{Blank, p.scope + "-" + strconv.Itoa(p.blanks)}}
}

func (p *parser) propertyList() rdfTerm {
	node := p.newBlank()
	if !p.at("]") {
		p.properties(node)
	}
	p.expect("]")
	return node
}

func (p *parser) collection() rdfTerm {
	first, rest, end := iriTerm(rdfNamespace+"first"), iriTerm(rdfNamespace+"rest"), iriTerm(rdfNamespace+"nil")
	if p.accept(")") {
		return end
	}
	head := p.newBlank()
	for cell := head; cell != end && p.err == nil; {
		p.state(cell, first, p.object())
		next := end
		if !p.accept(")") {
			next = p.newBlank()
		}
		p.state(cell, rest, next)
		cell = next
	}
	return head
}

// term reads the objects that all three formats have.
func (p *parser) term() rdfTerm {
	if p.token.kind != stringToken {
		return p.resource("an object")
	}
	literal := rdfTerm{Term: Term{Literal, p.advance()}}
	switch {
	case p.accept("^^"):
		literal.datatype = p.iri("a datatype").Text
	case p.token.kind == atToken && languageTag.MatchString(p.token.text):
		literal.language = p.advance()
	}
	return literal
}

func (p *parser) resource(role string) rdfTerm {
	if p.token.kind != blankToken {
		return p.iri(role)
	}
	return rdfTerm{Term: Term{Blank, p.scope + ":" + p.advance()}}
}

func (p *parser) iri(role string) rdfTerm {
	if p.token.kind != prefixedToken || p.byLine {
		return iriTerm(p.bracketedIRI(role))
	}
	prefix, local, _ := strings.Cut(p.token.text, ":")
	namespace, declared := p.prefixes[prefix]
	if !declared {
		p.fail("the prefix %.40q is not declared; declare it above with @prefix", prefix+":")
	}
	p.advance()
	return iriTerm(namespace + local)
}

func (p *parser) bracketedIRI(role string) string {
	if p.token.kind != iriToken {
		return p.unexpected(role).Text
	}
	if p.byLine && !hasScheme(p.token.text) {
		p.fail("the IRI %.40q is relative; write it in full, or name the file .ttl to read it as Turtle", p.token.text)
	}
	return resolve(p.base, p.advance())
}
