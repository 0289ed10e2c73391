package tfplugin

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Call is a remote call that changes and reads nothing outside the provider. No other can be made.
type Call int

// The calls.
const (
	ValidateProvider Call = iota
	ValidateResource
	ValidateDataSource
	ValidateEphemeralResource
	Upgrade
	UpgradeIdentity
	Move
	Plan
	configure
	getSchema
	getIdentities
)

// methodNames holds each call's gRPC method in versions 5 and 6 of the protocol.
var methodNames = map[Call]struct{ v5, v6 string }{
	ValidateProvider:          {"PrepareProviderConfig", "ValidateProviderConfig"},
	ValidateResource:          {"ValidateResourceTypeConfig", "ValidateResourceConfig"},
	ValidateDataSource:        {"ValidateDataSourceConfig", "ValidateDataResourceConfig"},
	ValidateEphemeralResource: {"ValidateEphemeralResourceConfig", "ValidateEphemeralResourceConfig"},
	Upgrade:                   {"UpgradeResourceState", "UpgradeResourceState"},
	UpgradeIdentity:           {"UpgradeResourceIdentity", "UpgradeResourceIdentity"},
	Move:                      {"MoveResourceState", "MoveResourceState"},
	Plan:                      {"PlanResourceChange", "PlanResourceChange"},
	configure:                 {"Configure", "ConfigureProvider"},
	getSchema:                 {"GetSchema", "GetProviderSchema"},
	getIdentities:             {"GetResourceIdentitySchemas", "GetResourceIdentitySchemas"},
}

// methodName returns the name of the call's gRPC method in version 5 or 6 of the plugin protocol.
func (c Call) methodName(protocol int) string {
	if protocol == 5 {
		return methodNames[c].v5
	}
	return methodNames[c].v6
}

// terraformVersion is what a provider is told that it runs under. Some refuse to work without a recent one.
const terraformVersion = "1.14.0"

// Question is one call with its arguments.
type Question struct {
	Call     Call
	TypeName string
	// Config, Prior and Proposed are values in MessagePack.
	Config, Prior, Proposed []byte
	// Private is what the provider has stored for itself beside Prior.
	Private []byte
	// State is a stored state or identity as JSON, and Version the version that it was stored under.
	State   []byte
	Version uint64
	// SourceProvider and SourceType say whose State is to be moved to TypeName.
	SourceProvider, SourceType string
}

// fillRequest copies the question's arguments into a request of the plugin protocol.
// It serves every kind of call, since a field that the request does not have is skipped.
func (q Question) fillRequest(request message) {
	request.set("type_name", protoreflect.ValueOfString(q.TypeName))
	request.set("version", protoreflect.ValueOfInt64(int64(q.Version)))
	request.set("terraform_version", protoreflect.ValueOfString(terraformVersion))
	request.setNested("client_capabilities", "write_only_attributes_allowed", protoreflect.ValueOfBool(true))
	request.setNested("raw_state", "json", protoreflect.ValueOfBytes(q.State))
	request.setNested("raw_identity", "json", protoreflect.ValueOfBytes(q.State))
	request.set("prior_private", protoreflect.ValueOfBytes(q.Private))
	request.setNested("config", "msgpack", protoreflect.ValueOfBytes(q.Config))
	request.setNested("prior_state", "msgpack", protoreflect.ValueOfBytes(q.Prior))
	request.setNested("proposed_new_state", "msgpack", protoreflect.ValueOfBytes(q.Proposed))

	request.set("target_type_name", protoreflect.ValueOfString(q.TypeName))
	request.set("source_provider_address", protoreflect.ValueOfString(q.SourceProvider))
	request.set("source_type_name", protoreflect.ValueOfString(q.SourceType))
	request.set("source_schema_version", protoreflect.ValueOfInt64(int64(q.Version)))
	request.setNested("source_state", "json", protoreflect.ValueOfBytes(q.State))
}

// Answer is what a provider made of a question.
type Answer struct {
	// State is the upgraded, moved or planned state, in MessagePack or, from the few providers that answer so, in JSON.
	State  []byte
	IsJSON bool
	// Private is what a plan wants to have stored beside the state.
	Private []byte
	// Replace lists the paths that the provider would replace the resource for.
	Replace []Path
	// Legacy says that the plan is from SDKv2 or older, which takes null and the zero value for the same.
	Legacy           bool
	Errors, Warnings []Error
	// Unimplemented says that the provider is from before the call.
	Unimplemented bool
	// Crashed and Hung say that the process gave no answer. The one error then tells how.
	Crashed, Hung bool
	// Lasting says that the provider would say the same again.
	// A hang, or a death with no panic, may be the machine's doing.
	Lasting bool
}

// Path is attribute names joined by dots, without indexes and keys.
type Path = string

// Error is one of a provider's errors or warnings.
type Error struct {
	Path Path
	// Text is the summary and the detail, on one line.
	Text string
}

// Said joins the texts of all the errors that the provider reported. It is empty if there were none.
func (a Answer) Said() string {
	texts := make([]string, len(a.Errors))
	for i, err := range a.Errors {
		texts[i] = err.Text
	}
	return strings.Join(texts, "; ")
}

// maxErrorBytes is how much of the text of a provider's error is kept.
const maxErrorBytes = 8 << 10

// parseAnswer reads a provider's response to any kind of call: the state that it
// planned or upgraded, the paths that force a replacement, and its errors and warnings.
func parseAnswer(response message) Answer {
	answer := Answer{Legacy: response.getBool("legacy_type_system"), Lasting: true}

	for _, field := range []protoreflect.Name{"upgraded_state", "target_state", "planned_state"} {
		if !response.has(field) {
			continue
		}
		state := response.getMessage(field)
		if state.has("msgpack") {
			answer.State = state.get("msgpack").Bytes()
		} else {
			answer.State = state.get("json").Bytes()
			answer.IsJSON = true
		}
	}

	if response.has("planned_private") {
		answer.Private = response.get("planned_private").Bytes()
	}
	if response.has("requires_replace") {
		for path := range response.eachMessage("requires_replace") {
			answer.Replace = append(answer.Replace, parsePath(path))
		}
	}

	for diagnostic := range response.eachMessage("diagnostics") {
		if diagnostic.getEnumName("severity") == "ERROR" {
			answer.Errors = append(answer.Errors, parseError(diagnostic))
		} else {
			answer.Warnings = append(answer.Warnings, parseError(diagnostic))
		}
	}

	// The SDKs walk their maps, and so give these lists in a new order each time.
	byText := func(a, b Error) int { return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Path, b.Path)) }
	slices.Sort(answer.Replace)
	slices.SortFunc(answer.Errors, byText)
	slices.SortFunc(answer.Warnings, byText)
	return answer
}

// parseError turns a provider's diagnostic into an Error, whose text is one line of bounded length.
func parseError(diagnostic message) Error {
	said := strings.TrimSuffix(diagnostic.getString("summary")+": "+diagnostic.getString("detail"), ": ")
	if len(said) > maxErrorBytes {
		said = said[:maxErrorBytes]
	}
	return Error{
		Path: parsePath(diagnostic.getMessage("attribute")),
		Text: text.SingleSpaced(said),
	}
}

// parsePath joins the attribute names in one of the protocol's paths, and
// drops its indexes and keys. The path to rule[0].port becomes "rule.port".
func parsePath(path message) Path {
	var names []string
	for step := range path.eachMessage("steps") {
		if step.has("attribute_name") {
			names = append(names, step.getString("attribute_name"))
		}
	}
	return strings.Join(names, ".")
}
