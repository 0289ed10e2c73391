package versionfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Versions are those that a project's files may have as their own. None has a "v" in front.
type Versions struct {
	Previous, Next string
	// Interim lists what was prepared since the previous release, or tagged as a pre-release.
	Interim []string
}

func (v Versions) has(m mention) bool {
	return m.version == v.Previous || m.version == v.Next || slices.Contains(v.Interim, m.version)
}

// Edit is a version file's new text.
type Edit struct {
	Text string
	// LeftAlone lists the lines that still have the previous version, where the config does not say which is the project's own.
	LeftAlone []int
}

// Set gives a file's text the next version. It fails if it cannot tell which version in the text is the project's own.
func Set(file config.VersionFile, text string, versions Versions) (Edit, error) {
	own, err := locate(file, text, versions)
	if err != nil {
		return Edit{}, err
	}

	edit := Edit{Text: replaced(text, own, func(int) string { return versions.Next })}
	if len(file.Keys) == 0 && file.Pattern == "" && edit.Text != text {
		left := filter(versions.mentionsIn(edit.Text), func(m mention) bool { return m.version == versions.Previous })
		edit.LeftAlone = lists.Distinct(left, func(m mention) int { return m.line })
	}
	return edit, nil
}

// Holds reports whether a file has a version as its own.
func Holds(file config.VersionFile, text, version string) bool {
	own, err := locate(file, text, Versions{Previous: version, Next: version})
	return err == nil && !slices.ContainsFunc(own, func(m mention) bool { return m.version != version })
}

// locate finds the mentions of the project's own version.
func locate(file config.VersionFile, text string, versions Versions) ([]mention, error) {
	switch name := string(file.Path); {
	case file.Pattern != "":
		return byPattern(name, file.Pattern, text, versions)
	case len(file.Keys) > 0:
		return byKeys(name, file.Keys, text, versions)
	default:
		return unaided(name, text, versions)
	}
}

// byKeys takes the project's version under each key or, where a key has just one version, whichever that is:
// the config says that it is the project's, although a chart may have been numbered apart until now.
func byKeys(name string, keys []string, text string, versions Versions) ([]mention, error) {
	mentions, _, err := versions.withKeys(name, text)
	if err != nil {
		return nil, err
	}

	var own []mention
	for _, key := range lists.Without(keys, nil) {
		under := filter(mentions, func(m mention) bool { return m.key == key })
		known := filter(under, versions.has)
		switch {
		case len(known) > 0:
			own = append(own, known...)
		case len(under) == 1:
			own = append(own, under...)
		case len(under) == 0:
			return nil, fmt.Errorf("%s has no version such as 1.2.3 under the key %s, which release.versionFiles names", name, key)
		default:
			return nil, fmt.Errorf("%s has several versions under the key %s, on %s, and none is %s", name, key, linesOf(under), versions.Previous)
		}
	}
	slices.SortFunc(own, func(a, b mention) int { return a.start - b.start })
	return own, nil
}

// byPattern takes the project's version in the pattern's group. It takes another only if the group is that one version and nothing else.
func byPattern(name, pattern, text string, versions Versions) ([]mention, error) {
	matched := versions.matchedBy(pattern, text)
	known := filter(matched, versions.has)
	switch {
	case len(known) > 0:
		return known, nil
	case len(matched) == 1 && matched[0].isAlone:
		return matched, nil
	case len(matched) == 0:
		return nil, fmt.Errorf("%s has no version such as 1.2.3 in the group of the pattern %s", name, pattern)
	}
	return nil, fmt.Errorf("in %s, the pattern %s finds only other versions than %s, on %s", name, pattern, versions.Previous, linesOf(matched))
}

// matchedBy lists the versions in the one group of a valid pattern, in which ^ and $ match at each line.
func (v Versions) matchedBy(pattern, text string) []mention {
	var groups [][2]int
	for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatchIndex(text, -1) {
		if match[2] >= 0 {
			groups = append(groups, [2]int{match[2], match[3]})
		}
	}
	return v.mentionsWithin(text, groups)
}

// unaided finds the version in a file for which the config gives only the path.
func unaided(name, text string, versions Versions) ([]mention, error) {
	if alone, isVersion := versioning.ParseTag(strings.TrimSpace(text)); isVersion && alone.Prefix == "" && !strings.Contains(alone.Name, "\n") {
		return []mention{{version: alone.Number(), start: strings.Index(text, alone.Number())}}, nil
	}

	// A file that cannot be parsed, such as a template, is still text.
	mentions, keys, _ := versions.withKeys(name, text)
	known := filter(mentions, versions.has)
	if len(known) == 0 {
		return nil, fmt.Errorf("%s holds neither %s nor %s; write the previous version there, or give the file keys or a pattern in release.versionFiles", name, versions.Previous, versions.Next)
	}

	isUnderOwnKey := func(m mention) bool { return slices.Contains(ownKeys, m.key) }
	own := filter(known, isUnderOwnKey)
	switch {
	case len(own) > 0:
		return own, nil
	case slices.ContainsFunc(mentions, isUnderOwnKey):
		// The format has a place for the version, and has another one there, so these may all be other things'.
	case len(known) == 1 && !mayBeAnothers(known[0], keys, text):
		return known, nil
	case !slices.ContainsFunc(known, func(m mention) bool { return m.version != versions.Next }):
		return known, nil // Whichever it is, it is up to date.
	}
	return nil, versions.ambiguity(name, text, mentions, known)
}

var (
	keyOfAnother = regexp.MustCompile(`(?i)dependenc|(?:^|\.)parent\.`)
	// plainAssignment matches a line that sets a variable which is called just "version", in any of the usual syntaxes.
	plainAssignment = regexp.MustCompile(`(?im)^[ \t]*(?:(?:const|var|export|arg|env)[ \t]+)?_*version_*(?:[ \t]+string)?[ \t]*[:?]?=`)
)

// mayBeAnothers reports whether a file shows that its only mention of the project's version may be something else's.
// That is so if it has a likelier place: image.tag beside redis.image.tag, or VERSION beside KUSTOMIZE_VERSION.
func mayBeAnothers(m mention, keys []string, text string) bool {
	if m.key != "" {
		isLikelier := func(key string) bool { return key != "" && strings.HasSuffix(m.key, "."+key) }
		return keyOfAnother.MatchString(m.key) || slices.ContainsFunc(keys, isLikelier)
	}
	lineStart := strings.LastIndexByte(text[:m.start], '\n') + 1
	return plainAssignment.MatchString(text) && !plainAssignment.MatchString(text[lineStart:m.start])
}
