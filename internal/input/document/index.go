package document

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Node is a value, with its members where the index went down into it.
type Node struct {
	Value
	// Name is the node's key in its parent, or its position in a list.
	Name    string
	Members []Node
}

// Get returns the member at a path of keys, such as Get("spec", "versions"), or the zero Node if there is none. It sees
// only the members that Parse or Open has already listed, and decodes nothing.
func (n Node) Get(path ...string) Node {
	if len(path) == 0 {
		return n
	}
	for _, member := range n.Members {
		if member.Name == path[0] {
			return member.Get(path[1:]...)
		}
	}
	return Node{}
}

// Parsed is a file with the documents that it holds.
type Parsed struct {
	source.File
	Documents []Node
}

// Descend chooses the objects to index, by their path from the root. The root always is.
type Descend func(path []string) bool

// RootOnly is an argument for Parse that has it list only the members of the top-level object, and none of those nested
// in them. It is for callers that open nested values on demand.
func RootOnly([]string) bool { return false }

// errInvalid says only that the syntax is wrong. file.syntaxError then finds out where and why.
var errInvalid = errors.New("invalid JSON")

// indexer checks a file's syntax, and notes where the members of the chosen objects are.
type indexer struct {
	file    *file
	descend Descend
}

// index checks the syntax of a file's JSON, and returns a Node for each top-level value in it. It records where the
// members of the top-level objects are, and of the nested ones that descend selects, so that each can later be compared
// or decoded without reading the rest.
func index(f *file, descend Descend) ([]Node, error) {
	x := indexer{file: f, descend: descend}

	var documents []Node
	at := skipSpace(f.data, 0)
	for at < len(f.data) {
		document, err := x.indexValue(at, make([]string, 0, 8))
		if errors.Is(err, errInvalid) {
			return nil, f.syntaxError()
		}
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
		at = skipSpace(f.data, document.end())
	}
	return documents, nil
}

// indexValue checks the syntax of the JSON value at offset start, and returns a Node that records where it is. path is
// the keys that lead to it from the top. Only the top-level object, and those that x.descend selects, get a Node for
// each member too. The error is errInvalid for bad syntax.
func (x indexer) indexValue(start int, path []string) (Node, error) {
	isObject := hasByteAt(x.file.data, start, '{')
	if isObject && (len(path) == 0 || x.descend(path)) {
		return x.indexObject(start, path)
	}

	end := x.file.scanValue(start, source.MaxDepth-len(path))
	if end == invalid {
		return Node{}, errInvalid
	}
	return Node{Value: x.file.valueBetween(start, end)}, nil
}

// indexObject checks the syntax of the JSON object at offset start, and returns its Node, with a Node for each member.
// path is the keys that lead to it from the top. The error is errInvalid for bad syntax, and names the key if one is
// repeated.
func (x indexer) indexObject(start int, path []string) (Node, error) {
	data := x.file.data
	var members []Node
	at := skipSpace(data, start+1)
	hasMore := !hasByteAt(data, at, '}')
	for hasMore {
		keyEnd := scanString(data, at)
		if keyEnd == invalid {
			return Node{}, errInvalid
		}
		// Invalid UTF-8, the only error, is replaced.
		unquoted, _ := jsontext.AppendUnquote(make([]byte, 0, 128), data[at:keyEnd])
		name := string(unquoted)

		member, err := x.indexValue(afterColon(data, keyEnd), append(path, name))
		if err != nil {
			return Node{}, err
		}
		member.Name = name
		members = append(members, member)
		at, hasMore = afterItem(data, member.end())
	}
	if !hasByteAt(data, at, '}') {
		return Node{}, errInvalid
	}

	// Objects that are only skipped over are not checked for repeated keys, since nothing looks up their members here.
	return Node{Value: x.file.valueBetween(start, at+1), Members: members}, refuseRepeatedKeys(members)
}

// refuseRepeatedKeys gives an error at the first member of an object whose key an earlier member has too.
func refuseRepeatedKeys(members []Node) error {
	seen := make(map[string]bool, len(members))
	for _, member := range members {
		if seen[member.Name] {
			return member.Errorf("the key %q appears twice", member.Name)
		}
		seen[member.Name] = true
	}
	return nil
}
