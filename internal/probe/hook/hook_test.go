package hook

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/schemarelease/schemarelease/internal/client/declared"
)

// What the hook makes of each declaration is tested in package gosource, on providers that are really built.

// onFramework is a provider with the resources acme_topic and acme_broken.
type onFramework struct{ provider.Provider }

func (onFramework) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "acme"
}
func (onFramework) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}
func (onFramework) DataSources(context.Context) []func() datasource.DataSource               { return nil }

func (onFramework) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &named{name: "_broken"} },
		func() resource.Resource { return &named{name: "_topic"} },
	}
}

// named is a resource with no attributes. The schema of the one that is named so is broken.
type named struct {
	resource.Resource
	name string
}

func (n named) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + n.name
}

func (n named) Schema(context.Context, resource.SchemaRequest, *resource.SchemaResponse) {
	if n.name == "_broken" {
		panic("there is no schema")
	}
}

func TestBothHalvesOfAMuxedProviderAreRead(t *testing.T) {
	onSDK := &schema.Provider{
		Schema:       map[string]*schema.Schema{"token": {Type: schema.TypeString, DefaultFunc: schema.EnvDefaultFunc("ACME_TOKEN", "none")}},
		ResourcesMap: map[string]*schema.Resource{"acme_queue": {}},
	}
	upgraded, err := tf5to6server.UpgradeServer(t.Context(), onSDK.GRPCProvider)
	if err != nil {
		t.Fatal(err)
	}
	mux, err := tf6muxserver.NewMuxServer(t.Context(), func() tfprotov6.ProviderServer { return upgraded }, providerserver.NewProtocol6(onFramework{}))
	if err != nil {
		t.Fatal(err)
	}

	subjects := Read([]string{"ACME_OTHER", "ACME_TOKEN"}, reflect.ValueOf("an address"), reflect.ValueOf(mux.ProviderServer)).Subjects
	resources := subjects[declared.Resource]
	if len(resources) != 2 || resources["acme_queue"].Library != declared.SDKv2 || !strings.HasSuffix(resources["acme_topic"].File, "/hook_test.go") {
		t.Errorf("the resources are %+v", resources)
	}
	token := subjects[declared.ProviderBlock][""].Body.Child("token")
	if token.Default != `"none"` || !slices.Equal(token.Environment, []string{"ACME_TOKEN"}) {
		t.Errorf("the token is %+v", token)
	}
}

func TestChoicesAreReadFromEachFormOfError(t *testing.T) {
	takes := func(choice string) bool { return choice == "week day" || choice == "holiday" }
	both := []string{"week day", "holiday"}
	for refusal, want := range map[string][]string{
		`expected day to be one of [week day holiday], got x`:                          both,
		`expected day to be one of ["week day" "holiday"], got x`:                      both,
		`Attribute day value must be one of: ["\"week day\"" "\"holiday\""], got: "x"`: both,
		`expected day to be one of ["holiday" "see the manual"], got x`:                nil,
		`day has the wrong form`: nil,
	} {
		if got := ChoicesIn(refusal, takes); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", refusal, got)
		}
	}
}
