package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
)

// covered lists the findings that a waiver matches in any of its places, each once, by their positions.
func covered(waiver config.Waiver, cfg config.Config, findings []diff.Finding, candidates func(config.Waiver) []int) []int {
	var positions []int
	for _, place := range waiver.ForEachPlace() {
		matches := matcher(place, cfg)
		for _, i := range candidates(place) {
			if matches(&findings[i]) {
				positions = append(positions, i)
			}
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

// naming is the texts by which a waiver picks findings.
type naming struct{ subject, path, cause, file, address string }

func globsOf(w config.Waiver) naming {
	globs := naming{cmp.Or(w.Subject, "*"), "*", cmp.Or(globEscaper.Replace(w.Cause), "*"), cmp.Or(strings.TrimPrefix(w.File, "./"), "*"), cmp.Or(w.Address, "*")}
	if w.Path != nil {
		globs.path = *w.Path
	}
	return globs
}

// matcher gives the test of whether a waiver, which lists no places, covers a finding.
func matcher(w config.Waiver, cfg config.Config) func(*diff.Finding) bool {
	globs := globsOf(w)
	subject, path, inSchema := compileGlob(globs.subject), compileGlob(globs.path), compileGlob(w.Schema)
	file, address, answer := compileGlob(globs.file), compileGlob(globs.address), compileGlob(cmp.Or(w.Answer, "*"))
	isUsersPlace := func(finding *diff.Finding) bool {
		return finding.InUsersFile() && address(finding.Address) && (file(finding.File) || file(cfg.FromRoot(finding.File)))
	}
	// A waiver for a whole subject must not hide its additions from the version bump.
	coversSafe := w.Rule != "" || w.Path != nil || w.Cause != ""
	return func(finding *diff.Finding) bool {
		return (coversSafe || finding.Severity != diff.Safe) &&
			(w.Rule == "" || w.Rule == finding.Rule) &&
			(w.Cause == "" || w.Cause == finding.Cause) &&
			(len(w.Fields) == 0 || slices.Contains(w.Fields, diff.Leaf(finding.Path))) &&
			(w.SubjectKind == "" || w.SubjectKind == finding.SubjectKind) &&
			(w.Direction == "" || w.Direction == config.DirectionOf(finding)) &&
			(w.Provider == "" || w.Provider == cmp.Or(finding.ShownProvider, finding.Provider)) &&
			(!w.Uncertain || finding.Uncertain) &&
			subject(finding.Subject) && path(finding.Path) && answer(finding.Evidence.Answer) &&
			(w.File+w.Address == "" || isUsersPlace(finding)) &&
			(w.Schema == "" || inSchema(schemaOf(cfg.Schemas, finding))) &&
			(w.Project == "" || cfg.IsAboutProject(w.Project, finding.File))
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
