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

// Cursor returns a Cursor that reads this JSON value from its start.
func (v Value) Cursor() *Cursor { return &Cursor{value: v} }

// Err returns the first error in reading the JSON, such as a value of the wrong type, or one that was recorded with
// Fail.
func (c *Cursor) Err() error { return c.err }

// Place returns the position in the file at which the next JSON value begins, so that an error or a finding can later
// name its line.
func (c *Cursor) Place() *Place { return &Place{offset: c.value.offset + c.at} }

// Fail records an error at a position that Cursor.Place returned. Only the first error is kept, and after it the cursor
// reads nothing more, so a loader needs to check Err only once, at the end.
func (c *Cursor) Fail(at *Place, format string, args ...any) {
	if c.err == nil {
		c.err = c.value.file.errorAt(at.offset, fmt.Sprintf(format, args...))
	}
}

// Peek returns the first byte of the next JSON value, which shows its type: '{' for an object, 'n' for null and so on.
// It also returns 'n' for an absent value, and after any error.
func (c *Cursor) Peek() byte {
	if c.err != nil || c.at >= len(c.value.Raw) {
		return 'n'
	}
	return c.value.Raw[c.at]
}

// atNull reports whether the next value is null or absent.
func (c *Cursor) atNull() bool { return c.Peek() == 'n' }

// expect checks the type of the next JSON value, without reading it. It reports whether the value begins with one of
// firstBytes, such as "tf" for a boolean. If not, it records an error such as "required must be a list", where typeName
// is "a list". For null it returns false without an error, so that null counts as an absent value.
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

// Value returns the next JSON value without decoding it, and moves past it. At the end, or after an error, it returns
// the zero Value.
func (c *Cursor) Value() Value {
	raw, start := c.value.Raw, c.at
	if c.err != nil || start >= len(raw) {
		return Value{}
	}
	c.at = c.value.endOfPart(start)
	return Value{Raw: raw[start:c.at], file: c.value.file, offset: c.value.offset + start}
}

// enter steps into an object or a list. It is called with the cursor on the opening bracket.
func (c *Cursor) enter() {
	c.at++
	c.skipSeparators()
}

// leaveAtEnd reports whether the current JSON object or list has no more items and, if so, moves past its closing
// bracket. It is also true after an error, so that loops stop.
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

// advancePast moves to the next member or item, after one turn of a loop over Members or Items. start is where the
// current value begins. If the cursor is still there, the loop's body did not read the value, so it is skipped first.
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

// Word reads a JSON string, and returns its content as bytes. To avoid a copy, they usually share memory with the file,
// so they must not be changed. It returns nil for null, and records an error for any other type.
func (c *Cursor) Word() []byte {
	if !c.expect(`"`, "a string") {
		return nil
	}
	return c.Value().unquoted()
}

// Text reads a string.
func (c *Cursor) Text() string { return string(c.Word()) }

// Texts reads a JSON list of strings. It returns nil for null, and an empty slice for [], so that callers can tell the
// two apart.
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

// Canonical reads any JSON value, and returns it with normalised spacing, key order and numbers, so that two values can
// be compared as strings. It returns "" for null.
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

// Open splits a JSON object or list into its direct members, without decoding them. A list's items are named "0", "1"
// and so on. Any other value gives a Node with no members.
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
