package automata

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
)

// edgeOfText stands for the character before the first, and for that after the last.
const edgeOfText = -1

// progress is how far one pattern has got with a text.
type progress struct {
	// hasMatched says that a part of the text matched. Patterns are not anchored, so the rest no longer counts.
	hasMatched bool
	// waiting has the instructions at which the matches that are under way go on.
	waiting []uint32
}

// state is all that the patterns know of a text, and stands for every text of which they know the same.
type state struct {
	previous rune
	patterns []progress
	// next has the index of the state that each character of the alphabet leads to.
	next []int
}

// product is one deterministic automaton that runs several patterns side by side. Its first state is the empty text.
type product struct {
	programs []*syntax.Prog
	alphabet []rune
	states   []*state
	indexOf  map[string]int
	// steps counts the instructions that have been visited.
	steps int
}

// newProduct builds one deterministic automaton that runs several compiled regular expressions side by side, so that
// the state which a text leads to tells which of them match it. The states of shorter texts come first. If that takes
// more than maxSteps, the last states lead nowhere, and isComplete is false.
func newProduct(programs []*syntax.Prog) (p *product, isComplete bool) {
	p = &product{programs: programs, alphabet: alphabetOf(programs), indexOf: map[string]int{}}
	p.intern(&state{previous: edgeOfText, patterns: make([]progress, len(programs))})

	for i := 0; i < len(p.states); i++ {
		if p.steps > maxSteps {
			return p, false
		}
		p.addTransitions(p.states[i])
	}
	return p, true
}

// addTransitions works out which state of the automaton each character of the alphabet leads to from a state, and adds
// the states that are new. Each pattern first follows its jumps and assertions, and then reads the character.
func (p *product) addTransitions(from *state) {
	// Assertions such as \b ask only whether the character is a word character, a newline or neither: its context.
	readyIn := map[rune][]progress{}
	for _, character := range p.alphabet {
		context := contextOf(character)
		if readyIn[context] == nil {
			readyIn[context] = p.advanceAll(from, context)
		}

		to := &state{previous: context}
		for i, ready := range readyIn[context] {
			to.patterns = append(to.patterns, p.read(p.programs[i], ready, character))
		}
		from.next = append(from.next, p.intern(to))
	}
}

// advanceAll moves every pattern past the instructions that read no character, which are jumps and assertions such as $
// and \b. Those depend on next, which is the character that comes next, or edgeOfText at the end.
func (p *product) advanceAll(from *state, next rune) []progress {
	satisfied := syntax.EmptyOpContext(from.previous, next)
	advanced := make([]progress, len(p.programs))
	for i, program := range p.programs {
		advanced[i] = p.advance(program, from.patterns[i], satisfied)
	}
	return advanced
}

// advance follows one pattern's jumps and assertions, until each match that is under way needs a character.
// satisfied holds the assertions, such as $, that are true at this point of the text.
func (p *product) advance(program *syntax.Prog, from progress, satisfied syntax.EmptyOp) progress {
	if from.hasMatched {
		return from
	}

	var advanced progress
	isVisited := map[uint32]bool{}
	// A new match may start at any point of the text.
	pending := append(slices.Clone(from.waiting), uint32(program.Start))
	for len(pending) > 0 {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if isVisited[at] {
			continue
		}
		isVisited[at] = true
		p.steps++

		instruction := &program.Inst[at]
		switch instruction.Op {
		case syntax.InstMatch:
			return progress{hasMatched: true}
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, instruction.Out, instruction.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^satisfied == 0 {
				pending = append(pending, instruction.Out)
			}
		case syntax.InstFail:
		default:
			advanced.waiting = append(advanced.waiting, at)
		}
	}
	return advanced
}

// read returns how far a regular expression has got after one more character. ready has the instructions at which its
// partial matches wait for a character. Those that accept this one go on, and the others end. The result is sorted, so
// that equal states of the automaton look the same.
func (p *product) read(program *syntax.Prog, ready progress, character rune) progress {
	after := progress{hasMatched: ready.hasMatched}
	for _, at := range ready.waiting {
		if program.Inst[at].MatchRune(character) {
			after.waiting = append(after.waiting, program.Inst[at].Out)
		}
	}
	p.steps += 1 + len(ready.waiting)

	slices.Sort(after.waiting)
	after.waiting = slices.Compact(after.waiting)
	return after
}

// intern returns the index of a state of the automaton, and adds the state if no equal one is known. Two are equal if
// the same sort of character came last, and each pattern has either matched in both or waits at the same instructions.
func (p *product) intern(s *state) int {
	key := binary.AppendVarint(nil, int64(s.previous))
	for _, pattern := range s.patterns {
		count := int64(len(pattern.waiting))
		if pattern.hasMatched {
			count = -1 // This tells a pattern that has matched from one with no match under way.
		}
		key = binary.AppendVarint(key, count)
		for _, at := range pattern.waiting {
			key = binary.AppendUvarint(key, uint64(at))
		}
	}

	index, isKnown := p.indexOf[string(key)]
	if !isKnown {
		index = len(p.states)
		p.indexOf[string(key)] = index
		p.states = append(p.states, s)
	}
	return index
}

// matchSetOf returns a key that tells which of the patterns match a text that ends in a state of the automaton. It has
// a byte for each pattern, which is 1 for a match. The search keeps one example for each key.
func (p *product) matchSetOf(s *state) string {
	matchSet := make([]byte, len(p.programs))
	for i, pattern := range p.advanceAll(s, edgeOfText) {
		if pattern.hasMatched {
			matchSet[i] = 1
		}
	}
	return string(matchSet)
}
