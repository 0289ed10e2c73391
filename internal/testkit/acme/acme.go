// Package acme is a Terraform provider for tests. It serves whatever schema a dump holds, and checks
// and plans only what the "code" keys in that dump describe: see code.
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

// Address is the provider's place in a dump.
const Address = "example.com/test/acme"

const dumpVariable = "ACME_DUMP"

// Script is a program that serves a dump, which is JSON or YAML.
func Script(dump string) string {
	self, err := os.Executable()
	check(err)
	quoted := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	return fmt.Sprintf("#!/bin/sh\n%s=%s exec %s\n", dumpVariable, quoted(dump), quoted(self))
}

// Dump is a whole dump around the YAML of the provider's part.
func Dump(provider string) string {
	return "format_version: \"1.0\"\nprovider_schemas:\n  " + Address + ":\n    " + strings.ReplaceAll(strings.Trim(provider, "\n"), "\n", "\n    ") + "\n"
}

// Build writes Script into a new folder, and gives its path.
func Build(t testing.TB, dump string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "terraform-provider-acme")
	if err := WriteProgram(path, Script(dump)); err != nil {
		t.Fatal(err)
	}
	return path
}

// WriteProgram writes a script that can be run at once. A process that another test forked while the file
// was open would keep it open, and Linux does not run a file that is open for writing.
func WriteProgram(path, script string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(script), 0o755))
}

// Serve returns at once, unless a Script has started this process. Then it is the provider, and never returns.
func Serve() {
	if os.Getenv(dumpVariable) == "" {
		return
	}
	data, err := yaml.YAMLToJSON([]byte(os.Getenv(dumpVariable)))
	check(err)
	var dump tfjson.ProviderSchemas
	var specs struct {
		Providers map[string]spec `json:"provider_schemas"`
	}
	check(json.Unmarshal(data, &dump))
	check(json.Unmarshal(data, &specs))
	served := &provider{schema: providerSchema(dump.Schemas[Address]), spec: specs.Providers[Address]}
	served.record("start")
	server := func() proto.ProviderServer { return served }
	if served.Provider.Code.Protocol == 5 {
		older, err := tf6to5server.DowngradeServer(context.Background(), server)
		check(err)
		check(tf5server.Serve(Address, func() tfprotov5.ProviderServer { return older }))
	} else {
		check(tf6server.Serve(Address, server))
	}
	os.Exit(0)
}

// Event is a line of the provider's record, as JSON.
type Event struct {
	Call string
	// Environment and Interfaces are those of the process. Only interfaces that are up count.
	Environment []string
	Interfaces  int
}

func (p *provider) record(call string) {
	if p.Provider.Code.Record == "" {
		return
	}
	event := Event{Call: call, Environment: os.Environ()}
	interfaces, err := net.Interfaces()
	check(err)
	for _, one := range interfaces {
		if one.Flags&net.FlagUp != 0 {
			event.Interfaces++
		}
	}
	file, err := os.OpenFile(p.Provider.Code.Record, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	check(err)
	defer file.Close()
	check(json.NewEncoder(file).Encode(event))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
