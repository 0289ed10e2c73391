package note

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// OfChange is the notes that a change's own title and message give: the title's, if its source is in use, and the breaks that they declare.
// A subject that is no Conventional Commit counts as a title only when there is a pull request.
func (r Reader) OfChange(title, body string, labels []string, isPull bool) []Note {
	if title = WithoutBackport(title); title == "" {
		return nil
	}
	n, conventional := r.Conventional(title, body)
	if instead := r.overrides(body); len(instead) > 0 && r.Uses(FromConventional) {
		if n.Kind == Breaking && conventional && !slices.ContainsFunc(instead, Note.IsBreaking) {
			return append(instead, n)
		}
		return instead
	}
	switch labelled, _ := KindOfLabels(labels); {
	case !conventional, !r.Uses(FromConventional) && n.Kind != Breaking:
		if n = Title(title, labels); !isPull || !r.Uses(FromTitle) && r.Uses(FromSubject) {
			n.Source = FromSubject
		}
	case labelled == Breaking, labelled == None && n.Kind != Breaking:
		n.Kind, n.Bump, n.Type = labelled, labelled.Bump(), ""
	}
	if n.Kind == Breaking {
		return []Note{n}
	}
	listed := r.listedBreaks(body)
	if slices.ContainsFunc(listed, func(other Note) bool { return strings.EqualFold(other.Unscoped().Text, n.Unscoped().Text) }) {
		return listed
	}
	return append(r.inUse([]Note{n}), listed...)
}

// Title makes a note of a pull request's title. Its labels or its sign tell the kind, or else its wording does.
func Title(title string, labels []string) Note {
	opening := openingOf(title)
	title = opening.ticket + opening.rest
	kind, declared := KindOfLabels(labels)
	switch {
	case opening.sign == Breaking:
		return New(Breaking, FromTitle, title)
	case declared:
		return New(kind, FromTitle, title)
	case isReleaseTitle(opening.rest):
		return New(None, FromTitle, title)
	}
	if kind = Guess(title, Guess(opening.rest, Other)); opening.sign != "" && kind != Breaking {
		return New(opening.sign, FromTitle, title)
	}
	return Guessed(kind, FromTitle, title)
}

// OfPart is the note of one commit of a pull request: that of a Conventional Commit, or the break that its subject's mark declares.
func (r Reader) OfPart(subject, body string) (Note, bool) {
	if n, ok := r.Conventional(subject, body); ok {
		return n, true
	}
	n := Title(WithoutBackport(subject), nil)
	return n, n.Kind == Breaking
}

// NeedsNoEntry reports whether a label says that a change needs no entry, or its title that it only prepares a release.
func NeedsNoEntry(title string, labels []string) bool {
	conventional, ok := Reader{}.Conventional(title, "")
	labelled, _ := KindOfLabels(labels)
	return labelled == None || ok && conventional.Kind == None && conventional.Type == "" || isReleaseTitle(openingOf(WithoutBackport(title)).rest)
}

var conventionalSubject = regexp.MustCompile(`^(\pL[\pL\d-]*)(!)?(?:\(([^()]*)\))?(!)?: +(\S.*)$`)

var conventionalTypes = map[string]Kind{
	"feat": Feature, "feature": Feature, "perf": Enhancement, "improvement": Enhancement, "enhancement": Enhancement,
	"fix": Bug, "bugfix": Bug, "bug": Bug, "hotfix": Hotfix, "security": Security, "breaking": Breaking,
	"deprecate": Deprecation, "deprecation": Deprecation, "docs": Docs, "doc": Docs, "deps": Dependency, "revert": Notice,
	"chore": None, "ci": None, "build": None, "test": None, "tests": None, "style": None, "refactor": None,
}

// WithCommitTypes is the reader with more types of Conventional Commit. Those that it does not know are of the kind Other.
func (r Reader) WithCommitTypes(types []string) Reader {
	r.Types = maps.Collect(maps.All(r.Types))
	for _, name := range types {
		if _, known := conventionalTypes[name]; !known {
			r.Types[name] = cmp.Or(r.Types[name], Other)
		}
	}
	return r
}

// Conventional reads a Conventional Commit. A prefix that is no known type, as in
// "helm_release: fix a crash", makes one only when the commit is marked as breaking.
func (r Reader) Conventional(subject, body string) (Note, bool) {
	footer, hasFooter := breakingFooter(body)
	opening := openingOf(WithoutBackport(subject))
	match := conventionalSubject.FindStringSubmatch(opening.rest)
	if match == nil {
		return New(Breaking, FromConventional, withDetail(opening.ticket+opening.rest, footer)), hasFooter
	}
	noteType, scope, description := strings.ToLower(match[1]), strings.ReplaceAll(match[3], "`", ""), match[5]
	kind, known := r.Types[noteType]
	if !known {
		kind, known = conventionalTypes[noteType]
	}
	if !known {
		description = match[1] + ": " + description
	}
	shownScope := match[3]
	switch {
	case hasFooter || match[2]+match[4] != "" || opening.sign == Breaking:
		kind = Breaking
	case !known:
		return Note{}, false
	case (kind == None || kind == Docs) && isReleaseTitle(description),
		kind == None && (scope == "release" || strings.HasPrefix(description, "release ")) && aVersion.MatchString(description):
		kind, noteType = None, ""
	case strings.HasPrefix(scope, "deps") && kind != Security && kind != Feature:
		kind, shownScope = Dependency, ""
	}
	if description = opening.ticket + description; noteType == "revert" {
		description = "Revert: " + description
	}
	if shownScope != "" {
		description = shownScope + ": " + description
	}
	n := New(kind, FromConventional, withDetail(description, footer))
	if n.Type, n.Scope = noteType, scope; noteType == "perf" && kind != Breaking {
		n.Bump = Bug.Bump()
	}
	return n, true
}

func withDetail(summary, detail string) string {
	if detail == "" {
		return summary
	}
	return summary + "\n\n" + detail
}

var (
	aVersion   = regexp.MustCompile(`(?i)\bv?\d+\.\d+(\.\d+|\.x)?(-(alpha|beta|rc|pre)[\w.]*)?\b`)
	titleWord  = regexp.MustCompile(`[\pL\d]+`)
	aboutNotes = regexp.MustCompile(`(?i)^(add|update)\w* (the |a |missing )*changelog(\.md| entry| entries| fragments?)?( for .*)?\.?$`)
	// releaseOfATag is the title of a project's release, whose tag has a prefix.
	releaseOfATag = regexp.MustCompile(`(?i)^release \S+[/_@-]v?\d+\.\d+\.\d+\S*$`)
	// A release's title has a version, one of the first words if it has any, and none but those and the second.
	releaseWords = strings.Fields("release releases releasing prepare prepares prepared preparation prep cut tag version changelog")
	fillerWords  = strings.Fields("add adds added update updates updated bump draft new next post notes entry entries md for to the of and with skip ci " +
		"pick merge back backport into main master branch label")
)

// isReleaseTitle reports whether a change only prepares a release: "Release/v1.2.0", "Bump version to 1.2.0".
func isReleaseTitle(title string) bool {
	words := titleWord.FindAllString(strings.ToLower(aVersion.ReplaceAllString(title, " ")), -1)
	isRelease := func(word string) bool { return slices.Contains(releaseWords, word) }
	isOther := func(word string) bool { return !isRelease(word) && !slices.Contains(fillerWords, word) }
	return aboutNotes.MatchString(title) || releaseOfATag.MatchString(title) ||
		aVersion.MatchString(title) && !slices.ContainsFunc(words, isOther) && (len(words) == 0 || slices.ContainsFunc(words, isRelease))
}
