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

// Script returns a shell script that acts as a Terraform provider, so that a test need not compile one. dump is the
// provider's schema, as `terraform providers schema -json` prints it, in JSON or YAML. The script runs the test's own
// binary, whose TestMain must call Serve.
func Script(dump string) string {
	self, err := os.Executable()
	panicOn(err)
	quoted := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	return fmt.Sprintf("#!/bin/sh\n%s=%s exec %s\n", dumpVariable, quoted(dump), quoted(self))
}

// Dump returns a whole schema dump, in the form that `terraform providers schema -json` prints but as YAML, for the
// test provider acme. A test gives only the provider's own part, such as its resource_schemas, and Dump adds the
// header.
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

// Serve lets a test binary double as a Terraform provider, and is to be called first in TestMain. In an ordinary test
// run it returns at once. If the shell script that Script returns has started the process, an environment variable
// holds a schema dump. Serve then serves a provider with that schema, and never returns.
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

// newProvider makes the test provider that a schema dump, in JSON or YAML, describes. Besides Terraform's schemas, a
// test may put "code" keys in the dump, which script what a real provider would do in Go, such as defaults and
// validation. Terraform's own types lack those keys, so the dump is decoded a second time for them.
func newProvider(dump string) *provider {
	data, err := yaml.YAMLToJSON([]byte(dump))
	panicOn(err)

	var schemas tfjson.ProviderSchemas
	panicOn(json.Unmarshal(data, &schemas))
	var specs struct {
		Providers map[string]spec `json:"provider_schemas"`
	}
	panicOn(json.Unmarshal(data, &specs))

	acme := &provider{schema: providerSchema(schemas.Schemas[Address]), spec: specs.Providers[Address]}
	// Terraform asks to move a state only if the provider says that it can. OpenTofu asks anyway.
	acme.schema.ServerCapabilities = &proto.ServerCapabilities{MoveResourceState: true}
	return acme
}

// Event is one call to the provider, as a line of JSON in the file that the dump's code names as its record.
type Event struct {
	Call string
	// Environment and Interfaces are those of the process. Only interfaces that are up count.
	Environment []string
	Interfaces  int
}

// record logs a call to the test provider, such as "plan", as a line of JSON in the file that the test has named in its
// schema dump, if any. From that file a test can tell which calls were made, and whether the provider's process could
// see the user's environment variables or the network.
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
