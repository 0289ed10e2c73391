package releaseplease

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// The beginnings of the comments that mark one line, open a block of lines and close it. A scope follows the first two.
const (
	lineMarker  = "x-release-please-"
	blockMarker = "x-release-please-start-"
	endMarker   = "x-release-please-end"
)

// scope says what an annotation asks to have replaced.
type scope string

const (
	noScope             scope = ""
	scopeVersionAndDate scope = "version-date"
	scopeVersion        scope = "version"
	scopeDate           scope = "date"
	scopeMajor          scope = "major"
	scopeMinor          scope = "minor"
	scopePatch          scope = "patch"
)

// scopeAfter returns which part of a release an annotation on a line asks for (its scope), or noScope if the line has
// none. With the marker "x-release-please-", the line "tag: 1 # x-release-please-major" gives scopeMajor.
func scopeAfter(marker, line string) scope {
	// "version-date" is tried before "version", with which it begins.
	for _, s := range []scope{scopeVersionAndDate, scopeVersion, scopeDate, scopeMajor, scopeMinor, scopePatch} {
		if strings.Contains(line, marker+string(s)) {
			return s
		}
	}
	return noScope
}

const defaultDateFormat = "%Y-%m-%d"

// wholeNumber matches a number that is no part of a word, unless it follows a "v". It captures the digits.
var wholeNumber = lazyregexp.New(`\bv?(\d+)\b`)

// annotator puts a release into the annotated lines of a text.
type annotator struct {
	versions versionfile.Versions
	// anyDate matches and captures a date in the configured format. It is nil if dates are to be left alone.
	anyDate *lazyregexp.Regexp
	date    string
}

// newAnnotator returns what writes versions.Next and date into the lines that comments such as
// "x-release-please-version" mark. It leaves dates alone if date is the zero time. In dateFormat, %Y, %m and %d stand
// for the year, the month and the day. The format serves both to find the old date and to write the new one.
func newAnnotator(versions versionfile.Versions, date time.Time, dateFormat string) annotator {
	if date.IsZero() {
		return annotator{versions: versions}
	}
	toDigits := strings.NewReplacer("%Y", `\d{4}`, "%m", `\d{2}`, "%d", `\d{2}`)
	toDate := strings.NewReplacer("%Y", date.Format("2006"), "%m", date.Format("01"), "%d", date.Format("02"))
	return annotator{
		versions: versions,
		anyDate:  lazyregexp.New("(" + toDigits.Replace(regexp.QuoteMeta(dateFormat)) + ")"),
		date:     toDate.Replace(dateFormat),
	}
}

// rewrite puts the new version or date into the lines of a text that release-please's annotations mark, and reports
// whether there is any annotation. A comment such as "x-release-please-version" marks its own line. One such as
// "x-release-please-start-version" marks the lines below it, down to "x-release-please-end".
func (a annotator) rewrite(text string) (rewritten string, isAnnotated bool) {
	var out strings.Builder
	block := noScope // This is what the open block asks to have replaced, if one is open.
	for line := range strings.Lines(text) {
		own := scopeAfter(lineMarker, line)
		switch {
		case own != noScope:
			out.WriteString(a.rewriteLine(line, own))
		case block != noScope:
			out.WriteString(a.rewriteLine(line, block))
			if strings.Contains(line, endMarker) {
				block = noScope
			}
		default:
			out.WriteString(line)
			block = scopeAfter(blockMarker, line)
		}
		isAnnotated = isAnnotated || own != noScope || block != noScope
	}
	return out.String(), isAnnotated
}

// rewriteLine updates one line that a release-please annotation marks. The scope s says what to replace: the first
// version, the first date, both, or the first whole number, which becomes the new major, minor or patch number.
func (a annotator) rewriteLine(line string, s scope) string {
	if a.anyDate != nil && (s == scopeDate || s == scopeVersionAndDate) {
		line = replaceFirstCapture(line, a.anyDate, a.date)
	}

	next, _ := versioning.ParseTag(a.versions.Next) // It is the number of a release's tag.
	switch s {
	case scopeVersion, scopeVersionAndDate:
		return versionfile.SetFirst(line, a.versions)
	case scopeMajor:
		return replaceFirstCapture(line, wholeNumber, strconv.FormatUint(next.Version.Major(), 10))
	case scopeMinor:
		return replaceFirstCapture(line, wholeNumber, strconv.FormatUint(next.Version.Minor(), 10))
	case scopePatch:
		return replaceFirstCapture(line, wholeNumber, strconv.FormatUint(next.Version.Patch(), 10))
	default:
		return line
	}
}

// replaceFirstCapture replaces what the group of a pattern captures in its first match, if there is one.
func replaceFirstCapture(line string, pattern *lazyregexp.Regexp, replacement string) string {
	match := pattern.FindStringSubmatchIndex(line)
	if match == nil {
		return line
	}
	return line[:match[2]] + replacement + line[match[3]:]
}
