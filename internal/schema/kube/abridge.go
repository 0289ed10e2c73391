package kube

import "bytes"

// Abridged is YAML without the blocks that hold the schemas of its CRDs, which are nearly all of it.
// What is left names the same CRDs, and cannot be decoded. It is nil if there is no such block.
func Abridged(data []byte) []byte {
	var short []byte
	// skipping is the indentation of the key whose block is being left out, or 0.
	skipping, abridged := 0, false
	for line := range bytes.Lines(data) {
		text := bytes.TrimLeft(line, " ")
		indent := len(line) - len(text)
		if skipping > 0 && (indent > skipping || continuesBlock(text, indent == skipping)) {
			continue
		}
		skipping = 0
		if key := string(bytes.TrimSpace(text)); indent > 0 && (key == "versions:" || key == "validation:") {
			skipping, abridged = indent, true
			line = append(line[:indent:indent], key+" [{}]\n"...)
		}
		short = append(short, line...)
	}
	if !abridged {
		return nil
	}
	return short
}

// continuesBlock reports whether a line that is no deeper than a key still belongs to it. A list's items may be level with their key.
func continuesBlock(text []byte, isLevel bool) bool {
	text = bytes.TrimSpace(text)
	return len(text) == 0 || text[0] == '#' || isLevel && text[0] == '-'
}
