package note

import (
	"maps"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// conventionalTypes gives the kind of each type of Conventional Commit that needs no configuration.
var conventionalTypes = map[string]Kind{
	"breaking": Breaking,
	"security": Security,
	"revert":   Notice,

	"feat":    Feature,
	"feature": Feature,

	"perf":        Enhancement,
	"improvement": Enhancement,
	"enhancement": Enhancement,

	"deprecate":   Deprecation,
	"deprecation": Deprecation,

	"fix":    Bug,
	"bugfix": Bug,
	"bug":    Bug,
	"hotfix": Hotfix,

	"docs": Docs,
	"doc":  Docs,
	"deps": Dependency,

	"chore":    None,
	"ci":       None,
	"build":    None,
	"test":     None,
	"tests":    None,
	"style":    None,
	"refactor": None,
}

// WithCommitTypes returns a copy of the reader that also recognises the given Conventional Commit types, such as those
// that a repository has configured for the tool release-please. Types that the reader already knows keep their kind, and
// the new ones get the kind Other.
func (r Reader) WithCommitTypes(types []string) Reader {
	kinds := map[string]Kind{}
	maps.Copy(kinds, r.Types)
	for _, name := range types {
		_, isBuiltIn := conventionalTypes[name]
		if !isBuiltIn && kinds[name] == "" {
			kinds[name] = Other
		}
	}
	r.Types = kinds
	return r
}

// kindOfCommitType returns the note kind for a Conventional Commit type, such as Bug for "fix". Types from the
// repository's config override the built-in ones.
func (r Reader) kindOfCommitType(commitType string) (kind Kind, known bool) {
	if kind, ok := r.Types[commitType]; ok {
		return kind, true
	}
	kind, known = conventionalTypes[commitType]
	return kind, known
}

// conventionalSubject is the subject of a Conventional Commit, such as "feat(api)!: drop x", taken apart.
type conventionalSubject struct {
	// commitType and scope are as they were written, in any case and with any backticks.
	commitType, scope string
	description       string
	// isBreaking says that it has the "!".
	isBreaking bool
}

// conventionalForm matches "type(scope)!: description". The scope is optional, and the "!" may also precede it.
var conventionalForm = lazyregexp.New(`^(\pL[\pL\d-]*)(!)?(?:\(([^()]*)\))?(!)?: +(\S.*)$`)

// parseConventionalSubject takes apart a subject such as "feat(api)!: drop x". Any word will do for its type.
func parseConventionalSubject(subject string) (conventionalSubject, bool) {
	match := conventionalForm.FindStringSubmatch(subject)
	if match == nil {
		return conventionalSubject{}, false
	}
	return conventionalSubject{
		commitType:  match[1],
		scope:       match[3],
		description: match[5],
		isBreaking:  match[2] != "" || match[4] != "",
	}, true
}

// bareScope returns the scope of a Conventional Commit without backticks, for comparing and grouping: "api" for
// "feat(`api`): add x".
func (s conventionalSubject) bareScope() string { return strings.ReplaceAll(s.scope, "`", "") }

// onlyPreparesRelease reports whether a Conventional Commit is only release bookkeeping, which needs no changelog entry:
// "chore(release): 1.2.0" or "docs: update the changelog", say. kind is the note kind of the commit's type, and None for
// a chore. A fix or a feature never counts.
func (s conventionalSubject) onlyPreparesRelease(kind Kind) bool {
	if (kind == None || kind == Docs) && isReleaseTitle(s.description) {
		return true
	}
	saysRelease := s.bareScope() == "release" || strings.HasPrefix(s.description, "release ")
	return kind == None && saysRelease && versionInTitle.MatchString(s.description)
}

// Conventional parses a commit message or a pull request as a Conventional Commit, such as "fix(api): a crash", and
// returns its note. It reports false, and the note is to be ignored, if the message is not one.
//
// So that no declared break is lost, two more forms are accepted as breaking notes: any subject with a BREAKING CHANGE
// footer in the body, and a subject with an unknown type that is marked as breaking, such as "helm_release!: drop x".
func (r Reader) Conventional(subject, body string) (Note, bool) {
	breakDetail, hasFooter := declaredBreak(body)
	title := splitTitle(WithoutBackport(subject))
	parsed, hasForm := parseConventionalSubject(title.words)
	if !hasForm {
		return New(Breaking, FromConventional, withDetail(title.tags+title.words, breakDetail)), hasFooter
	}

	commitType := strings.ToLower(parsed.commitType)
	kind, isKnownType := r.kindOfCommitType(commitType)
	shownScope := parsed.scope
	switch {
	case hasFooter || parsed.isBreaking || title.declared == Breaking:
		kind = Breaking
	case !isKnownType:
		return Note{}, false
	case parsed.onlyPreparesRelease(kind):
		// Some styles list chores by their type. Clearing the type keeps this commit out of those too.
		kind = None
		commitType = ""
	case strings.HasPrefix(parsed.bareScope(), "deps") && kind != Security && kind != Feature:
		kind = Dependency
		shownScope = ""
	}

	summary := parsed.description
	if !isKnownType {
		summary = parsed.commitType + ": " + summary
	}
	summary = title.tags + summary
	if commitType == revertType {
		summary = "Revert: " + summary
	}
	if shownScope != "" {
		summary = shownScope + ": " + summary
	}

	n := New(kind, FromConventional, withDetail(summary, breakDetail))
	n.Type = commitType
	n.Scope = parsed.bareScope()
	if commitType == "perf" && kind != Breaking {
		// A speed-up is listed as an enhancement, but adds no feature, so it needs only a patch version.
		n.Bump = Bug.Bump()
	}
	return n, true
}

// withDetail puts a detail, if there is any, below a summary as a paragraph of its own.
func withDetail(summary, detail string) string {
	if detail == "" {
		return summary
	}
	return summary + "\n\n" + detail
}
