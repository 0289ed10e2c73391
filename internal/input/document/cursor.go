package document

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"strconv"
)

// Cursor reads a value from start to end, for the loaders that have the most to decode. Parse has
// checked the syntax, so it only finds where things end, and passes over descriptions at the speed
// of a byte search. After the first fault it reads nothing more, and Err gives that fault.
type Cursor struct {
	value Value
	at    int
	// key is that of the member being read.
	key []byte
	err error
}

// Cursor starts reading the value.
func (v Value) Cursor() *Cursor { return &Cursor{value: v} }

// Err is the first fault.
func (c *Cursor) Err() error { return c.err }

// Place is where the next value begins.
func (c *Cursor) Place() *Place { return &Place{offset: c.value.offset + c.at} }

// Fail records a fault at a place that this cursor gave.
func (c *Cursor) Fail(at *Place, format string, args ...any) {
	if c.err == nil {
		c.err = c.value.file.errorAt(at.offset, fmt.Sprintf(format, args...))
	}
}

// Peek is the first byte of the next value. An absent value reads as null.
func (c *Cursor) Peek() byte {
	if c.err != nil || c.at >= len(c.value.Raw) {
		return 'n'
	}
	return c.value.Raw[c.at]
}

// expect reports whether the next value begins with one of starts. Null is no fault, and is left unread.
func (c *Cursor) expect(starts, description string) bool {
	next := c.Peek()
	for i := range len(starts) {
		if next == starts[i] {
			return true
		}
	}
	if next != 'n' {
		c.Fail(c.Place(), "%s must be %s", cmp.Or(string(c.key), "this value"), description)
	}
	return false
}

// skipSeparators moves to the next value or closing bracket.
func (c *Cursor) skipSeparators() {
	raw, at := c.value.Raw, c.at
	if at = skipSpace(raw, at); holds(raw, at, ',') || holds(raw, at, ':') {
		at = skipSpace(raw, at+1)
	}
	c.at = at
}

// Value reads the next value without decoding it.
func (c *Cursor) Value() Value {
	raw, start := c.value.Raw, c.at
	if c.err != nil || start >= len(raw) {
		return Value{}
	}
	c.at = valueEnd(raw, start)
	return Value{Raw: raw[start:c.at], file: c.value.file, offset: c.value.offset + start}
}

func valueEnd(raw []byte, start int) int {
	switch raw[start] {
	case '"':
		return stringEnd(raw, start) + 1
	case '{', '[':
		for at, depth := start, 0; ; at++ {
			switch raw[at] {
			case '"':
				at = stringEnd(raw, at)
			case '\n':
				at = skipSpace(raw, at) - 1
			case '{', '[':
				depth++
			case '}', ']':
				if depth--; depth == 0 {
					return at + 1
				}
			}
		}
	}
	return wordEnd(raw, start)
}

// enter steps into an object or a list. It is called with the cursor on the opening bracket.
func (c *Cursor) enter() {
	c.at++
	c.skipSeparators()
}

// more reports whether the container goes on, and steps out of it if not.
func (c *Cursor) more() bool {
	if c.err != nil {
		return false
	}
	if next := c.value.Raw[c.at]; next == '}' || next == ']' {
		c.at++
		return false
	}
	return true
}

// finish passes over the value that began at start, unless the caller has read it.
func (c *Cursor) finish(start int) {
	if c.at == start {
		c.Value()
	}
	c.skipSeparators()
}

// Members yields each key of an object, with the cursor on its value. The loop must run to its end.
func (c *Cursor) Members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if !c.expect("{", "an object") {
			return
		}
		for c.enter(); c.more(); {
			c.key = unquoted(c.Value())
			c.skipSeparators()
			start := c.at
			if !yield(c.key) {
				return
			}
			c.finish(start)
		}
	}
}

// Items yields each position in a list, with the cursor on its value. The loop must run to its end.
func (c *Cursor) Items() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !c.expect("[", "a list") {
			return
		}
		key := c.key
		c.enter()
		for i := 0; c.more(); i++ {
			start := c.at
			if c.key = key; !yield(i) {
				return
			}
			c.finish(start)
		}
	}
}

func unquoted(text Value) []byte {
	if bytes.IndexByte(text.Raw, '\\') >= 0 {
		return []byte(text.Text())
	}
	return text.Raw[1 : len(text.Raw)-1]
}

// Word reads a string as bytes that are only to be compared, which spares a copy.
func (c *Cursor) Word() []byte {
	if !c.expect(`"`, "a string") {
		return nil
	}
	return unquoted(c.Value())
}

// Text reads a string.
func (c *Cursor) Text() string { return string(c.Word()) }

// Texts reads a list of strings. It gives nil only for null.
func (c *Cursor) Texts() []string {
	if c.Peek() == 'n' {
		return nil
	}
	texts := []string{}
	for range c.Items() {
		texts = append(texts, c.Text())
	}
	return texts
}

// Bool reads true or false.
func (c *Cursor) Bool() bool { return c.expect("tf", "true or false") && c.Value().Raw[0] == 't' }

// Count reads a whole number that is not negative.
func (c *Cursor) Count() uint64 {
	if c.Peek() == 'n' {
		return 0
	}
	at := c.Place()
	count, err := strconv.ParseUint(string(c.Value().Raw), 10, 64)
	if err != nil {
		c.Fail(at, "%s must be a whole number", c.key)
	}
	return count
}

// Canonical reads any value as canonical JSON, and null as "".
func (c *Cursor) Canonical() string {
	if c.Peek() == 'n' {
		return ""
	}
	return Canonical(c.Value().Raw)
}

// Keep files the next value under its key in a map of unknown keywords, which it makes if need be.
func (c *Cursor) Keep(unknown *map[string]string) {
	if *unknown == nil {
		*unknown = map[string]string{}
	}
	(*unknown)[string(c.key)] = c.Canonical()
}

// Open indexes the members of an object or the items of a list, one level deep.
func (v Value) Open() Node {
	node, c := Node{Value: v}, v.Cursor()
	switch c.Peek() {
	case '{':
		for key := range c.Members() {
			node.Members = append(node.Members, Node{Name: string(key), Value: c.Value()})
		}
	case '[':
		for i := range c.Items() {
			node.Members = append(node.Members, Node{Name: strconv.Itoa(i), Value: c.Value()})
		}
	}
	return node
}
