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
}

// wantedBy collects the words by which notes can name the fields and the additions of some topics.
func wantedBy(topics []Topic) wantedWords {
	wanted := wantedWords{pathParts: map[string]bool{}, additions: map[string]bool{}}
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
		}
	}
	return wanted
}

// mayBeField reports whether a name, taken as a whole, could be the path of a wanted field. One that seems to begin with
// a subject can be too, since a field may have a subject's name: policy.max_age, beside the CRD policies.acme.io.
func (w wantedWords) mayBeField(n name) bool {
	return w.pathParts[n.last()] && (!n.hasSubject() || w.pathParts[n.parts[0]])
}

// additionsIn is the set of the wanted additions that a text spells, with one word or with several in a row.
func (w wantedWords) additionsIn(text spelling) map[string]bool {
	spelt := map[string]bool{}
	for letters := range text.runs(w.longestAddition) {
		if w.additions[letters] {
			spelt[letters] = true
		}
	}
	return spelt
}
