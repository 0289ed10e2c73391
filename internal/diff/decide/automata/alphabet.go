package automata

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// readable lists the characters that examples are best made of, the best first.
const readable = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:" +
	"!#$%&()*+,;<=>?@[]^{|}~ '\"`\\"

// alphabetOf returns one character for each set of characters that some compiled regular expressions cannot tell apart,
// the most readable first. Trying those few is then the same as trying all of Unicode. For [0-9], "1" stands for every
// digit, and "a" for every letter.
func alphabetOf(programs []*syntax.Prog) []rune {
	var matchers []*syntax.Inst
	for _, program := range programs {
		for i := range program.Inst {
			if takesCharacter(&program.Inst[i]) {
				matchers = append(matchers, &program.Inst[i])
			}
		}
	}

	// A repetition such as {1,63} compiles to many copies of one instruction, of which one is enough.
	compareMatchers := func(a, b *syntax.Inst) int {
		byFlags := cmp.Compare(a.Arg, b.Arg) // Arg has flags, such as whether to ignore case.
		byCharacters := slices.Compare(a.Rune, b.Rune)
		return cmp.Or(byFlags, byCharacters)
	}
	slices.SortFunc(matchers, compareMatchers)
	matchers = slices.CompactFunc(matchers, func(a, b *syntax.Inst) bool { return compareMatchers(a, b) == 0 })

	var alphabet []rune
	seen := map[string]bool{}
	for _, character := range slices.Concat([]rune(readable), boundariesOf(matchers)) {
		behaviour := behaviourOf(character, matchers)
		if utf8.ValidRune(character) && !seen[behaviour] {
			seen[behaviour] = true
			alphabet = append(alphabet, character)
		}
	}
	return alphabet
}

// takesCharacter reports whether an instruction matches one character of the text.
func takesCharacter(instruction *syntax.Inst) bool {
	switch instruction.Op {
	case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
		return true
	}
	return false
}

// boundariesOf lists the characters at which some instruction of a regular expression may start or stop to match, such
// as "a" and the one after "z" for [a-z]. Every stretch of characters that behave alike then has its first member in
// the list.
func boundariesOf(matchers []*syntax.Inst) []rune {
	// The first listed member of a stretch goes into examples, so é, the tab and DEL come early: a reader can make more
	// of them than of most other unusual characters. A newline is a stretch of its own, since ^ and $ can tell it from
	// the rest with no instruction for it. Stretches also start at 0, and after the surrogates, which no text can hold.
	const del, afterSurrogates = 0x7F, 0xE000
	boundaries := []rune{'é', '\n', '\t', 0, '\n' + 1, del, afterSurrogates}

	for _, matcher := range matchers {
		for _, edge := range matcher.Rune {
			boundaries = append(boundaries, edge, edge+1)
		}
		// An instruction with one character may match its other cases too.
		if len(matcher.Rune) == 1 {
			for other := unicode.SimpleFold(matcher.Rune[0]); other != matcher.Rune[0]; other = unicode.SimpleFold(other) {
				boundaries = append(boundaries, other, other+1)
			}
		}
	}
	return boundaries
}

// behaviourOf returns a key that is equal for two characters if the regular expressions cannot tell them apart, so that
// the alphabet needs only one of them. It has how \b, ^ and $ treat the character, and whether each instruction matches
// it.
func behaviourOf(character rune, matchers []*syntax.Inst) string {
	behaviour := []byte{byte(contextOf(character))}
	for _, matcher := range matchers {
		if matcher.MatchRune(character) {
			behaviour = append(behaviour, 1)
		} else {
			behaviour = append(behaviour, 0)
		}
	}
	return string(behaviour)
}

// contextOf returns a character that \b, ^ and $ treat in the same way as the given one.
func contextOf(character rune) rune {
	switch {
	case character == '\n':
		return '\n'
	case syntax.IsWordChar(character):
		return 'a'
	}
	return ' '
}
