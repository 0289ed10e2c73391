package mention

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// wantedWords is the words of a note that can matter to some topics. The index leaves out all others, which are most.
type wantedWords struct {
	// pathParts is the set of the parts of the findings' paths.
	pathParts map[string]bool
	// additions is the set of what lettersOfAddition gives for the findings, and longestAddition the length of the longest.
	additions       map[string]bool
	longestAddition int
	// messageWords is the set of the key words in the messages of the findings' CEL rules.
	messageWords map[string]bool
}

// wantedBy collects the words worth searching notes for: the parts of the changed fields' paths, and the normalised
// names of new inputs and subjects. Only these words are indexed, which keeps the index of notes small.
func wantedBy(topics []Topic) wantedWords {
	wanted := wantedWords{pathParts: map[string]bool{}, additions: map[string]bool{}, messageWords: map[string]bool{}}
	for _, topic := range topics {
		for _, path := range lists.Distinct(topic.Findings, func(f *finding.Finding) finding.Path { return f.Path }) {
			for _, part := range partsOf(path.String()) {
				wanted.pathParts[part] = true
			}
		}

		for _, f := range topic.Findings {
			if letters := lettersOfAddition(f, topic.Kind); letters != "" {
				wanted.additions[letters] = true
				wanted.longestAddition = max(wanted.longestAddition, len(letters))
			}
			for _, word := range keyWordsOfMessage(f) {
				wanted.messageWords[word] = true
			}
		}
	}
	return wanted
}

// mayBeField reports whether a whole name in a note could be the path of a changed field, and so is worth indexing. Its
// last part must occur in a changed path. If it seems to start with a subject, its first part must too, since a field
// may share a subject's name: policy.max_age may be a path although there is a CRD policies.acme.io.
func (w wantedWords) mayBeField(n name) bool {
	return w.pathParts[n.last()] && (!n.hasSubject() || w.pathParts[n.parts[0]])
}

// additionsIn returns the set of the release's new inputs and subjects whose names occur in a note's text, in any
// spelling. "Set the keep days" gives "keepdays" if keep_days is new.
func (w wantedWords) additionsIn(text spelling) map[string]bool {
	spelt := map[string]bool{}
	for letters := range text.runs(w.longestAddition) {
		if w.additions[letters] {
			spelt[letters] = true
		}
	}
	return spelt
}

// messageWordsIn returns the key words, as stems, that a note shares with the error message of some changed CEL rule.
// text is the note, split into words. The caller keeps the result, to tell later whether the note restates such a
// message, and so announces the rule.
func (w wantedWords) messageWordsIn(text spelling) map[string]bool {
	if len(w.messageWords) == 0 {
		return nil
	}
	found := map[string]bool{}
	for _, word := range keyWordsOf(text) {
		if w.messageWords[word] {
			found[word] = true
		}
	}
	return found
}
