package gosource_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/testkit/goprovider"
)

// onSDK is a resource on SDKv2 with some attributes.
func onSDK(attributes string) string {
	return goprovider.SDKResource + "Schema: map[string]*schema.Schema{\n" + attributes + "\n},\n"
}

// sdkText is an optional string attribute on SDKv2.
func sdkText(name, settings string) string {
	return fmt.Sprintf("%q: {Type: schema.TypeString, Optional: true, %s},\n", name, settings)
}

// sdkRule is the optional block "rule", of at most one item on SDKv2.
func sdkRule(settings, attributes string) string {
	const block = "%q: {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: map[string]*schema.Schema{%s}}, %s},\n"
	return fmt.Sprintf(block, "rule", attributes, settings)
}

// inProviderBlock is a provider on SDKv2 with the argument "token", and some further declarations.
func inProviderBlock(settings, declarations string) string {
	return goprovider.SDKProvider + sdkText("token", settings) + "---\n" + declarations
}

// onFramework is a resource on the framework with an id, some attributes, and further declarations.
func onFramework(attributes string, declarations ...string) string {
	const id = `"id": schema.StringAttribute{Computed: true},`
	return goprovider.FrameworkResource + "Attributes: map[string]schema.Attribute{" + id + "\n" + attributes + "\n},\n---\n" + strings.Join(declarations, "\n")
}

// frameworkText is an optional, computed string attribute on the framework.
func frameworkText(name, settings string) string {
	return fmt.Sprintf("%q: schema.StringAttribute{Optional: true, Computed: true, %s},\n", name, settings)
}

func modifiers(list string) string  { return "PlanModifiers: []planmodifier.String{" + list + "}" }
func validators(list string) string { return "Validators: []validator.String{" + list + "}" }

// ownModifier declares a plan modifier that the framework does not ship.
const ownModifier = `
type own struct{ planmodifier.String }
`

// rules is a list of nested objects on the framework.
func rules(settings, attributes string) string {
	const list = `"rule": schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{%s}}, %s},`
	return fmt.Sprintf(list, attributes, settings)
}

// retry is a nested object on the framework whose attributes all have the value 1 in its default.
func retry(names ...string) string {
	var attributes, kinds, values string
	for _, name := range names {
		attributes += fmt.Sprintf("%q: schema.Int64Attribute{Optional: true},", name)
		kinds += fmt.Sprintf("%q: types.Int64Type,", name)
		values += fmt.Sprintf("%q: types.Int64Value(1),", name)
	}
	return fmt.Sprintf(`"retry": schema.SingleNestedAttribute{Optional: true, Computed: true, Attributes: map[string]schema.Attribute{%s},
		Default: objectdefault.StaticValue(types.ObjectValueMust(map[string]attr.Type{%s}, map[string]attr.Value{%s}))},`, attributes, kinds, values)
}

// identity declares the identity of a resource on the framework.
func identity(version int) string {
	return fmt.Sprintf(`func (*queue) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
		resp.IdentitySchema = identityschema.Schema{Version: %d, Attributes: map[string]identityschema.Attribute{
			"name": identityschema.StringAttribute{RequiredForImport: true}}}
	}`, version)
}

var (
	aAndB         = sdkText("a", "") + sdkText("b", "")
	cAndD         = sdkText("c", "") + sdkText("d", "")
	exactlyOneOfB = sdkText("a", `ExactlyOneOf: []string{"a", "b"}`) + sdkText("b", `ExactlyOneOf: []string{"a", "b"}`)
)

