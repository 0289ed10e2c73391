package document

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/source"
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
	decoder *jsontext.Decoder
	file    *file
	descend Descend
}

func index(f *file, descend Descend) ([]Node, error) {
	// A bytes.Buffer is read in place. Keys are checked for repeats only where they are used.
	x := &indexer{decoder: jsontext.NewDecoder(bytes.NewBuffer(f.data), jsontext.AllowDuplicateNames(true), lenientText), file: f, descend: descend}
	var documents []Node
	for len(bytes.TrimLeft(f.data[x.decoder.InputOffset():], whitespace)) > 0 {
		document, err := x.value(make([]string, 0, 8))
		if err != nil {
			return nil, f.syntaxError(err)
		}
		documents = append(documents, document)
	}
	return documents, nil
}

func (x *indexer) value(path []string) (Node, error) {
	if x.decoder.PeekKind() == '{' && (len(path) == 0 || x.descend(path)) {
		return x.object(path)
	}
	raw, err := x.decoder.ReadValue()
	if err != nil {
		return Node{}, err
	}
	value := x.endingHere(int(x.decoder.InputOffset()) - len(raw))
	if at := tooDeepAt(value.Raw, source.MaxDepth-len(path)); at >= 0 {
		return Node{}, x.file.errorAt(value.offset+at, tooDeep)
	}
	return Node{Value: value}, nil
}

func (x *indexer) endingHere(start int) Value {
	return Value{Raw: x.file.data[start:x.decoder.InputOffset()], file: x.file, offset: start}
}

func (x *indexer) object(path []string) (Node, error) {
	if _, err := x.decoder.ReadToken(); err != nil {
		return Node{}, err
	}
	start := int(x.decoder.InputOffset()) - 1
	var members []Node
	for x.decoder.PeekKind() != '}' {
		key, err := x.decoder.ReadToken()
		if err != nil {
			return Node{}, err
		}
		name := key.String()
		member, err := x.value(append(path, name))
		if err != nil {
			return Node{}, err
		}
		member.Name = name
		members = append(members, member)
	}
	if _, err := x.decoder.ReadToken(); err != nil {
		return Node{}, err
	}
	return Node{Value: x.endingHere(start), Members: members}, refuseRepeats(members)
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
	if len(data) <= limit || bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) <= limit {
		return -1
	}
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
