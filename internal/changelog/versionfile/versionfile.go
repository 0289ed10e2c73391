package versionfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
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

// includes reports whether a version number found in a file could be the project's own. It could if it is the previous
// release, the next one, or one that was prepared or pre-released in between (v.Interim).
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

// Set returns the text of a file such as Chart.yaml with the project's own version replaced by versions.Next, for
// preparing a release. It fails if it cannot tell which version number in the text is the project's own, and not a
// dependency's.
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

// Holds reports whether a file such as Chart.yaml has the given version everywhere that it states the project's own
// version. It checks that the file was updated for a release, and is false if those places cannot be found.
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

// findByKeys finds the project's own version under each of the keys that the config gives for a file, such as
// "image.tag". It prefers version numbers that are known to be the project's. If a key holds just one version, that is
// taken whatever its number, since a Helm chart, say, may have been numbered separately until this release.
func findByKeys(name string, keys []string, text string, versions Versions) ([]mention, error) {
	mentions, _, err := versions.mentionsWithKeys(name, text)
	if err != nil {
		return nil, err
	}

	var own []mention
	distinctKeys := lists.WithoutRepeats(keys)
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

// findByPattern finds the project's own version in the text that the group of a configured regular expression captures.
// It prefers version numbers that are known to be the project's. It accepts another number only if there is just one,
// and it is all that the group captured (fillsSpan), since the pattern then leaves no doubt.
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

// mentionsCapturedBy lists the version numbers in the text that a regular expression's first group captures. It applies
// a pattern from release.versionFiles, which must already be known to compile. In the pattern, ^ and $ match at each
// line.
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

	// The error is ignored, since a file that cannot be parsed, such as a template, can still be searched as text.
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
		// The format's usual key holds some other version, so the matches elsewhere may all belong to dependencies.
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
	dependencyKey = lazyregexp.New(`(?i)dependenc|(?:^|\.)parent\.`)
	// plainAssignment matches a line that sets a variable which is called just "version",
	// in any of the usual syntaxes: "VERSION ?=", "const Version =" or "__version__ =".
	plainAssignment = lazyregexp.New(
		`(?im)^[ \t]*(?:(?:const|var|export|arg|env)[ \t]+)?_*version_*(?:[ \t]+string)?[ \t]*[:?]?=`)
)

// mayBeDependency reports whether the only version number in a file that equals the project's (m) may really belong to
// something else, so that changing it would be unsafe. That is so if its key is a dependency's, or if the file has a
// likelier place for the project's version: image.tag when m is under redis.image.tag, or "VERSION =" when m follows
// "KUSTOMIZE_VERSION =". keys are all the file's keys, and m.key is "" in a file without keys, such as a Makefile.
func mayBeDependency(m mention, keys []string, text string) bool {
	if m.key != "" {
		isLikelier := func(key string) bool { return key != "" && strings.HasSuffix(m.key, "."+key) }
		return dependencyKey.MatchString(m.key) || slices.ContainsFunc(keys, isLikelier)
	}

	beforeOnLine := text[lineStart(text, m.start):m.start]
	return plainAssignment.MatchString(text) && !plainAssignment.MatchString(beforeOnLine)
}
