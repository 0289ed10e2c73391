package note

import (
	"regexp"
	"strings"
)

var (
	conventionalSubject = regexp.MustCompile(`^(\pL[\pL-]*)(?:\(([^()]*)\))?(!)?: +(\S.*)$`)
	breakingFooter      = regexp.MustCompile(`^BREAKING[ -]CHANGES?:\s*(.*)$`)
	// A footer ends at the next one, at a description's next heading, or at the next commit that a squash lists.
	endsFooter = regexp.MustCompile(`^([A-Za-z][\w-]*(: | #)\S|-----|#{1,6} |\* (feat|fix|chore|docs|test|ci|build|refactor|perf|style)(\(.*\))?!?: )`)
)

var conventionalTypes = map[string]Kind{
	"feat": Feature, "feature": Feature, "perf": Enhancement, "improvement": Enhancement, "enhancement": Enhancement,
	"fix": Bug, "bugfix": Bug, "bug": Bug, "hotfix": Hotfix, "security": Security, "breaking": Breaking,
	"deprecate": Deprecation, "deprecation": Deprecation, "docs": Docs, "doc": Docs, "deps": Dependency, "revert": Notice,
	"chore": None, "ci": None, "build": None, "test": None, "tests": None, "style": None, "refactor": None,
}

// Conventional reads a Conventional Commit. A prefix that is no known type, as in
// "helm_release: fix a crash", makes one only when the commit is marked as breaking.
func (r Reader) Conventional(subject, body string) (Note, bool) {
	footer, hasFooter := breakingChange(body)
	match := conventionalSubject.FindStringSubmatch(subject)
	if match == nil {
		return New(Breaking, FromConventional, withDetail(subject, footer)), hasFooter
	}
	noteType, scope, description := strings.ToLower(match[1]), match[2], match[4]
	kind, known := r.Types[noteType]
	if !known {
		kind, known = conventionalTypes[noteType]
	}
	if !known {
		description = match[1] + ": " + description
	}
	switch {
	case hasFooter || match[3] != "":
		kind = Breaking
	case !known:
		return Note{}, false
	case releaseTitle.MatchString(description):
		kind = None
	case scope == "deps" && kind != Security && kind != Feature:
		kind, scope = Dependency, ""
	}
	if noteType == "revert" {
		description = "Revert: " + description
	}
	if scope != "" {
		description = scope + ": " + description
	}
	n := New(kind, FromConventional, withDetail(description, footer))
	if n.Type = noteType; noteType == "perf" && kind != Breaking {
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

// breakingChange is the text of a message's BREAKING CHANGE footers. Templates keep their examples in comments.
func breakingChange(body string) (detail string, found bool) {
	var kept []string
	inside, inSample := false, false
	for _, line := range splitLines(htmlComment.ReplaceAllString(body, "")) {
		if match := breakingFooter.FindStringSubmatch(line); match != nil {
			inside, found, line = true, true, match[1]
		} else if strings.HasPrefix(line, "```") {
			inSample = !inSample
		} else if !inSample && endsFooter.MatchString(line) {
			inside = false
		}
		if inside {
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n")), found
}

var releaseTitle = regexp.MustCompile(`(?i)^((prepare|prep|cut|release|changelog|update changelog|for|version)\b:? *)*v?\d+\.\d+\.\d+\S*( release)?$|` +
	`^(add|update)\w* (the |a |missing )*changelog(\.md| entry| entries| fragments?)?( for .*)?\.?$`)

// Title makes a note of a pull request's title. Its labels tell the kind, or else its wording does.
func Title(title string, labels []string) Note {
	kind, labelled := KindOfLabels(labels)
	switch {
	case labelled:
	case releaseTitle.MatchString(title):
		kind = None
	default:
		kind = Guess(title, Other)
	}
	n := New(kind, FromTitle, title)
	// A verb may pick the group, but it declares nothing.
	if !labelled && kind != Breaking {
		n.Bump = Other.Bump()
	}
	return n
}

// OfChange is the note that a change's own title gives, if the sources in use give one. A
// subject that is no Conventional Commit counts as a title only when there is a pull request.
func (r Reader) OfChange(title, body string, labels []string, isPull bool) []Note {
	n, conventional := r.Conventional(title, body)
	switch labelled, _ := KindOfLabels(labels); {
	case conventional && r.Uses(FromConventional):
		if labelled == Breaking || labelled == None && n.Kind != Breaking {
			n.Kind, n.Bump, n.Type = labelled, labelled.Bump(), ""
		}
	case title == "":
		return nil
	case isPull && r.Uses(FromTitle):
		n = Title(title, labels)
	case r.Uses(FromSubject):
		n = Title(title, labels)
		n.Source = FromSubject
	default:
		return nil
	}
	return []Note{n}
}
