package gosource

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/probe/hook"
)

// readDeadline is how long a provider may take to tell its declarations. The largest need a few seconds.
const readDeadline = 2 * time.Minute

// Read runs a provider that was built in the checkout with the hook turned on, and returns what it declares. The
// process is confined as in a probe, with a temporary home folder, through which the hook gets its input and gives its
// result.
func (c *Checkout) Read(ctx context.Context, binary string) (*declared.Provider, error) {
	home, removeHome, err := cleanup.TempDir("tf")
	if err != nil {
		return nil, err
	}
	defer removeHome()

	variables := []byte(strings.Join(c.variables, "\n"))
	if err := os.WriteFile(filepath.Join(home, hook.VariablesFile), variables, 0o600); err != nil {
		return nil, err
	}
	result, err := runHook(ctx, binary, home)
	if err != nil {
		return nil, err
	}

	provider := &declared.Provider{NamedVariables: c.variables}
	if err := json.Unmarshal(result, provider); err != nil {
		return nil, err
	}
	if len(provider.Subjects) == 0 {
		return nil, errors.New("it is written on neither SDKv2 nor version 1 of the plugin framework")
	}
	for _, subjects := range provider.Subjects {
		for _, subject := range subjects {
			subject.File = c.fromRoot(subject.File)
		}
	}
	return provider, nil
}

// runHook starts a provider with the hook turned on, and returns the result that it leaves in its home.
func runHook(ctx context.Context, binary, home string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, readDeadline)
	defer cancel()

	// The process ends soon, so it need not collect its garbage often.
	output, runErr := process.Confined(ctx, binary, home, hook.Switch+"=1", "GOGC=400").CombinedOutput()
	result, readErr := os.ReadFile(filepath.Join(home, hook.ResultFile))
	if runErr == nil && readErr == nil {
		return result, nil
	}

	said, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	// A provider says this when its own Serve function runs, and Terraform has not started it.
	if runErr == nil || strings.HasPrefix(said, "This binary is a plugin") {
		return nil, errors.New("the command does not build the binary from the Go files that call `Serve`")
	}
	const longest = 200
	return nil, fmt.Errorf("the provider failed: %s", cmp.Or(text.Brief(said, longest), runErr.Error()))
}

// fromRoot turns the path that a binary has for a Go file into one from the repository's root. It returns "" for a
// file that is not in the repository.
func (c *Checkout) fromRoot(compiled string) string {
	if file, isInCheckout := strings.CutPrefix(compiled, filepath.ToSlash(c.dir)+"/"); isInCheckout {
		return file
	}
	// A build with -trimpath has the module's path in place of its folder.
	for module, folder := range c.hookedModules {
		if file, isInModule := strings.CutPrefix(compiled, module+"/"); isInModule {
			return path.Join(folder, file)
		}
	}
	return ""
}
