package document

import (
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
	// at is the offset in value of what is to be read next.
	at int
	// key is that of the member being read. Errors name it.
	key []byte
	err error
}

// Cursor starts reading the value.
func (v Value) Cursor() *Cursor { return &Cursor{value: v} }

// Err is the first fault that the cursor met, or that Fail was told of.
func (c *Cursor) Err() error { return c.err }

// Place is where the next value begins.
func (c *Cursor) Place() *Place { return &Place{offset: c.value.offset + c.at} }

// Fail records a fault at a place that this cursor gave. Only the first fault is kept.
func (c *Cursor) Fail(at *Place, format string, args ...any) {
	if c.err == nil {
		c.err = c.value.file.errorAt(at.offset, fmt.Sprintf(format, args...))
	}
}

// Peek is the first byte of the next value, which tells its type: '{' for an object, 'n' for null and so on.
// An absent value reads as null, and so does everything after a fault.
func (c *Cursor) Peek() byte {
	if c.err != nil || c.at >= len(c.value.Raw) {
		return 'n'
	}
	return c.value.Raw[c.at]
}

// atNull reports whether the next value is null or absent.
func (c *Cursor) atNull() bool { return c.Peek() == 'n' }

// expect reports whether the next value is of the wanted type, that is, whether it begins with one of firstBytes.
// If not, it records a fault such as "required must be a list". Null is no fault, and is left unread.
func (c *Cursor) expect(firstBytes, typeName string) bool {
	next := c.Peek()
	for i := range len(firstBytes) {
		if next == firstBytes[i] {
			return true
		}
	}

	if !c.atNull() {
		c.Fail(c.Place(), "%s must be %s", cmp.Or(string(c.key), "this value"), typeName)
	}
	return false
}

// skipSeparators moves past white space and a comma or colon, to the next value or closing bracket.
func (c *Cursor) skipSeparators() {
	raw := c.value.Raw
	at := skipSpace(raw, c.at)
	if hasByteAt(raw, at, ',') || hasByteAt(raw, at, ':') {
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

// enter steps into an object or a list. It is called with the cursor on the opening bracket.
func (c *Cursor) enter() {
	c.at++
	c.skipSeparators()
}

// leaveAtEnd steps out of the current object or list if the cursor is on its closing bracket.
// It reports whether there is nothing more to read in it, which is also the case after a fault.
func (c *Cursor) leaveAtEnd() bool {
	if c.err != nil {
		return true
	}
	next := c.value.Raw[c.at]
	if next != '}' && next != ']' {
		return false
	}
	c.at++
	return true
}

// advancePast moves on to the member or item after the value that begins at start.
// The body of a loop over Members or Items may or may not have read that value.
func (c *Cursor) advancePast(start int) {
	if c.at == start {
		c.Value()
	}
	c.skipSeparators()
}

// Members yields each key of an object, with the cursor on its value. A value that the loop does not read is skipped.
// The loop must run to its end.
func (c *Cursor) Members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if !c.expect("{", "an object") {
			return
		}

		c.enter()
		for !c.leaveAtEnd() {
			c.key = c.Value().unquoted()
			c.skipSeparators()
			start := c.at
			if !yield(c.key) {
				return
			}
			c.advancePast(start)
		}
	}
}

// Items yields each position in a list, with the cursor on its value. A value that the loop does not read is skipped.
// The loop must run to its end.
func (c *Cursor) Items() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !c.expect("[", "a list") {
			return
		}

		listKey := c.key
		c.enter()
		for i := 0; !c.leaveAtEnd(); i++ {
			c.key = listKey // Reading the item before may have changed it.
			start := c.at
			if !yield(i) {
				return
			}
			c.advancePast(start)
		}
	}
}

// Word reads a string as bytes that are only to be compared, which spares a copy.
func (c *Cursor) Word() []byte {
	if !c.expect(`"`, "a string") {
		return nil
	}
	return c.Value().unquoted()
}

// Text reads a string.
func (c *Cursor) Text() string { return string(c.Word()) }

// Texts reads a list of strings. It gives nil only for null.
func (c *Cursor) Texts() []string {
	if c.atNull() {
		return nil
	}
	texts := []string{}
	for range c.Items() {
		texts = append(texts, c.Text())
	}
	return texts
}

// Bool reads true or false. Null reads as false.
func (c *Cursor) Bool() bool {
	if !c.expect("tf", "true or false") {
		return false
	}
	return c.Value().Raw[0] == 't'
}

// Count reads a whole number that is not negative. Null reads as 0.
func (c *Cursor) Count() uint64 {
	if c.atNull() {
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
	if c.atNull() {
		return ""
	}
	return Canonical(c.Value().Raw)
}

// Keep reads the value of a keyword that the loader does not know, and stores it in unknown under that keyword,
// so that a change to it can still be noticed. It makes the map if need be.
func (c *Cursor) Keep(unknown *map[string]string) {
	if *unknown == nil {
		*unknown = map[string]string{}
	}
	(*unknown)[string(c.key)] = c.Canonical()
}

// Open indexes the members of an object or the items of a list, one level deep.
func (v Value) Open() Node {
	node := Node{Value: v}
	cursor := v.Cursor()
	switch cursor.Peek() {
	case '{':
		for key := range cursor.Members() {
			node.Members = append(node.Members, Node{Name: string(key), Value: cursor.Value()})
		}
	case '[':
		for i := range cursor.Items() {
			node.Members = append(node.Members, Node{Name: strconv.Itoa(i), Value: cursor.Value()})
		}
	}
	return node
}
