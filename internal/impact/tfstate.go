package impact

import (
	"strconv"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// howToPull names, for errors, the commands that print raw state.
const howToPull = `"terraform state pull" or "tofu state pull"`

// readState reads a file of raw Terraform state. A loop over workspaces prints one state after another, so the
// file may hold several. Nothing is decoded into Go types, since a decoder's errors could quote a secret value.
func (u *userFiles) readState(file source.File) {
	documents, problems := manifest.Documents(file)
	if len(problems) > 0 {
		u.Problems = append(u.Problems, problems...)
		return
	}

	// An empty file is read as one empty document, so that it is reported like any other that is no state.
	if len(documents) == 0 {
		u.readStateDocument(file, document.Node{})
	}
	for _, state := range documents {
		u.readStateDocument(file, state.Node)
	}
}

// readStateDocument adds the resources of one state. For a document that is something else, such as encrypted state
// or the output of "terraform show -json", it records a problem that says what to give instead.
func (u *userFiles) readStateDocument(file source.File, root document.Node) {
	isVersion4 := string(root.Get("version").Raw) == "4"

	switch {
	case root.Get("encrypted_data").Exists():
		u.addProblem("%s: the state is encrypted; give what %s prints", file.Name, howToPull)
	case root.Get("format_version").Exists():
		u.addProblem("%s: this is the output of a -json command, and not raw state; give what %s prints", file.Name, howToPull)
	case isVersion4:
		u.hasUsableFile = true
		for _, resource := range u.itemsOf(root.Get("resources")) {
			u.readStateResource(resource.Open())
		}
	case root.Get("terraform_version").Exists():
		u.addProblem("%s: only state of version 4 can be read, which Terraform has written since 0.12", file.Name)
	case file.IsNamed || strings.HasSuffix(file.Path, ".tfstate"):
		u.addProblem("%s: this is neither a Terraform configuration nor raw state, such as %s prints", file.Name, howToPull)
	}
}

// instanceKey matches the [0] or ["eu"] that count and for_each add to an address.
var instanceKey = lazyregexp.New(`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`)

// readStateResource adds an object for each instance of a resource in Terraform state. An instance's
// identity becomes an object of its own, since it is a subject of its own, with its own state version.
func (u *userFiles) readStateResource(resource document.Node) {
	key := keyInState(resource)
	if key.Name == "" {
		u.Problems = append(u.Problems, resource.Errorf("this resource has no type"))
		return
	}
	identityKey := schema.Key{Kind: schema.KindIdentity, Name: key.Name, Provider: key.Provider}
	resourceAddress := addressInState(resource, key)
	nameInCode := instanceKey.ReplaceAllString(resourceAddress, "")

	for _, item := range u.itemsOf(resource.Get("instances")) {
		instance := item.Open()
		address := resourceAddress
		if index := instance.Get("index_key"); index.Exists() {
			address += "[" + string(index.Raw) + "]"
		}
		site := usage.SiteOf(instance.Value, address)

		u.addStateObject(site, key, nameInCode, instance.Get("attributes").Value, instance.Get("schema_version").Value)
		if identity := instance.Get("identity"); identity.Exists() {
			u.addStateObject(site, identityKey, nameInCode, identity.Value, instance.Get("identity_schema_version").Value)
		}
	}
}

// providerType captures "acme" in provider["registry.terraform.io/example/acme"].
var providerType = lazyregexp.New(`([^/"]+)"\]`)

// keyInState returns the subject of a resource in Terraform state. Its provider is the one that
// the state names or, failing that, the first word of its type, which is Terraform's own default.
func keyInState(resource document.Node) schema.Key {
	key := schema.Key{Kind: schema.KindResource, Name: resource.Get("type").Text()}
	if resource.Get("mode").Text() == "data" {
		key.Kind = schema.KindDataSource
	}

	if match := providerType.FindStringSubmatch(resource.Get("provider").Text()); match != nil {
		key.Provider = match[1]
	} else {
		key.Provider, _, _ = strings.Cut(key.Name, "_")
	}
	return key
}

// addressInState returns the address of a resource in Terraform state, such as module.app["eu"].data.acme_queue.jobs.
func addressInState(resource document.Node, key schema.Key) string {
	address := key.Name + "." + resource.Get("name").Text()
	if key.Kind == schema.KindDataSource {
		address = "data." + address
	}
	if module := resource.Get("module").Text(); module != "" {
		address = module + "." + address
	}
	return address
}

// addStateObject adds an object that Terraform has in state, with its stored attributes and their state version.
// nameInCode is its address without instance keys, by which it is paired with its configuration.
func (u *userFiles) addStateObject(site usage.Site, key schema.Key, nameInCode string, attributes, version document.Value) {
	stateVersion, _ := strconv.ParseUint(string(version.Raw), 10, 64) // State leaves the version out where it is 0.

	u.Objects = append(u.Objects, &usage.Object{
		Site:      site,
		Key:       key,
		Name:      nameInCode,
		Stored:    &usage.Stored{Version: stateVersion, Attributes: attributes.Raw},
		Arguments: sync.OnceValue(func() *usage.Value { return usage.FromDocument(attributes, site.Address, zeroAsNull) }),
	})
}

// zeroAsNull is a usage.Override that reads an empty value in state, such as "" or 0, as null.
// Providers built on SDKv2 store such values for the attributes that a configuration leaves out.
func zeroAsNull(part document.Node) *usage.Value {
	switch string(part.Raw) {
	case `""`, "0", "false", "[]", "{}":
		return &usage.Value{Form: usage.Null}
	}
	return nil
}
