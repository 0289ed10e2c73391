package guide

import (
	"fmt"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// addFirstSteps writes the chapter that tells a provider's users how to get the new release. Kubernetes' users have no
// version constraint to raise, and get no such chapter.
func (g *Guide) addFirstSteps(p *page) {
	hasTerraform := g.hasFormat(schema.Terraform)
	hasPulumi := g.hasFormat(schema.Pulumi)
	if !hasTerraform && !hasPulumi {
		return
	}

	p.addHeading(chapterLevel, "How to upgrade")
	if hasPulumi {
		p.addLines(phrase.RaisePackageVersion)
	}
	if hasTerraform {
		p.addLines(phrase.RaiseConstraint)
		g.addConstraint(p)
		p.addLines(phrase.HaveEditsMade)
	}
}

// addConstraint writes the Terraform code that selects the new release: a required_providers block, or only its version
// line if the provider's address is not known. It writes nothing unless the guide is for one provider and a known
// version. The code is a block of its own, so that people's edits of the advice above it outlast a change of the
// version.
func (g *Guide) addConstraint(p *page) {
	release, hasVersion := versioning.ParseTag(g.To)
	address, isSole := g.soleProviderAddress()
	if !hasVersion || !isSole {
		return
	}

	version := fmt.Sprintf("version = %q", constraintFor(release.Version))
	parts := fullAddress.FindStringSubmatch(address)
	if parts == nil {
		// A whole entry without a source would name a provider in HashiCorp's namespace.
		p.addLines(text.Fenced("hcl", version))
		return
	}

	host, namespace, name := parts[1], parts[2], parts[3]
	source := address
	if host == "registry.terraform.io" || host == "registry.opentofu.org" {
		// Without a host, each of the two programs asks its own registry.
		source = namespace + "/" + name
	}
	entry := fmt.Sprintf("%s = {\nsource = %q\n%s\n}", name, source, version)
	p.addLines(text.Fenced("hcl", formatHCL("terraform {\nrequired_providers {\n"+entry+"\n}\n}\n")))
}

// soleProviderAddress returns the address of the Terraform provider that the guide is about, such as
// registry.terraform.io/acme/acme, for the required_providers block that selects the new release. isSole is false
// unless exactly one schema with one provider was compared. With several, the release's version might be that of any of
// them.
func (g *Guide) soleProviderAddress() (address string, isSole bool) {
	var addresses []string
	for _, pair := range g.schemas {
		addresses = append(addresses, pair.after.Dump.Addresses...)
	}
	if len(g.schemas) != 1 || len(addresses) != 1 {
		return "", false
	}
	return addresses[0], true
}

// fullAddress matches a provider's address, and captures its host, its namespace and its name. A binary does not know
// its address, so the key in its dump has no host and does not match.
var fullAddress = lazyregexp.New(`^([\w.:-]+)/(\w[\w-]*)/([a-zA-Z][\w-]*)$`)

// constraintFor returns the Terraform version constraint for a release and the later ones that are compatible with it.
// That is "~> 3.0" for 3.0.0, "~> 3.0, >= 3.0.1" for 3.0.1, and "~> 0.5.0" for 0.5.0.
func constraintFor(version *semver.Version) string {
	switch {
	case version.Prerelease() != "":
		// Only an exact constraint selects a prerelease.
		return version.String()
	case version.Major() == 0:
		return fmt.Sprintf("~> 0.%d.%d", version.Minor(), version.Patch())
	case version.Patch() == 0:
		return fmt.Sprintf("~> %d.%d", version.Major(), version.Minor())
	}
	return fmt.Sprintf("~> %[1]d.%[2]d, >= %[1]d.%[2]d.%[3]d", version.Major(), version.Minor(), version.Patch())
}
