package tfplugin

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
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
	Plan
	configure
	getSchema
	getIdentities
)

// callNames gives each call's name in protocols 5 and 6.
var callNames = map[Call][2]string{
	ValidateProvider:          {"PrepareProviderConfig", "ValidateProviderConfig"},
	ValidateResource:          {"ValidateResourceTypeConfig", "ValidateResourceConfig"},
	ValidateDataSource:        {"ValidateDataSourceConfig", "ValidateDataResourceConfig"},
	ValidateEphemeralResource: {"ValidateEphemeralResourceConfig", "ValidateEphemeralResourceConfig"},
	Upgrade:                   {"UpgradeResourceState", "UpgradeResourceState"},
	Plan:                      {"PlanResourceChange", "PlanResourceChange"},
	configure:                 {"Configure", "ConfigureProvider"},
	getSchema:                 {"GetSchema", "GetProviderSchema"},
	getIdentities:             {"GetResourceIdentitySchemas", "GetResourceIdentitySchemas"},
}

// terraformVersion is what a provider is told that it runs under. Some refuse to work without a recent one.
const terraformVersion = "1.14.0"

// Question is one call with its arguments.
type Question struct {
	Call     Call
	TypeName string
	// Config, Prior and Proposed are values in MessagePack.
	Config, Prior, Proposed []byte
	// State is stored JSON, and Version the version that it was stored under.
	State   []byte
	Version uint64
}

func (q Question) fill(request message) {
	request.set("type_name", protoreflect.ValueOfString(q.TypeName))
	request.set("version", protoreflect.ValueOfInt64(int64(q.Version)))
	request.set("terraform_version", protoreflect.ValueOfString(terraformVersion))
	request.setIn("client_capabilities", "write_only_attributes_allowed", protoreflect.ValueOfBool(true))
	request.setIn("raw_state", "json", protoreflect.ValueOfBytes(q.State))
	for name, value := range map[protoreflect.Name][]byte{"config": q.Config, "prior_state": q.Prior, "proposed_new_state": q.Proposed} {
		request.setIn(name, "msgpack", protoreflect.ValueOfBytes(value))
	}
}

// Answer is what a provider made of a question.
type Answer struct {
	// State is the upgraded or planned state, in MessagePack or, from the few providers that answer so, in JSON.
	State  []byte
	IsJSON bool
	// Replace lists the paths that the provider would replace the resource for.
	Replace []Path
	// Legacy says that the plan is from SDKv2 or older, which takes null and the zero value for the same.
	Legacy bool
	Errors []Error
	// Crashed and Hung say that the process gave no answer. The one error then tells how.
	Crashed, Hung bool
	// Lasting says that the provider would say the same again. A hang, or a death with no panic, may be the machine's doing.
	Lasting bool
}

// Path is attribute names joined by dots, without indexes and keys.
type Path = string

// Error is one of a provider's complaints.
type Error struct {
	Path Path
	// Text is the summary and the detail, on one line.
	Text string
}

// Said is the text of all the errors.
func (a Answer) Said() string {
	texts := make([]string, len(a.Errors))
	for i, err := range a.Errors {
		texts[i] = err.Text
	}
	return strings.Join(texts, "; ")
}

const longestError = 8 << 10

func answerOf(response message) (answer Answer) {
	answer.Legacy, answer.Lasting = response.flag("legacy_type_system"), true
	for _, name := range []protoreflect.Name{"upgraded_state", "planned_state"} {
		if !response.has(name) {
			continue
		}
		if value := response.child(name); value.has("msgpack") {
			answer.State = value.get("msgpack").Bytes()
		} else {
			answer.State, answer.IsJSON = value.get("json").Bytes(), true
		}
	}
	if response.has("requires_replace") {
		for path := range response.items("requires_replace") {
			answer.Replace = append(answer.Replace, pathOf(path))
		}
	}
	for diagnostic := range response.items("diagnostics") {
		if diagnostic.choice("severity") == "ERROR" {
			text := strings.TrimSuffix(diagnostic.text("summary")+": "+diagnostic.text("detail"), ": ")
			answer.Errors = append(answer.Errors, Error{pathOf(diagnostic.child("attribute")), strings.Join(strings.Fields(text[:min(len(text), longestError)]), " ")})
		}
	}
	// The SDKs walk their maps, and so give both in a new order each time.
	slices.Sort(answer.Replace)
	slices.SortFunc(answer.Errors, func(a, b Error) int { return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Path, b.Path)) })
	return answer
}

func pathOf(path message) Path {
	var names []string
	for step := range path.items("steps") {
		if step.has("attribute_name") {
			names = append(names, step.text("attribute_name"))
		}
	}
	return strings.Join(names, ".")
}
