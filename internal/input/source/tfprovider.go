package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// ProviderScheme begins a source that names a built Terraform provider.
const ProviderScheme = "tfprovider:"

// Provider is what is known of a built Terraform provider, beyond its schema.
type Provider struct {
	// Binary is the provider's path, and empty once the binary is no longer at hand.
	Binary string
	// Answers is a file in which a probe may keep what the provider says.
	Answers string
	// Protocol is the version of Terraform's plugin protocol that the provider speaks: 5 or 6.
	Protocol int
	// Declared is nil unless the provider was built from its Go source. If that was tried in vain, WhyUndeclared says why.
	Declared      *declared.Provider
	WhyUndeclared string
}

// readProvider reads a source of the form tfprovider:BINARY, by starting that Terraform provider and asking it
// for its schema.
func (r *Reader) readProvider(ctx context.Context, spec string) (Set, error) {
	givenPath := strings.TrimPrefix(spec, ProviderScheme)
	if givenPath == "" {
		return Set{}, errors.New("write a provider source as tfprovider:BINARY")
	}
	binary, err := filepath.Abs(r.diskPath(givenPath))
	if err != nil {
		return Set{}, fileError(spec, err)
	}
	dump, protocol, err := dumpProvider(ctx, binary)
	if err != nil {
		return Set{}, fileError(spec, err)
	}

	// Findings get no path: the dump's lines are nowhere that a user could look.
	set, err := singleFile(spec, "", dump)
	set.Generated = true
	set.Provider = Provider{Binary: binary, Protocol: protocol}
	return set, err
}

// dumpProvider runs a built Terraform provider and gives its schema as JSON, with the version of the protocol.
// It checks the path first, so that a missing file or a folder gets a plain error.
func dumpProvider(ctx context.Context, binary string) (dump []byte, protocol int, err error) {
	info, err := os.Stat(binary)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errors.New("this is not a program; name the provider's binary")
	}
	return tfplugin.Dump(ctx, binary)
}
