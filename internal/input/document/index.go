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

// Get follows indexed members by name. It gives the zero Node when one is absent.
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

// Descend chooses the objects to index, by their path from the root. The root always is.
type Descend func(path []string) bool

// RootOnly is the Descend that indexes only the root's own members, for a reader that opens the rest by itself.
func RootOnly([]string) bool { return false }

// errInvalid says only that the syntax is wrong. file.syntaxError then finds out where and why.
var errInvalid = errors.New("invalid JSON")

// indexer checks a file's syntax, and notes where the members of the chosen objects are.
type indexer struct {
	file    *file
	descend Descend
}

// index checks the syntax of a file's JSON, and gives a node for each top-level value in it.
// The objects that descend chooses get their members too.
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

// indexValue makes the node of the value that begins at start, and that path leads to from the root.
// Unless it is an object to descend into, its syntax is only checked, and it gets no members.
func (x indexer) indexValue(start int, path []string) (Node, error) {
	isObject := hasByteAt(x.file.data, start, '{')
	if isObject && (len(path) == 0 || x.descend(path)) {
		return x.indexObject(start, path)
	}

	end := scanValue(x.file.data, start, source.MaxDepth-len(path))
	if end == invalid {
		return Node{}, errInvalid
	}
	return Node{Value: x.file.valueBetween(start, end)}, nil
}

// indexObject makes the node of the object that begins at start, with a node for each of its members.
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

	// Keys are checked for repeats only where they are used.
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