// changes has pairs of providers, with all that their comparison has to find. The rules' own cases have the plainest ones.
var changes = map[string]struct {
	before, after string
	want          []string
}{
	"a default in a block": {
		onSDK(sdkRule("", sdkText("mode", `Default: "fast"`))), onSDK(sdkRule("", sdkText("mode", ""))),
		[]string{`default-changed: attribute rule.mode lost its default of "fast"`},
	},
	"an empty default, which SDKv2 takes for none": {onSDK(aAndB), onSDK(sdkText("a", `Default: ""`) + sdkText("b", "")), nil},
	"a default for what was required": {
		onSDK(`"a": {Type: schema.TypeString, Required: true},`), onSDK(sdkText("a", `Default: "x"`)),
		[]string{"input-optional: attribute a is no longer required"},
	},
	"a default from the clock": {
		onSDK(sdkText("a", `Default: "x"`)), onSDK(sdkText("a", `DefaultFunc: func() (any, error) { return time.Now().String(), nil }`)), nil,
	},
	"a new default that replaces": {
		onSDK(aAndB), onSDK(aAndB + sdkText("zone", `Default: "north", ForceNew: true`)),
		[]string{`replacing-input-added: attribute zone is new, defaults to "north" and forces replacement`},
	},
	"a block that replaces, with all in it": {
		onSDK(sdkRule("", sdkText("mode", ""))), onSDK(sdkRule("ForceNew: true", sdkText("mode", "ForceNew: true"))),
		[]string{"replacement-forced: block rule now forces replacement"},
	},
	"another environment variable": {
		inProviderBlock(`DefaultFunc: schema.MultiEnvDefaultFunc([]string{"ACME_TOKEN", "TOKEN"}, nil)`, ""),
		inProviderBlock(`DefaultFunc: func() (any, error) { return os.Getenv("TOKEN") + os.Getenv("ACME_KEY"), nil }`, ""),
		[]string{"default-changed: attribute token no longer takes its default from the environment variable ACME_TOKEN, but from ACME_KEY"},
	},
	"an environment variable that code now reads": {
		inProviderBlock(`DefaultFunc: schema.EnvDefaultFunc("ACME_TOKEN", nil)`, ""), inProviderBlock("", `var token = os.Getenv("ACME_TOKEN")`), nil,
	},
	"a default as a text, for a number": {
		onSDK(`"port": {Type: schema.TypeInt, Optional: true, Default: 5432},`), onSDK(`"port": {Type: schema.TypeInt, Optional: true, Default: "5432"},`), nil,
	},
	"diff suppression that moves to the block": {
		onSDK(sdkRule("", sdkText("mode", "DiffSuppressFunc: ignoreCase"))), onSDK(sdkRule("DiffSuppressFunc: ignoreCase", sdkText("mode", ""))), nil,
	},
	"a need and a conflict that others implied": {
		onSDK(sdkText("a", `RequiredWith: []string{"b"}`) + sdkText("b", `RequiredWith: []string{"c"}, ConflictsWith: []string{"d"}`) + cAndD),
		onSDK(sdkText("a", `RequiredWith: []string{"b", "c"}, ConflictsWith: []string{"d"}`) + sdkText("b", `RequiredWith: []string{"c"}`) + cAndD),
		nil,
	},
	"choices of numbers, from a ValidateDiagFunc": {
		onSDK(`"size": {Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntInSlice([]int{1, 2, 4})},`),
		onSDK(`"size": {Type: schema.TypeInt, Optional: true, ValidateDiagFunc: validation.ToDiagFunc(validation.IntInSlice([]int{1, 4}))},`),
		[]string{"enum-value-removed: attribute size no longer takes 2"},
	},
	"choices and limits of a list": {
		onSDK(`"days": {Type: schema.TypeList, Optional: true,
			Elem: &schema.Schema{Type: schema.TypeString, ValidateFunc: validation.StringInSlice([]string{"week day", "holiday"}, false)}},`),
		onSDK(`"days": {Type: schema.TypeList, Optional: true, MinItems: 1,
			Elem: &schema.Schema{Type: schema.TypeString, ValidateFunc: validation.StringInSlice([]string{"holiday"}, false)}},`),
		[]string{"constraint-tightened: attribute days raised its min_items from 0 to 1", `enum-value-removed: attribute days no longer takes "week day"`},
	},
	"choices that gain an alternative": {
		onSDK(sdkText("a", `ValidateFunc: validation.StringInSlice([]string{"x", "y"}, false)`)),
		onSDK(sdkText("a", `ValidateFunc: validation.Any(validation.StringInSlice([]string{"x"}, false), validation.StringLenBetween(1, 1))`)), nil,
	},
	"choices for free text": {
		onSDK(sdkText("a", "")), onSDK(sdkText("a", `ValidateFunc: validation.StringInSlice([]string{"x", "y"}, false)`)),
		[]string{`value-refused: attribute a must now be one of "x" or "y"`},
	},
	"exactly one": {
		onSDK(aAndB), onSDK(exactlyOneOfB),
		[]string{"constraint-tightened: resource acme_queue now needs a or b", "constraint-tightened: attribute a can no longer be set together with b"},
	},
	"a choice between an old attribute and a new one": {
		onSDK(`"a": {Type: schema.TypeString, Required: true},`), onSDK(exactlyOneOfB),
		[]string{"input-optional: attribute a is no longer required", "property-added: attribute b was added"},
	},
	"a conflict that its blocks had": {
		onSDK(sdkText("a", `ConflictsWith: []string{"rule"}`) + sdkRule("", sdkText("mode", ""))),
		onSDK(sdkText("a", "") + sdkRule("", sdkText("mode", `ConflictsWith: []string{"a"}`))), nil,
	},
	"a need that code had": {
		onSDK(aAndB) + "ValidateRawResourceConfigFuncs: []schema.ValidateRawResourceConfigFunc{nil},\n",
		onSDK(sdkText("a", `RequiredWith: []string{"b"}`) + sdkText("b", "")),
		[]string{"value-refused: attribute a now needs b, which code that is now gone may have demanded already"},
	},
	"a need inside a block": {
		onSDK(sdkRule("", aAndB)), onSDK(sdkRule("", sdkText("a", `RequiredWith: []string{"rule.0.b"}`)+sdkText("b", ""))),
		[]string{"constraint-tightened: attribute rule.a now needs rule.b"},
	},
	"a first timeout, below SDKv2's own": {
		onSDK(aAndB), onSDK(aAndB) + "Timeouts: &schema.ResourceTimeout{Create: schema.DefaultTimeout(time.Hour), Delete: schema.DefaultTimeout(time.Minute)},\n",
		[]string{"timeout-shortened: resource acme_queue has a delete timeout of 1 minute instead of 20 minutes", "property-added: block timeouts was added"},
	},
	"a version with its upgrader": {
		onSDK(aAndB), onSDK(aAndB) + "SchemaVersion: 1, StateUpgraders: []schema.StateUpgrader{{Version: 0}},\n",
		[]string{"state-version-raised: resource acme_queue raised its state version from 0 to 1"},
	},

	"a move to the framework that keeps everything": {
		onSDK(sdkText("a", `Computed: true, ForceNew: true, ConflictsWith: []string{"b"}, ValidateFunc: validation.StringInSlice([]string{"x"}, false)`) +
			sdkText("b", "Computed: true")),
		onFramework(frameworkText("a", modifiers("stringplanmodifier.RequiresReplace()")+","+validators(`stringvalidator.OneOf("x")`))+frameworkText("b", ""),
			`func (*queue) ConfigValidators(context.Context) []resource.ConfigValidator {
				return []resource.ConfigValidator{resourcevalidator.Conflicting(path.MatchRoot("b"), path.MatchRoot("a"))}
			}`),
		[]string{"protocol-raised: provider acme now speaks version 6 of the plugin protocol instead of 5"},
	},
	"a static default": {
		onFramework(frameworkText("a", `Default: stringdefault.StaticString("<x>")`)), onFramework(frameworkText("a", `Default: stringdefault.StaticString("y")`)),
		[]string{`default-changed: attribute a now defaults to "y" instead of "<x>"`},
	},
	"a default that gains an attribute": {onFramework(retry("count")), onFramework(retry("count", "delay")), []string{"property-added: attribute retry.delay was added"}},
	"a replacement on a condition": {
		onFramework(frameworkText("a", "")), onFramework(frameworkText("a", modifiers(`stringplanmodifier.RequiresReplaceIf(nil, "", "")`))),
		[]string{"replacement-forced: attribute a now forces replacement for some changes"},
	},
	"a replacement for removal too": {
		onFramework(frameworkText("a", modifiers("stringplanmodifier.RequiresReplaceIfConfigured()"))),
		onFramework(frameworkText("a", modifiers("stringplanmodifier.RequiresReplace()"))),
		[]string{"replacement-forced: attribute a now forces replacement when it is removed"},
	},
	"a stock modifier in place of the provider's own": {
		onFramework(frameworkText("a", modifiers("own{}")), ownModifier), onFramework(frameworkText("a", modifiers("stringplanmodifier.RequiresReplace()"))), nil,
	},
	"the provider's own modifier in place of UseStateForUnknown": {
		onFramework(frameworkText("a", modifiers("stringplanmodifier.UseStateForUnknown()"))), onFramework(frameworkText("a", modifiers("own{}")), ownModifier), nil,
	},
	"a relative path and a size in a list of objects": {
		onFramework(rules("", frameworkText("a", "")+frameworkText("b", ""))),
		onFramework(rules("Validators: []validator.List{listvalidator.SizeAtMost(3)}",
			frameworkText("a", validators(`stringvalidator.AlsoRequires(path.MatchRelative().AtParent().AtName("b"))`))+frameworkText("b", ""))),
		[]string{"constraint-tightened: attribute rule now has a max_items of 3", "constraint-tightened: attribute rule.a now needs rule.b"},
	},
	"an identity without an upgrader": {
		onFramework("", identity(0)), onFramework("", identity(1)),
		[]string{
			"upgrader-missing: identity acme_queue has no upgrader from version 0, which the old release stores",
			"state-version-raised: identity acme_queue raised its state version from 0 to 1",
		},
	},
}

