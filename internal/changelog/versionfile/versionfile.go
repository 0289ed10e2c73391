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

// includes reports whether a mention is of one of the project's versions: the previous, the next or an interim one.
func (v Versions) includes(m mention) bool {
	return m.version == v.Previous || m.version == v.Next || slices.Contains(v.Interim, m.version)
}

// Edit is a version file's new text.
type Edit struct {
	Text string
	// LeftAlone lists the lines that still have the previous version,
	// where the config does not say which is the project's own.
	LeftAlone []int
}

// Set puts the next version in place of the project's own in a file's text.
// It fails if it cannot tell which version in the text is the project's own.
func Set(file config.VersionFile, text string, versions Versions) (Edit, error) {
	own, err := findOwnVersion(file, text, versions)
	if err != nil {
		return Edit{}, err
	}
	edit := Edit{Text: replaceMentions(text, own, func(int) string { return versions.Next })}

	// Where the place was only guessed, the user should check the mentions that were passed over.
	wasGuessed := len(file.Keys) == 0 && file.Pattern == ""
	if wasGuessed && edit.Text != text {
		isPrevious := func(m mention) bool { return m.version == versions.Previous }
		left := lists.Filter(versions.mentionsIn(edit.Text), isPrevious)
		edit.LeftAlone = lists.Distinct(left, func(m mention) int { return m.line })
	}
	return edit, nil
}

// Holds reports whether a file has a version in every place where it keeps the project's own.
func Holds(file config.VersionFile, text, version string) bool {
	own, err := findOwnVersion(file, text, Versions{Previous: version, Next: version})
	return err == nil && lists.All(own, func(m mention) bool { return m.version == version })
}

// findOwnVersion finds where a file mentions the project's own version, and not that of a dependency.
// It goes by the pattern or the keys that the config gives for the file, and guesses if there are none.
func findOwnVersion(file config.VersionFile, text string, versions Versions) ([]mention, error) {
	name := string(file.Path)
	switch {
	case file.Pattern != "":
		return findByPattern(name, file.Pattern, text, versions)
	case len(file.Keys) > 0:
		return findByKeys(name, file.Keys, text, versions)
	default:
		return guessOwnVersion(name, text, versions)
	}
}

// findByKeys finds the project's version under each of the configured keys, such as "image.tag". Where a key has just
// one version, it takes that whatever it is: the config says that it is the project's,
// although a chart may have had numbers of its own until this release.
func findByKeys(name string, keys []string, text string, versions Versions) ([]mention, error) {
	mentions, _, err := versions.mentionsWithKeys(name, text)
	if err != nil {
		return nil, err
	}

	var own []mention
	distinctKeys := lists.Without(keys, nil)
	for _, key := range distinctKeys {
		underKey := lists.Filter(mentions, func(m mention) bool { return m.key == key })
		known := lists.Filter(underKey, versions.includes)
		switch {
		case len(known) > 0:
			own = append(own, known...)
		case len(underKey) == 1:
			own = append(own, underKey...)
		case len(underKey) == 0:
			return nil, fmt.Errorf("%s has no version such as 1.2.3 under the key %s, which release.versionFiles names",
				name, key)
		default:
			return nil, fmt.Errorf("%s has several versions under the key %s, on %s, and none is %s",
				name, key, describeLines(underKey), versions.Previous)
		}
	}

	slices.SortFunc(own, func(a, b mention) int { return a.start - b.start })
	return own, nil
}

// findByPattern finds the project's version in what the configured pattern's group captures.
// It takes a version that is none of the project's only if the group is that one version and nothing else.
func findByPattern(name, pattern, text string, versions Versions) ([]mention, error) {
	captured := versions.mentionsCapturedBy(pattern, text)
	known := lists.Filter(captured, versions.includes)
	switch {
	case len(known) > 0:
		return known, nil
	case len(captured) == 1 && captured[0].fillsSpan:
		return captured, nil
	case len(captured) == 0:
		return nil, fmt.Errorf("%s has no version such as 1.2.3 in the group of the pattern %s", name, pattern)
	default:
		return nil, fmt.Errorf("in %s, the pattern %s finds only other versions than %s, on %s",
			name, pattern, versions.Previous, describeLines(captured))
	}
}

