package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/process"
)

// ProviderScheme begins a source that names a built Terraform provider.
const ProviderScheme = "tfprovider:"

// providerFile takes the provider's name from terraform-provider-helm_v3.0.0_x5 and the like.
var providerFile = regexp.MustCompile(`^terraform-provider-([a-z0-9]+(?:-[a-z0-9]+)*?)(?:-v?\d+\..*|[_.].*)?$`)

// TerraformCLI is the path of the program that dumps providers.
func (r *Reader) TerraformCLI() (string, error) {
	if chosen := r.getenv("SCHEMARELEASE_TERRAFORM"); chosen != "" {
		found, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("SCHEMARELEASE_TERRAFORM: %w", err)
		}
		return filepath.Abs(found)
	}
	for _, name := range []string{"tofu", "terraform"} {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", errors.New("a provider is read through tofu or terraform, and neither is on PATH")
}

func (r *Reader) readProvider(ctx context.Context, spec, binary string) (Set, error) {
	if binary == "" {
		return Set{}, errors.New("write a provider source as tfprovider:BINARY")
	}
	dump, err := r.dumpProvider(ctx, r.resolve(binary))
	if err != nil {
		return Set{}, fileError(spec, err)
	}
	// Findings get no file: the dump's lines are nowhere that a user could look.
	set, err := singleFile(spec, "", dump)
	set.Generated = true
	return set, err
}

func (r *Reader) dumpProvider(ctx context.Context, binary string) ([]byte, error) {
	if info, err := os.Stat(binary); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("this is not a program; name the provider's binary")
	}
	cli, err := r.TerraformCLI()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tfprovider-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := layOutProvider(dir, binary); err != nil {
		return nil, err
	}
	// The user's TF_ variables could add arguments, or attach another process as the provider.
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "TF_") })
	var dump bytes.Buffer
	err = process.Program{
		Path: cli, Args: []string{"providers", "schema", "-json", "-no-color"}, Dir: dir, Stdout: &dump,
		Env: append(environment, "TF_CLI_CONFIG_FILE="+filepath.Join(dir, "cli.tfrc"), "TF_IN_AUTOMATION=1", "CHECKPOINT_DISABLE=1"),
	}.Run(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s could not dump the provider: %w", filepath.Base(cli), err)
	}
	return dump.Bytes(), nil
}

// layOutProvider writes a module that requires the provider, and settings that
// point at its binary. With a development override there is no init, and so no network.
func layOutProvider(dir, binary string) error {
	name := "provider"
	if match := providerFile.FindStringSubmatch(filepath.Base(binary)); match != nil {
		name = match[1]
	}
	// With no host, each program fills in its own registry, which tells the loader who made the dump.
	address := "local/" + name
	program := filepath.Join(dir, "terraform-provider-"+name)
	if filepath.Ext(binary) == ".exe" {
		program += ".exe"
	}
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	// Windows lets few users make symbolic links.
	if err := os.Symlink(binary, program); err != nil && os.Link(binary, program) != nil {
		return err
	}
	module := fmt.Sprintf("terraform {\n  required_providers {\n    dumped = { source = %q }\n  }\n}\n", address)
	settings := fmt.Sprintf("provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", address, filepath.ToSlash(dir))
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "main.tf"), []byte(module), 0o600),
		os.WriteFile(filepath.Join(dir, "cli.tfrc"), []byte(settings), 0o600),
	)
}
