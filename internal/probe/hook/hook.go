//go:build go1.21

// Package hook runs inside a Terraform provider, and writes out what the provider declares.
//
// A built provider holds its whole schema in memory, and hands it to one of the libraries' Serve functions. Package
// gosource copies this package into a temporary checkout, and routes that call through Intercept. The hook reaches the
// libraries' types by reflection, so it is tied to no one version of them.
//
// It is compiled by the provider's toolchain, so it imports only the standard library, and keeps to Go 1.21.
package hook

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/declared"
)

// Switch is the environment variable that turns the hook on. Without it, the provider serves as it always does.
const Switch = "SCHEMARELEASE_HOOK"

// The hook's files, in the provider's working directory.
const (
	// VariablesFile holds the names of the environment variables that a default may come from, one on each line.
	VariablesFile = "variables.txt"
	// ResultFile receives a declared.Provider as JSON.
	ResultFile = "declared.json"
)

// Intercept takes a pointer to a variable that holds a Serve function. If the hook is turned on, it puts a function
// there that writes out the declarations of the provider which it is given, and then ends the process.
func Intercept(pointerToServe any) {
	if os.Getenv(Switch) == "" {
		return
	}

	serve := reflect.ValueOf(pointerToServe).Elem()
	serve.Set(reflect.MakeFunc(serve.Type(), func(arguments []reflect.Value) []reflect.Value {
		if err := writeDeclarations(arguments); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
		return nil
	}))
}

// writeDeclarations reads the providers among the arguments of a Serve function, and writes the result file.
func writeDeclarations(arguments []reflect.Value) error {
	variables, err := os.ReadFile(VariablesFile)
	if err != nil {
		return err
	}
	result, err := json.Marshal(Read(strings.Fields(string(variables)), arguments...))
	if err != nil {
		return err
	}
	return os.WriteFile(ResultFile, result, 0o600)
}

// Read returns the declarations of the providers that the arguments of a Serve function lead to. A muxed provider has
// several. variables lists the environment variables that are tried on each function that supplies a default.
func Read(variables []string, arguments ...reflect.Value) *declared.Provider {
	found := &providers{isVisited: map[visit]bool{}}
	for _, argument := range arguments {
		found.search(argument, 0)
	}

	r := &reader{subjects: map[declared.Kind]map[string]*declared.Subject{}}
	for _, provider := range found.ofFramework {
		r.readFrameworkProvider(provider)
	}
	// Each half of a muxed provider declares the provider block. SDKv2's comes last and stays, since only it has defaults.
	for _, provider := range found.ofSDK {
		r.readSDKProvider(provider)
	}
	findEnvironments(r.defaultFuncs, variables)
	return &declared.Provider{Subjects: r.subjects}
}

// reader gathers the declarations of all the providers that one binary serves.
type reader struct {
	subjects     map[declared.Kind]map[string]*declared.Subject
	defaultFuncs []defaultFunc
}

// add keeps a subject that has been read whole, in place of any earlier one of that kind and name. Its conflicts and
// needs are sorted, so that those of two releases can be compared.
func (r *reader) add(kind declared.Kind, name string, subject *declared.Subject) {
	sortConflictsAndNeeds(subject)
	if r.subjects[kind] == nil {
		r.subjects[kind] = map[string]*declared.Subject{}
	}
	r.subjects[kind][name] = subject
}

// providers is the search for the providers inside a server.
type providers struct {
	ofSDK, ofFramework []reflect.Value
	isVisited          map[visit]bool
}

// visit identifies a pointer that has been followed. A struct and its first field have the same address.
type visit struct {
	address uintptr
	of      reflect.Type
}

// search looks by reflection for SDKv2 and framework providers in a value, and collects them. It goes through mux
// servers, the adapters between the protocol's versions, and whatever a provider has wrapped around those. depth counts
// the steps so far, to bound the search. A framework provider is known by its methods.
func (p *providers) search(value reflect.Value, depth int) {
	const maxDepth = 24
	if isNil(value) || depth > maxDepth {
		return
	}
	// Each pointer is followed once, so that the search does not go round in circles.
	if value.Kind() == reflect.Pointer {
		pointer := visit{value.Pointer(), value.Type()}
		if p.isVisited[pointer] {
			return
		}
		p.isVisited[pointer] = true
	}

	switch {
	case value.Kind() == reflect.Struct && isSDKType(value.Type(), "Provider"):
		p.ofSDK = append(p.ofSDK, value)
	case hasMethods(value, "Resources", "DataSources", "Metadata", "Schema"):
		p.ofFramework = append(p.ofFramework, value)
	default:
		for _, inner := range partsOf(value) {
			p.search(inner, depth+1)
		}
	}
}

// partsOf lists the values inside one, through which the search for a provider goes on: a pointer's target, a slice's
// items or a struct's fields. A function is called for its result only if it looks like a factory: it takes nothing,
// and returns a type with "Provider" in its name.
func partsOf(value reflect.Value) []reflect.Value {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		return []reflect.Value{value.Elem()}
	case reflect.Slice:
		return items(value)
	case reflect.Struct:
		var fields []reflect.Value
		for i := 0; i < value.NumField(); i++ {
			fields = append(fields, fieldAt(value, i))
		}
		return fields
	case reflect.Func:
		signature := value.Type()
		if signature.NumIn() == 0 && signature.NumOut() > 0 && strings.Contains(signature.Out(0).String(), "Provider") {
			return value.Call(nil)[:1]
		}
	}
	return nil
}
