package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
)

// naming is the texts by which a waiver picks findings.
type naming struct{ subject, path, cause, file, address string }

func globsOf(w config.Waiver) naming {
	globs := naming{cmp.Or(w.Subject, "*"), "*", cmp.Or(globEscaper.Replace(w.Cause), "*"), cmp.Or(strings.TrimPrefix(w.File, "./"), "*"), cmp.Or(w.Address, "*")}
	if w.Path != nil {
		globs.path = *w.Path
	}
	return globs
}

// matcher gives the test of whether the waiver covers a finding.
func matcher(w config.Waiver, schemas config.Schemas) func(*diff.Finding) bool {
	globs := globsOf(w)
	subject, path, file, address, inSchema := compileGlob(globs.subject), compileGlob(globs.path), compileGlob(globs.file), compileGlob(globs.address), compileGlob(w.Schema)
	// A waiver for a whole subject must not hide its additions from the version bump.
	coversSafe := w.Rule != "" || w.Path != nil || w.Cause != ""
	return func(finding *diff.Finding) bool {
		return (coversSafe || finding.Severity != diff.Safe) &&
			(w.Rule == "" || w.Rule == finding.Rule) &&
			(w.Cause == "" || w.Cause == finding.Cause) &&
			(len(w.Fields) == 0 || slices.Contains(w.Fields, diff.Leaf(finding.Path))) &&
			(w.SubjectKind == "" || w.SubjectKind == finding.SubjectKind) &&
			(w.File+w.Address == "" || finding.InUsersFile() && file(finding.File) && address(finding.Address)) &&
			subject(finding.Subject) && path(finding.Path) &&
			(w.Schema == "" || inSchema(schemaOf(schemas, finding)))
	}
}

// schemaOf is the schema of a finding. Where two files were compared, the finding's file tells it.
func schemaOf(s config.Schemas, finding *diff.Finding) string {
	for _, listed := range s {
		if finding.Schema == "" && listed.Holds(finding.File) {
			return listed.Name
		}
	}
	return finding.Schema
}

var globToken = regexp.MustCompile(`(?s)\\.|.`)

// compileGlob reads "*" as any text, "?" as one character and "\" as an escape. Unlike
// in a file glob "/" is not special, since tokens and API versions hold it.
func compileGlob(glob string) func(string) bool {
	if glob == "*" {
		return func(string) bool { return true }
	}
	if !strings.ContainsAny(glob, `*?\`) {
		return func(name string) bool { return name == glob }
	}
	pattern := globToken.ReplaceAllStringFunc(strings.ToValidUTF8(glob, "\uFFFD"), func(token string) string {
		switch token {
		case "*":
			return ".*"
		case "?":
			return "."
		case `\`:
			return `\\`
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	})
	return regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString
}
