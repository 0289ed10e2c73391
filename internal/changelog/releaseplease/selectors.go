package releaseplease

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
)

// jsonPathStep matches the first step of a JSONPath: ".name", "..name", ".*", "[0]", "[*]" or "['name']". It captures
// the dots, and then the name in whichever of its four spellings.
var jsonPathStep = lazyregexp.New(`^(\.{0,2})(?:([\pL\d_/-]+|\*)|\[(?:(\d+|\*)|'([^']*)'|"([^"]*)")\])`)

// parseJSONPath converts a JSONPath such as "$.images[*].tag" to a pattern of keys. It refuses one that selects by more
// than names and positions, as a filter does.
func parseJSONPath(jsonPath string) (versionfile.KeyPattern, error) {
	unsupported := fmt.Errorf("relbot reads a jsonpath of names, positions and wildcards, and not %q", jsonPath)

	var pattern versionfile.KeyPattern
	for rest := strings.TrimPrefix(jsonPath, "$"); rest != ""; {
		step := jsonPathStep.FindStringSubmatch(rest)
		if step == nil {
			return nil, unsupported
		}
		dots := step[1]
		name := strings.Join(step[2:], "") // Only one of the name's spellings has matched, and the others are empty.
		if dots == ".." {
			pattern = append(pattern, versionfile.AnyDepth)
		}
		pattern = append(pattern, name)
		rest = rest[len(step[0]):]
	}

	if len(pattern) == 0 {
		return nil, unsupported
	}
	return pattern, nil
}

// parseXPath converts an XPath such as "//project/version" to a pattern of keys. It refuses one that selects by more than
// names, as a predicate or a function does.
func parseXPath(xPath string) (versionfile.KeyPattern, error) {
	if xPath == "" || strings.ContainsAny(xPath, "[(|:") || strings.Contains(xPath, "..") {
		return nil, fmt.Errorf("relbot reads an xpath of names and wildcards, and not %q", xPath)
	}

	var pattern versionfile.KeyPattern
	for step := range strings.SplitSeq(strings.TrimPrefix(xPath, "/"), "/") {
		if step == "" { // This is the gap between the slashes of "//".
			step = versionfile.AnyDepth
		}
		// A pattern names an attribute, such as "@version", as if it were a child of its element.
		pattern = append(pattern, strings.TrimPrefix(step, "@"))
	}
	return pattern, nil
}
