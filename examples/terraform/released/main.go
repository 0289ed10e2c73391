// Command terraform-provider-acme is an invented provider, whose queues exist only in Terraform's state.
package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/id"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

func main() {
	plugin.Serve(&plugin.ServeOpts{ProviderFunc: newProvider})
}

func newProvider() *schema.Provider {
	return &schema.Provider{
		ResourcesMap: map[string]*schema.Resource{"acme_queue": resourceQueue()},
	}
}

func create(_ context.Context, data *schema.ResourceData, _ any) diag.Diagnostics {
	data.SetId(id.UniqueId())
	return nil
}
