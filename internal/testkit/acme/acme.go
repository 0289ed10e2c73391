// Package acme is a Terraform provider for tests. It serves whatever schema a dump holds,
// where a dump is the output of `terraform providers schema -json`, as JSON or YAML.
// It checks and plans only what the extra "code" keys in that dump describe: see the type code.
//
// The provider is the test's own binary, so a package that uses it calls Serve in its TestMain.
package acme

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6to5server"
	"sigs.k8s.io/yaml"
)

// Address is the provider's source address, which is its key in a dump.
const Address = "example.com/test/acme"

// dumpVariable is the environment variable in which Script passes the dump to Serve.
const dumpVariable = "ACME_DUMP"

// Script returns a shell script that acts as a Terraform provider with the schema in dump, which is JSON or YAML.
// The script runs the test's own binary, whose TestMain must call Serve.
func Script(dump string) string {
	self, err := os.Executable()
	panicOn(err)
	quoted := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	return fmt.Sprintf("#!/bin/sh\n%s=%s exec %s\n", dumpVariable, quoted(dump), quoted(self))
}

// Dump wraps the YAML of one provider's schemas in the header of a whole schema dump, under acme's address.
func Dump(provider string) string {
	indented := "    " + strings.ReplaceAll(strings.Trim(provider, "\n"), "\n", "\n    ")
	return "format_version: \"1.0\"\nprovider_schemas:\n  " + Address + ":\n" + indented + "\n"
}

// Build writes an executable provider that serves a schema dump into a new temporary folder, and returns its path.
func Build(t testing.TB, dump string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "terraform-provider-acme")
	if err := WriteProgram(path, Script(dump)); err != nil {
		t.Fatal(err)
	}
	return path
}

// WriteProgram writes an executable script that can be run at once. It holds off forks meanwhile: a process that
// another test forked while the file was open would keep it open, and Linux does not run a file that is open for writing.
func WriteProgram(path, script string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(script), 0o755))
}

// Serve is for TestMain. It returns at once, unless a Script has started this process.
// Then the process acts as the Terraform provider for the script's dump, and Serve never returns.
func Serve() {
	dump := os.Getenv(dumpVariable)
	if dump == "" {
		return
	}
	acme := newProvider(dump)
	acme.record("start")

	server := func() proto.ProviderServer { return acme }
	if acme.Provider.Code.Protocol == 5 {
		downgraded, err := tf6to5server.DowngradeServer(context.Background(), server)
		panicOn(err)
		panicOn(tf5server.Serve(Address, func() tfprotov5.ProviderServer { return downgraded }))
	} else {
		panicOn(tf6server.Serve(Address, server))
	}
	os.Exit(0)
}

// newProvider makes the provider that a dump describes. It decodes the dump twice:
// once for the schemas, and once for the "code" keys, which Terraform's own types do not have.
func newProvider(dump string) *provider {
	data, err := yaml.YAMLToJSON([]byte(dump))
	panicOn(err)

	var schemas tfjson.ProviderSchemas
	panicOn(json.Unmarshal(data, &schemas))
	var specs struct {
		Providers map[string]spec `json:"provider_schemas"`
	}
	panicOn(json.Unmarshal(data, &specs))

	return &provider{schema: providerSchema(schemas.Schemas[Address]), spec: specs.Providers[Address]}
}

// Event is one call to the provider, as a line of JSON in the file that the dump's code names as its record.
type Event struct {
	Call string
	// Environment and Interfaces are those of the process. Only interfaces that are up count.
	Environment []string
	Interfaces  int
}

// record appends an Event for a call to the file that the dump names, if it names one. By that file, a test can tell
// which calls were made, and whether the provider could see the user's environment or the network.
func (p *provider) record(call string) {
	if p.Provider.Code.Record == "" {
		return
	}

	event := Event{Call: call, Environment: os.Environ()}
	interfaces, err := net.Interfaces()
	panicOn(err)
	for _, networkInterface := range interfaces {
		if networkInterface.Flags&net.FlagUp != 0 {
			event.Interfaces++
		}
	}

	file, err := os.OpenFile(p.Provider.Code.Record, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	panicOn(err)
	defer file.Close()
	panicOn(json.NewEncoder(file).Encode(event))
}

// panicOn panics if there is an error. The provider runs in a process of its own, where it cannot fail a test directly.
func panicOn(err error) {
	if err != nil {
		panic(err)
	}
}
