package mention

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// namesOf is a finding's subject, and that subject's new name if it has one.
func (c *changes) namesOf(f *finding.Finding) []schema.Key {
	if now, renamed := c.renamed[SubjectOf(f)]; renamed {
		return []schema.Key{SubjectOf(f), now}
	}
	return []schema.Key{SubjectOf(f)}
}

func usersOf(f *finding.Finding) []schema.Key {
	users := make([]schema.Key, len(f.UsedBy))
	for i, user := range f.UsedBy {
		users[i].Name = user
	}
	return users
}

// calling is the singular of a word that a subject's name can end in, and any part of that name.
type calling struct{ word, qualifier string }

const anyQualifier = "*"

func (c *changes) learn(s schema.Key) {
	if provider, _, isTerraform := strings.Cut(s.Name, "_"); isTerraform || s.Kind == schema.KindProvider {
		c.providers[provider] = true
	}
	words := []string{s.ShortName(), finding.PathOf(partsOf(s.Name)...).Leaf()}
	if s.Kind == schema.KindProvider {
		words = append(words, "provider")
	}
	qualifiers := lists.Union([]string{anyQualifier}, split(strings.ToLower(s.Name))...)
	for _, word := range lists.Distinct(words, finding.Stem) {
		for _, qualifier := range qualifiers {
			called := calling{word, qualifier}
			c.subjects[called], c.callings[s] = append(c.subjects[called], s), append(c.callings[s], called)
		}
	}
}

// callingIn is the rarest calling that the subjects with a name all have. It is zero if the release has no such subject.
func (c *changes) callingIn(parts []string) calling {
	rarest := calling{word: finding.Stem(parts[len(parts)-1]), qualifier: anyQualifier}
	for _, part := range parts[:len(parts)-1] {
		called := calling{rarest.word, strings.ToLower(part)}
		if _, isKind := finding.KindWithPrefix(called.qualifier); !isKind && len(c.subjects[called]) < len(c.subjects[rarest]) {
			rarest = called
		}
	}
	if !slices.ContainsFunc(c.subjects[rarest], func(s schema.Key) bool { return isNamedBy(s, parts) }) {
		return calling{}
	}
	return rarest
}
