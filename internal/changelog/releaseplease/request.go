package releaseplease

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Request is a maintainer's choice of the next version, made in a Release-As footer or in the setting release-as.
// The zero Request asks for nothing.
type Request struct {
	// Number is the version as it was written. In a footer, it may be no version at all.
	Number string
	// Origin names the footer or the setting in messages.
	Origin string
}

// Exists reports whether r asks for a version, and is not the zero Request.
func (r Request) Exists() bool { return r.Number != "" }

// Version parses the version that is asked for.
func (r Request) Version() (versioning.Tag, error) { return parseNumber(r.Number) }

// RequestIn returns what the last Release-As footer in a change's messages asks for, or the zero Request if they have
// none. A footer that is only quoted, or shown as code, does not count. change names the change, as "#12" does.
func RequestIn(change string, messages []string) Request {
	var request Request
	for _, message := range messages {
		// Most messages have no such footer, and need not be parsed as Markdown.
		if !strings.Contains(strings.ToLower(message), footerName) {
			continue
		}

		message = markdown.Unquoted(strings.ReplaceAll(message, "\r\n", "\n"))
		inCode := markdown.CodeLines(message)
		for i, line := range strings.Split(message, "\n") {
			name, value, _ := strings.Cut(line, ":")
			words := strings.Fields(value)
			if strings.EqualFold(name, footerName) && len(words) > 0 && !inCode[i] {
				request = Request{Number: words[0], Origin: "the Release-As footer of " + change}
			}
		}
	}
	return request
}

const footerName = "release-as"

// parseNumber reads a version such as 1.2.3 or v1.2.3. It refuses a tag's prefix, which is for the project to choose.
func parseNumber(number string) (versioning.Tag, error) {
	version, ok := versioning.ParseTag(number)
	if !ok || version.Prefix != "" {
		return versioning.Tag{}, fmt.Errorf("%q is not a version such as 1.2.3", number)
	}
	return version, nil
}
