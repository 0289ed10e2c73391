package document

import (
	"errors"
	"fmt"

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

// RootOnly is the Descend of a reader that opens what it needs by itself.
func RootOnly([]string) bool { return false }

type indexer struct {
	file    *file
	descend Descend
}

func index(f *file, descend Descend) ([]Node, error) {
	x := indexer{f, descend}
	var documents []Node
	for at := skipSpace(f.data, 0); at < len(f.data); {
		document, err := x.value(at, make([]string, 0, 8))
		if errors.Is(err, errInvalid) {
			return nil, f.syntaxError()
		} else if err != nil {
			return nil, err
		}
		documents, at = append(documents, document), skipSpace(f.data, document.end())
	}
	return documents, nil
}

var errInvalid = errors.New("invalid JSON")

func (v Value) end() int { return v.offset + len(v.Raw) }

func (x indexer) value(start int, path []string) (Node, error) {
	if holds(x.file.data, start, '{') && (len(path) == 0 || x.descend(path)) {
		return x.object(start, path)
	}
	end := scanValue(x.file.data, start, source.MaxDepth-len(path))
	if end == invalid {
		return Node{}, errInvalid
	}
	return Node{Value: x.between(start, end)}, nil
}

func (x indexer) between(start, end int) Value {
	return Value{Raw: x.file.data[start:end], file: x.file, offset: start}
}

func (x indexer) object(start int, path []string) (Node, error) {
	var members []Node
	data := x.file.data
	at := skipSpace(data, start+1)
	for more := !holds(data, at, '}'); more; {
		keyEnd := scanString(data, at)
		if keyEnd == invalid {
			return Node{}, errInvalid
		}
		unquoted, _ := jsontext.AppendUnquote(make([]byte, 0, 128), data[at:keyEnd]) // Invalid UTF-8, the only error, is replaced.
		name := string(unquoted)
		member, err := x.value(afterColon(data, keyEnd), append(path, name))
		if err != nil {
			return Node{}, err
		}
		member.Name = name
		members = append(members, member)
		at, more = afterItem(data, member.end())
	}
	if !holds(data, at, '}') {
		return Node{}, errInvalid
	}
	// Keys are checked for repeats only where they are used.
	return Node{Value: x.between(start, at+1), Members: members}, refuseRepeats(members)
}

func refuseRepeats(members []Node) error {
	seen := make(map[string]bool, len(members))
	for _, member := range members {
		if seen[member.Name] {
			return member.Errorf("the key %q appears twice", member.Name)
		}
		seen[member.Name] = true
	}
	return nil
}

var tooDeep = fmt.Sprintf("it exceeds the limit of %d levels of nesting", source.MaxDepth)

// tooDeepAt is the offset at which data nests past limit, or -1.
func tooDeepAt(data []byte, limit int) int {
	depth := 0
	for at := 0; at < len(data); at++ {
		switch data[at] {
		case '"':
			at = stringEnd(data, at)
		case '{', '[':
			if depth++; depth > limit {
				return at
			}
		case '}', ']':
			depth--
		}
	}
	return -1
}
