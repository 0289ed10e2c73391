// Package mention decides whether notes tell of findings.
package mention

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Topic is what one entry tells of: a cause, or several small ones that read as one.
type Topic struct {
	Kind     note.Kind
	Findings []*finding.Finding
}

// words are the parts of the names that the topic's findings hold, in lower case.
func (t Topic) words() map[string]bool {
	var quoted []string
	for _, f := range t.Findings {
		quoted = append(quoted, f.Name(), f.Change.Replacement)
		quoted = append(quoted, f.Quoted()...)
	}

	words := map[string]bool{}
	for _, own := range namePattern.FindAllString(strings.Join(lists.Without(quoted, nil), " "), -1) {
		for _, part := range split(strings.ToLower(own)) {
			words[part] = true
		}
	}
	return words
}

// Untold is the topics, less the findings that the notes tell of.
func Untold(findings []finding.Finding, topics []Topic, notes []note.Note) []Topic {
	return newChanges(findings).untold(topics, notes)
}

// changes is what a release's findings give notes to name.
type changes struct {
	breaks   map[finding.Place]bool
	renamed  map[schema.Key]schema.Key
	subjects map[calling][]schema.Key
	callings map[schema.Key][]calling
	// fieldNames are those of the fields that changed, in lower case, and providers the words that Terraform's subjects begin with.
	fieldNames, providers map[string]bool
}

func newChanges(findings []finding.Finding) *changes {
	c := &changes{
		breaks: map[finding.Place]bool{}, renamed: Renames(findings), subjects: map[calling][]schema.Key{},
		callings: map[schema.Key][]calling{}, fieldNames: map[string]bool{}, providers: map[string]bool{},
	}
	knownUsers := map[*string]bool{}
	for i := range findings {
		f := &findings[i]
		at := PlaceOf(f)
		c.fieldNames[strings.ToLower(f.Path.Leaf())] = true
		c.breaks[at] = c.breaks[at] || f.Severity == finding.Breaking
		owners := c.namesOf(f)
		// Thousands of types may share one list of users.
		if len(f.UsedBy) > 0 && !knownUsers[&f.UsedBy[0]] {
			owners, knownUsers[&f.UsedBy[0]] = append(owners, usersOf(f)...), true
		}
		for _, s := range owners {
			if c.callings[s] == nil {
				c.learn(s)
			}
		}
	}
	return c
}
