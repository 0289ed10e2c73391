package scan

import (
	"fmt"
)

// Conclusion returns the sentences that end the report of a manifest scan. They name all the known Kubernetes releases
// that accept every manifest, not only those that the user asked about. A warning comes first if some input could not
// be read.
func (s *Scan) Conclusion() string {
	if len(s.problems) > 0 {
		return "The scan is incomplete: some input could not be read. " + s.describeAcceptingReleases()
	}
	return s.describeAcceptingReleases()
}

// describeAcceptingReleases returns a sentence that names the known Kubernetes releases which serve the apiVersion and
// have all the fields of every scanned manifest, and install each CRD. If some releases fail only on fields, a second
// sentence adds those, since a server may drop an unknown field and accept the rest. A last one names the releases on
// which all the fields work by default, if those are fewer than accept the manifests.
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
		manifests += " checked" // Some input was unreadable or of other kinds, so "all" alone would claim too much.
	}

	serving := s.servingAllKinds.And(s.table.Specs)
	installing := serving.And(s.installingAllCRDs)
	accepting := installing.And(s.havingAllFields)

	var description string
	switch {
	case accepting.IsEmpty():
		description = fmt.Sprintf("No Kubernetes release from %s accepts %s.", s.table.Specs, manifests)
	case accepting.Has(s.table.Newest()):
		description = fmt.Sprintf("Kubernetes releases that accept %s: %s, where the table ends.", manifests, accepting)
	default:
		description = fmt.Sprintf("Kubernetes releases that accept %s: %s.", manifests, accepting)
	}
	switch {
	case accepting == installing:
	case installing == serving:
		description += fmt.Sprintf(" Fields aside, those that serve %s: %s.", apiVersions, serving)
	default:
		description += fmt.Sprintf(" Fields aside, those that serve %s and install the CRDs: %s.", apiVersions, installing)
	}

	working := accepting.And(s.releasesHonouringAllFields)
	switch {
	case working == accepting:
	case working.IsEmpty():
		description += " On none do all the fields work by default."
	default:
		description += fmt.Sprintf(" All the fields work by default on %s.", working)
	}
	return description
}
