package kube

import "bytes"

// Abridged returns a YAML file of CRDs with each "versions:" or "validation:" block replaced by "[{}]". Those blocks
// hold the schemas, which are nearly all of the bytes. It is for files that are the same in both releases, where only
// the CRDs' names matter: the result is quick to parse, but its CRDs cannot be decoded. It returns nil if the file has
// no such block.
func Abridged(data []byte) []byte {
	var short []byte
	foundBlock := false
	blockIndent := 0 // The indentation of the key whose block is being left out, or 0 outside such a block.

	for line := range bytes.Lines(data) {
		text := bytes.TrimLeft(line, " ")
		indent := len(line) - len(text)
		if blockIndent > 0 && belongsToBlock(text, indent, blockIndent) {
			continue
		}

		blockIndent = 0
		key := string(bytes.TrimSpace(text))
		if indent > 0 && (key == "versions:" || key == "validation:") {
			blockIndent = indent
			foundBlock = true
			line = append(line[:indent:indent], key+" [{}]\n"...) // The capped slice keeps append from overwriting data.
		}
		short = append(short, line...)
	}

	if !foundBlock {
		return nil
	}
	return short
}

// belongsToBlock reports whether a line of YAML is still part of the value of a key that is indented by keyIndent.
// Deeper lines are, and so are blank lines, comments, and list items that are level with the key.
func belongsToBlock(text []byte, indent, keyIndent int) bool {
	if indent > keyIndent {
		return true
	}
	text = bytes.TrimSpace(text)
	if len(text) == 0 || text[0] == '#' {
		return true
	}
	return indent == keyIndent && text[0] == '-'
}
