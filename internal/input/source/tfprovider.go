package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// ProviderScheme begins a source that names a built Terraform provider.
const ProviderScheme = "tfprovider:"

func (r *Reader) readProvider(ctx context.Context, spec, binary string) (Set, error) {
	if binary == "" {
		return Set{}, errors.New("write a provider source as tfprovider:BINARY")
	}
	binary, err := filepath.Abs(r.resolve(binary))
	if err != nil {
		return Set{}, fileError(spec, err)
	}
	dump, err := dumpProvider(ctx, binary)
	if err != nil {
		return Set{}, fileError(spec, err)
	}
	// Findings get no file: the dump's lines are nowhere that a user could look.
	set, err := singleFile(spec, "", dump)
	set.Generated, set.Binary = true, binary
	return set, err
}

func dumpProvider(ctx context.Context, binary string) ([]byte, error) {
	if info, err := os.Stat(binary); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("this is not a program; name the provider's binary")
	}
	return tfplugin.Dump(ctx, binary)
}
