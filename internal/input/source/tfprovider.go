package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// ProviderScheme begins a source that names a built Terraform provider.
const ProviderScheme = "tfprovider:"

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
	dump, err := dumpProvider(ctx, binary)
	if err != nil {
		return Set{}, fileError(spec, err)
	}

	// Findings get no path: the dump's lines are nowhere that a user could look.
	set, err := singleFile(spec, "", dump)
	set.Generated = true
	set.Binary = binary
	return set, err
}

// dumpProvider runs a built Terraform provider and gives its schema as JSON.
// It checks the path first, so that a missing file or a folder gets a plain error.
func dumpProvider(ctx context.Context, binary string) ([]byte, error) {
	info, err := os.Stat(binary)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("this is not a program; name the provider's binary")
	}
	return tfplugin.Dump(ctx, binary)
}
