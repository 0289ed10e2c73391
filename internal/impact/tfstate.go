package impact

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

const howToPull = `"terraform state pull" or "tofu state pull"`

// readState reads raw state. It decodes nothing into types, since those errors could quote a value.
func (c *contents) readState(file source.File) {
	documents, problems := manifest.Documents(file)
	if c.Problems = append(c.Problems, problems...); len(problems) > 0 {
		return
	}
	if len(documents) == 0 {
		c.readStateDocument(file, document.Node{})
	}
	// A loop over several workspaces prints one state after another.
	for _, one := range documents {
		c.readStateDocument(file, one.Node)
	}
}

func (c *contents) readStateDocument(file source.File, root document.Node) {
	switch version := string(root.Get("version").Raw); {
	case root.Get("encrypted_data").Exists():
		c.fail("%s: the state is encrypted; give what %s prints", file.Name, howToPull)
	case root.Get("format_version").Exists():
		c.fail("%s: this is the output of a -json command, and not raw state; give what %s prints", file.Name, howToPull)
	case root.Get("terraform_version").Exists() && version != "4":
		c.fail("%s: only state of version 4 can be read, which Terraform has written since 0.12", file.Name)
	case version == "4":
		c.recognised = true
		for _, resource := range c.items(root.Get("resources")) {
			c.addStored(resource.Open())
		}
	case file.IsNamed || strings.HasSuffix(file.Path, ".tfstate"):
		c.fail("%s: this is neither a Terraform configuration nor raw state, such as %s prints", file.Name, howToPull)
	}
}

var (
	instanceKey  = regexp.MustCompile(`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`)
	providerType = regexp.MustCompile(`([^/"]+)"\]`)
)

func (c *contents) addStored(resource document.Node) {
	key := schema.Key{Kind: schema.KindResource, Name: resource.Get("type").Text()}
	if key.Name == "" {
		c.Problems = append(c.Problems, resource.Errorf("this resource has no type"))
		return
	}
	key.Provider, _, _ = strings.Cut(key.Name, "_")
	if match := providerType.FindStringSubmatch(resource.Get("provider").Text()); match != nil {
		key.Provider = match[1]
	}
	name := key.Name + "." + resource.Get("name").Text()
	if resource.Get("mode").Text() == "data" {
		key.Kind, name = schema.KindDataSource, "data."+name
	}
	name = strings.TrimPrefix(resource.Get("module").Text()+"."+name, ".")
	inConfiguration := instanceKey.ReplaceAllString(name, "")
	for _, item := range c.items(resource.Get("instances")) {
		instance, address := item.Open(), name
		if index := instance.Get("index_key"); index.Exists() {
			address += "[" + string(index.Raw) + "]"
		}
		add := func(key schema.Key, versionKey string, attributes document.Value) {
			version, _ := strconv.ParseUint(string(instance.Get(versionKey).Raw), 10, 64) // It is left out where it is 0.
			c.Objects = append(c.Objects, &usage.Object{
				Site: usage.SiteOf(instance.Value, address), Key: key, Name: inConfiguration,
				Stored:    &usage.Stored{Version: version, Attributes: attributes.Raw},
				Arguments: sync.OnceValue(func() *usage.Value { return usage.FromDocument(attributes, address, zeroAsNull) }),
			})
		}
		add(key, "schema_version", instance.Get("attributes").Value)
		if identity := instance.Get("identity"); identity.Exists() {
			add(schema.Key{Kind: schema.KindIdentity, Name: key.Name, Provider: key.Provider}, "identity_schema_version", identity.Value)
		}
	}
}

// zeroAsNull takes an empty value for one that was left out, which is how SDKv2 stores those.
func zeroAsNull(part document.Node) *usage.Value {
	switch string(part.Raw) {
	case `""`, "0", "false", "[]", "{}":
		return &usage.Value{Form: usage.Null}
	}
	return nil
}