func TestWhatTheDeclarationsOfRealLibrariesShow(t *testing.T) {
	var scraps []string
	for _, c := range changes {
		scraps = append(scraps, c.before, c.after)
	}
	built := goprovider.Build(t, scraps...)

	for name, c := range changes {
		result, err := compare.Sets(built[c.before], built[c.after])
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range result.Findings {
			got = append(got, string(f.Rule)+": "+phrase.Message(&f))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\n%s\nwant:\n%s", name, strings.Join(got, "\n"), strings.Join(c.want, "\n"))
		}
	}
}

// The names of variables are gathered from a whole checkout, so each of these providers is built by itself.
func TestAVariableWhoseNameLeavesTheCode(t *testing.T) {
	before := inProviderBlock(`DefaultFunc: schema.EnvDefaultFunc("ACME_TOKEN", nil)`, "")
	old := goprovider.Build(t, before)[before]
	for after, wantFindings := range map[string]int{
		inProviderBlock("", `// It was "ACME_TOKEN".`):                                                       1,
		inProviderBlock(`DefaultFunc: schema.EnvDefaultFunc(prefix+"TOKEN", nil)`, `const prefix = "ACME_"`): 0,
	} {
		result, err := compare.Sets(old, goprovider.Build(t, after)[after])
		if err != nil || len(result.Findings) != wantFindings {
			t.Errorf("%s: %+v, %v", after, result.Findings, err)
		}
	}
}