// mentionsCapturedBy lists the versions in what a pattern's one group captures in a text.
// The pattern has to be valid. In it, ^ and $ match at each line.
func (v Versions) mentionsCapturedBy(pattern, text string) []mention {
	var captured []span
	for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatchIndex(text, -1) {
		group := span{start: match[2], end: match[3]}
		if group.start >= 0 { // An optional group may take no part in a match.
			captured = append(captured, group)
		}
	}
	return v.mentionsWithin(text, captured)
}

// guessOwnVersion finds the project's version in a file for which the config gives only the path. It takes a file that
// is nothing but a version, or else the usual key of the file's format, or else the only mention of the project's
// version. A dependency may happen to have the same number, so in any doubt it fails, and says what to configure.
func guessOwnVersion(name, text string, versions Versions) ([]mention, error) {
	if only, ok := wholeFileVersion(text); ok {
		return []mention{only}, nil
	}

	// A file that cannot be parsed, such as a template, is still text.
	mentions, keys, _ := versions.mentionsWithKeys(name, text)
	known := lists.Filter(mentions, versions.includes)
	if len(known) == 0 {
		return nil, fmt.Errorf("%s holds neither %s nor %s; write the previous version there, "+
			"or give the file keys or a pattern in release.versionFiles", name, versions.Previous, versions.Next)
	}

	isUnderUsualKey := func(m mention) bool { return slices.Contains(usualVersionKeys, m.key) }
	if own := lists.Filter(known, isUnderUsualKey); len(own) > 0 {
		return own, nil
	}
	if slices.ContainsFunc(mentions, isUnderUsualKey) {
		// The format has a place for the version, and has another one there, so the rest may all be dependencies'.
		return nil, versions.ambiguityError(name, text, mentions, known)
	}

	if len(known) == 1 && !mayBeDependency(known[0], keys, text) {
		return known, nil
	}
	if lists.All(known, func(m mention) bool { return m.version == versions.Next }) {
		return known, nil // Whichever it is, it is up to date.
	}
	return nil, versions.ambiguityError(name, text, mentions, known)
}

// wholeFileVersion reads a file such as VERSION, which holds one version and nothing else.
func wholeFileVersion(text string) (mention, bool) {
	tag, isVersion := versioning.ParseTag(strings.TrimSpace(text))
	if !isVersion || tag.Prefix != "" || strings.Contains(tag.Name, "\n") {
		return mention{}, false
	}
	return mention{version: tag.Number(), start: strings.Index(text, tag.Number())}, true
}

var (
	// dependencyKey matches a key such as "dependencies.0.version", or the "project.parent.version" of a pom.xml.
	dependencyKey = regexp.MustCompile(`(?i)dependenc|(?:^|\.)parent\.`)
	// plainAssignment matches a line that sets a variable which is called just "version",
	// in any of the usual syntaxes: "VERSION ?=", "const Version =" or "__version__ =".
	plainAssignment = regexp.MustCompile(
		`(?im)^[ \t]*(?:(?:const|var|export|arg|env)[ \t]+)?_*version_*(?:[ \t]+string)?[ \t]*[:?]?=`)
)

// mayBeDependency reports whether a file's only mention of the project's version may be the version of something else.
// That is so if its key is a dependency's, or if the file has a likelier place for the project's version:
// image.tag beside redis.image.tag, or VERSION beside KUSTOMIZE_VERSION. keys are all of the file's.
func mayBeDependency(m mention, keys []string, text string) bool {
	if m.key != "" {
		isLikelier := func(key string) bool { return key != "" && strings.HasSuffix(m.key, "."+key) }
		return dependencyKey.MatchString(m.key) || slices.ContainsFunc(keys, isLikelier)
	}

	beforeOnLine := text[lineStart(text, m.start):m.start]
	return plainAssignment.MatchString(text) && !plainAssignment.MatchString(beforeOnLine)
}
