package task

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// A node is a YAML value that remembers where it was written. A nil node is one that is absent.
type node struct {
	key      string // in the parent mapping
	position string
	fromFile bool
	grid     string // the folder of the grid that gave it, if one did
	form     form
	text     string // of a scalar, as written: 010 is not 8
	quoted   bool
	scalar   any
	children []*node
}

type form int

const (
	nullForm form = iota
	scalarForm
	listForm
	mappingForm
)

// Limits that keep nesting and aliases from costing more than any real task does.
const (
	mostYAMLBytes = 1 << 18
	mostYAMLNodes = 100_000
	mostYAMLDepth = 100
)

// get returns a mapping's value, or nil if it is absent or null.
func (n *node) get(key string) *node {
	if child := n.child(key); child != nil && child.form != nullForm {
		return child
	}
	return nil
}

func (n *node) child(key string) *node {
	if n == nil || n.form != mappingForm {
		return nil
	}
	if i := slices.IndexFunc(n.children, func(c *node) bool { return c.key == key }); i >= 0 {
		return n.children[i]
	}
	return nil
}

// put adds a child to a mapping, in the place of any with its key.
func (n *node) put(child *node) {
	if old := n.child(child.key); old != nil {
		*old = *child
		return
	}
	n.children = append(n.children, child)
}

// value converts the node to what encoding/json would decode.
func (n *node) value() any {
	switch n.form {
	case listForm:
		list := make([]any, len(n.children))
		for i, child := range n.children {
			list[i] = child.value()
		}
		return list
	case mappingForm:
		mapping := map[string]any{}
		for _, child := range n.children {
			mapping[child.key] = child.value()
		}
		return mapping
	default:
		return n.scalar
	}
}

// A yamlReader turns the parser's tree into nodes, with aliases and merges expanded.
type yamlReader struct {
	log      *Log
	name     string
	fromFile bool
	anchors  map[string]ast.Node
	nodes    int
}

// parseYAML returns nil after a mistake of syntax.
func parseYAML(log *Log, name, text string, fromFile bool) *node {
	r := &yamlReader{log: log, name: name, fromFile: fromFile, anchors: map[string]ast.Node{}}
	if len(text) > mostYAMLBytes {
		log.Addf(name, "is over the limit of %d bytes for settings", mostYAMLBytes)
		return nil
	}
	tokens := lexer.Tokenize(strings.ReplaceAll(text, "\u00a0", " ")) // as text copied from a web page has
	if deep := firstTooDeep(tokens); deep != nil {
		log.Addf(r.at(deep.Position.Line), "values nest more than %d deep", mostYAMLDepth)
		return nil
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		position, message := name, err.Error()
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			position, message = r.at(syntax.GetToken().Position.Line), syntax.GetMessage()
		}
		if strings.Contains(text, "\n\t") {
			message += "; indent with spaces, not tabs"
		}
		log.Addf(position, "is not valid YAML: %s", message)
		return nil
	}
	return r.document(file)
}

// firstTooDeep spares the parser, whose memory grows with the square of the depth. Nesting by
// indentation needs no count, as the size of the file bounds it.
func firstTooDeep(tokens token.Tokens) *token.Token {
	brackets, dashes, line := 0, 0, 0
	for _, t := range tokens {
		if t.Position.Line != line {
			dashes, line = 0, t.Position.Line
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			dashes++
		}
		if brackets+dashes > mostYAMLDepth {
			return t
		}
	}
	return nil
}

func (r *yamlReader) document(file *ast.File) *node {
	bodies := slices.DeleteFunc(file.Docs, func(doc *ast.DocumentNode) bool {
		return doc.Body == nil || doc.Body.Type() == ast.DirectiveType
	})
	if len(bodies) == 0 {
		return &node{position: r.at(1), fromFile: r.fromFile}
	}
	if len(bodies) > 1 {
		r.log.Addf(r.at(bodies[1].Body.GetToken().Position.Line), "a second YAML document starts here; keep one")
	}
	root := r.convert(bodies[0].Body)
	if r.nodes > mostYAMLNodes {
		r.log.Addf(r.name, "has over %d values once its aliases are expanded", mostYAMLNodes)
		return nil
	}
	return root
}

func (r *yamlReader) at(line int) string {
	if !r.fromFile {
		return r.name
	}
	return fmt.Sprintf("%s:%d", r.name, line)
}

func (r *yamlReader) convert(tree ast.Node) *node {
	n := &node{position: r.at(tree.GetToken().Position.Line), fromFile: r.fromFile}
	if r.nodes++; r.nodes > mostYAMLNodes {
		return n
	}
	switch tree := tree.(type) {
	case *ast.AnchorNode:
		n = r.convert(tree.Value)
		r.anchors[tree.Name.GetToken().Value] = tree.Value
	case *ast.AliasNode:
		if anchored, ok := r.anchors[tree.Value.GetToken().Value]; ok {
			return r.convert(anchored)
		}
		r.log.Addf(n.position, "no anchor is named %s; if * is meant as text, quote it", tree.Value.GetToken().Value)
	case *ast.MappingNode:
		r.fillMapping(n, tree)
	case *ast.SequenceNode:
		n.form = listForm
		for _, element := range tree.Values {
			n.children = append(n.children, r.convert(element))
		}
	case *ast.LiteralNode:
		return r.convert(tree.Value)
	case ast.ScalarNode:
		fillScalar(n, tree)
	default:
		r.log.Addf(n.position, "a YAML %s is not supported; if it is meant as text, quote it", tree.Type())
	}
	return n
}

func (r *yamlReader) fillMapping(n *node, tree *ast.MappingNode) {
	n.form = mappingForm
	for _, entry := range tree.Values {
		child := r.convert(entry.Value)
		if entry.Key.IsMergeKey() {
			r.merge(n, child)
			continue
		}
		key := r.convert(entry.Key)
		child.key, child.position = key.text, key.position
		n.put(child)
	}
}

func (r *yamlReader) merge(into, from *node) {
	if from.form != mappingForm {
		r.log.Addf(from.position, "<< takes one mapping")
		return
	}
	for _, child := range from.children {
		if into.child(child.key) == nil {
			into.put(child)
		}
	}
}

var exponential = regexp.MustCompile(`^[-+]?\d+[eE][-+]?\d+$`)

func fillScalar(n *node, tree ast.ScalarNode) {
	n.form, n.text, n.scalar = scalarForm, tree.GetToken().Value, tree.GetValue()
	n.quoted = tree.GetToken().Indicator == token.QuotedScalarIndicator
	switch value := n.scalar.(type) {
	case nil:
		n.form = nullForm
	case int64:
		n.scalar = float64(value)
	case uint64:
		n.scalar = float64(value)
	case string:
		// YAML 1.2 takes 1e-3 for a number, but the parser wants a point in it.
		if number, err := strconv.ParseFloat(value, 64); err == nil && tree.GetToken().Type == token.StringType && exponential.MatchString(value) {
			n.scalar = number
		}
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			n.scalar = n.text // JSON has no such numbers
		}
	}
}
