package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// namesOf is a finding's subject, and that subject's new name if it has one.
func (c *changes) namesOf(f *diff.Finding) []subject {
	if now, renamed := c.renamed[subjectOf(f)]; renamed {
		return []subject{subjectOf(f), now}
	}
	return []subject{subjectOf(f)}
}

func usersOf(f *diff.Finding) []subject {
	users := make([]subject, len(f.UsedBy))
	for i, user := range f.UsedBy {
		users[i].name = user
	}
	return users
}

// calling is the singular of a word that a subject's name can end in, and any part of that name.
type calling struct{ word, qualifier string }

const anyQualifier = "*"

func (c *changes) learn(s subject) {
	if provider, _, isTerraform := strings.Cut(s.name, "_"); isTerraform || s.kind == schema.KindProvider {
		c.providers[provider] = true
	}
	words := []string{s.short(), diff.Leaf(strings.Join(partsOf(s.name), "."))}
	if s.kind == schema.KindProvider {
		words = append(words, "provider")
	}
	qualifiers := lists.Union([]string{anyQualifier}, split(strings.ToLower(s.name))...)
	for _, word := range lists.Distinct(words, singular) {
		for _, qualifier := range qualifiers {
			called := calling{word, qualifier}
			c.subjects[called], c.callings[s] = append(c.subjects[called], s), append(c.callings[s], called)
		}
	}
}

// callingIn is the rarest calling that the subjects with a name all have. It is zero if the release has no such subject.
func (c *changes) callingIn(parts []string) calling {
	rarest := calling{word: singular(parts[len(parts)-1]), qualifier: anyQualifier}
	for _, part := range parts[:len(parts)-1] {
		called := calling{rarest.word, strings.ToLower(part)}
		if _, isKind := addressKinds[called.qualifier]; !isKind && len(c.subjects[called]) < len(c.subjects[rarest]) {
			rarest = called
		}
	}
	if !slices.ContainsFunc(c.subjects[rarest], func(s subject) bool { return s.isNamedBy(parts) }) {
		return calling{}
	}
	return rarest
}
