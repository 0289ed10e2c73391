package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// covered lists the findings that a waiver matches in any of its places, each once, by their positions.
func covered(waiver config.Waiver, cfg config.Config, findings []finding.Finding, candidates func(config.Waiver) []int) []int {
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
func matcher(w config.Waiver, cfg config.Config) func(*finding.Finding) bool {
	globs := globsOf(w)
	subject, path, inSchema := compileGlob(globs.subject), compileGlob(globs.path), compileGlob(w.Schema)
	file, address, answer := compileGlob(globs.file), compileGlob(globs.address), compileGlob(cmp.Or(w.Answer, "*"))
	isUsersPlace := func(f *finding.Finding) bool {
		return f.InUsersFile() && address(f.Hit.Address) && (file(f.File) || file(cfg.FromRoot(f.File)))
	}
	// A waiver for a whole subject must not hide its additions from the version bump.
	coversSafe := w.Rule != "" || w.Path != nil || w.Cause != ""
	return func(f *finding.Finding) bool {
		return (coversSafe || f.Severity != finding.Safe) &&
			(w.Rule == "" || w.Rule == f.Rule) &&
			(w.Cause == "" || w.Cause == f.Cause) &&
			(len(w.Fields) == 0 || endsInOneOf(f.Path, w.Fields)) &&
			(w.SubjectKind == "" || w.SubjectKind == f.Subject.Kind) &&
			(w.Direction == "" || w.Direction == config.DirectionOf(f)) &&
			(w.Provider == "" || w.Provider == f.Subject.Provider) &&
			(!w.Uncertain || f.Hit.IsUncertain()) &&
			subject(f.Subject.Name) && path(f.Path.String()) && answer(f.Evidence.Answer) &&
			(w.File+w.Address == "" || isUsersPlace(f)) &&
			(w.Schema == "" || inSchema(schemaOf(cfg.Schemas, f))) &&
			(w.Project == "" || cfg.IsAboutProject(w.Project, f.File))
	}
}

// endsInOneOf reports whether a path's last name is among a waiver's fields. Of a name
// with dots in it, such as app.kubernetes.io/name, the part after the last dot will do too.
func endsInOneOf(path finding.Path, fields []string) bool {
	afterLastDot := finding.ParsePath(path.String()).Leaf()
	return slices.Contains(fields, path.Leaf()) || slices.Contains(fields, afterLastDot)
}

// schemaOf is the schema of a finding. Where two files were compared, the finding's file tells it.
func schemaOf(s config.Schemas, f *finding.Finding) string {
	for _, listed := range s {
		if f.Schema == "" && listed.Holds(f.File) {
			return listed.Name
		}
	}
	return f.Schema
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
