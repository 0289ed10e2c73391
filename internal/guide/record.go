package guide

import (
	"net/url"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// record is the comment at the end of a guide's file, which lists the blocks that were generated.
// Whatever else is in the file is a person's, so nobody has to keep their edits between markers.
type record struct {
	// ids are those of all the blocks that the last run generated, whether or not they are still in the file.
	ids map[string]bool
	// span is nil in a record from a release that did not write one.
	span *span
}

// recordStart is how the line of a record begins.
const recordStart = "<!-- schemarelease:guide "

var (
	recordedIDs  = lazyregexp.New(`^` + recordStart + `[^>]*?:((?: [0-9a-f]+)*) *-->`)
	recordedSpan = lazyregexp.New(`^` + recordStart + `from=(\S+) to=(\S*) `)
)

// recordLine returns the HTML comment that ends a guide's file. It records the range of releases that the guide is for,
// and the ID of each generated block, so that the next run can tell relbot's text from what people wrote.
func recordLine(s span, generated []*block) string {
	var line strings.Builder
	line.WriteString(recordStart + "from=" + url.QueryEscape(s.from) + " to=" + url.QueryEscape(s.to))
	line.WriteString(" Edit freely. This line tells relbot guide which parts it wrote: ")
	for _, b := range generated {
		line.WriteString(b.id + " ")
	}
	line.WriteString("-->")
	return line.String()
}

// cutRecord finds the HTML comment in which the last run recorded a guide's range of releases and the IDs of the blocks
// that it wrote. It returns the lines without that comment, and the parsed record, which is empty if there is none. The
// comment is looked for on every line, since people may have added text below it.
func cutRecord(lines []string) (rest []string, found record) {
	found.ids = map[string]bool{}
	for _, line := range lines {
		if match := recordedIDs.FindStringSubmatch(line); match != nil {
			comment := match[0]
			for _, id := range strings.Fields(match[1]) {
				found.ids[id] = true
			}
			found.span = spanInRecord(comment)
			line = strings.TrimPrefix(line, comment)
		}
		rest = append(rest, line)
	}
	return rest, found
}

// spanInRecord returns the range of releases, "from=… to=…", in the HTML comment that ends a guide's file. It returns
// nil if the comment has none, as in files from older versions of relbot.
func spanInRecord(comment string) *span {
	match := recordedSpan.FindStringSubmatch(comment)
	if match == nil {
		return nil
	}
	// An end that a person has garbled reads as empty.
	from, _ := url.QueryUnescape(match[1])
	to, _ := url.QueryUnescape(match[2])
	return &span{from: from, to: to}
}
