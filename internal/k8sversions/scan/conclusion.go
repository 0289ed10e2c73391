package scan

import (
	"fmt"
)

// Conclusion returns the sentences that end a scan's report. They name the releases that accept
// every manifest, whether those were targets or not, after a warning if some of the input could not be read.
func (s *Scan) Conclusion() string {
	if len(s.problems) > 0 {
		return "The scan is incomplete: some input could not be read. " + s.describeAcceptingReleases()
	}
	return s.describeAcceptingReleases()
}

// describeAcceptingReleases names the releases in the table that accept every manifest. If it is only fields that rule
// some out, it also names those that serve every apiVersion, since a server may drop an unknown field and take the rest.
func (s *Scan) describeAcceptingReleases() string {
	if s.builtInCount == 0 {
		return "No manifest of a built-in kind was checked."
	}

	manifests := fmt.Sprintf("all %d manifests", s.builtInCount)
	apiVersions := "their apiVersions"
	if s.builtInCount == 1 {
		manifests = "the manifest"
		apiVersions = "its apiVersion"
	}
	if len(s.problems) > 0 || len(s.foreignCounts) > 0 {
		manifests += " checked"
	}

	serving := s.servingAllKinds.And(s.table.Specs)
	accepting := serving.And(s.havingAllFields)

	var description string
	switch {
	case accepting.IsEmpty():
		description = fmt.Sprintf("No Kubernetes release from %s accepts %s.", s.table.Specs, manifests)
	case accepting.Has(s.table.Newest()):
		description = fmt.Sprintf("Kubernetes releases that accept %s: %s, where the table ends.", manifests, accepting)
	default:
		description = fmt.Sprintf("Kubernetes releases that accept %s: %s.", manifests, accepting)
	}
	if accepting != serving {
		description += fmt.Sprintf(" Fields aside, those that serve %s: %s.", apiVersions, serving)
	}
	return description
}
