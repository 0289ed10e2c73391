package impact

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

var pulumiFile = regexp.MustCompile(`^(?:Pulumi(\..+)?|Main|PulumiPlugin)\.(?:ya?ml|json)$`)

// readPulumi reads projects, their stacks' settings and stack exports. The other files in a folder are the program's own.
func (c *contents) readPulumi(files []source.File) {
	for _, file := range files {
		name := pulumiFile.FindStringSubmatch(path.Base(file.Path))
		if name == nil && !file.IsNamed && !bytes.Contains(file.Data, []byte(`"urn:pulumi:`)) {
			continue
		}
		c.accountedFor[file.Name] = true
		documents, problems := manifest.Documents(file)
		c.Problems = append(c.Problems, problems...)

		isStacksSettings := name != nil && name[1] != ""
		if len(documents)+len(problems) == 0 {
			c.readPulumiDocument(file, document.Node{}, isStacksSettings)
		}
		// A loop over several stacks prints one export after another.
		for _, one := range documents {
			c.readPulumiDocument(file, one.Node, isStacksSettings)
		}
	}
}

// readPulumiDocument reads one document. isStacksSettings says that its file is named as Pulumi.dev.yaml is.
func (c *contents) readPulumiDocument(file source.File, root document.Node, isStacksSettings bool) {
	runtime := root.Get("runtime").Text() + root.Get("runtime").Open().Get("name").Text()
	if root.Get("runtime").Open().Get("options").Open().Get("compiler").Exists() {
		runtime = "a language that is compiled to YAML"
	}
	switch {
	case root.Get("deployment").Exists():
		c.readStack(root.Get("deployment").Open())
	case root.Get("checkpoint").Exists():
		c.readStack(root.Get("checkpoint").Open().Get("latest").Open())
	case runtime != "" && runtime != "yaml":
		c.NotFollowed = append(c.NotFollowed, finding.ProgramUnread{File: file.Path, Runtime: runtime})
		c.readSettings(root.Get("config").Open())
	case runtime == "yaml", root.Get("resources").IsObject(), root.Get("variables").IsObject():
		c.recognised = true
		c.readSettings(root.Get("config").Open())
		c.readProgram(root, "")
	case isStacksSettings, root.Get("config").IsObject():
		c.recognised = c.recognised || file.IsNamed
		c.readSettings(root.Get("config").Open())
	case file.IsNamed:
		c.fail(`%s: this is neither a Pulumi YAML program nor what "pulumi stack export" prints`, file.Name)
	}
}

// quotedScalar matches the numbers and booleans that pulumi config set stores as text.
var quotedScalar = regexp.MustCompile(`^(?:true|false|\d+)$`)

// readSettings makes a provider of the keys such as acme:region. It may get others from elsewhere.
func (c *contents) readSettings(config document.Node) {
	name := c.old.Package.Name
	settings := &usage.Value{Site: usage.SiteOf(config.Value, "config"), Form: usage.Record, Members: map[string]*usage.Value{}, Partial: true}
	for _, member := range config.Members {
		if key, isOurs := strings.CutPrefix(member.Name, name+":"); isOurs {
			// A project wraps the value.
			if inner := member.Open().Get("value"); inner.Exists() {
				member = inner
			}
			settings.Members[key] = usage.FromDocument(member.Value, "config", func(part document.Node) *usage.Value {
				if part.Get("secure").Exists() {
					return &usage.Value{Doubt: "it is a secret"}
				} else if quotedScalar.MatchString(part.Text()) {
					return &usage.Value{Form: usage.Scalar, Literal: part.Text()}
				}
				return nil
			})
		}
	}
	if len(settings.Members) > 0 {
		c.Objects = append(c.Objects, &usage.Object{
			Site: settings.Site, Key: c.tokenKey(schema.KindResource, "pulumi:providers:"+name), Role: schema.Config,
			Arguments: func() *usage.Value { return settings },
		})
	}
}

// tokenKey spells out a token as Pulumi YAML does: acme:Queue is acme:index:Queue or acme:index/queue:Queue.
func (c *contents) tokenKey(kind schema.SubjectKind, token string) schema.Key {
	parts := strings.Split(token, ":")
	if len(parts) == 2 {
		parts = slices.Insert(parts, 1, "index")
	}
	if strings.HasPrefix(token, "pulumi:providers:") {
		kind = schema.KindProvider
	}
	if len(parts) == 3 && parts[2] != "" {
		file := strings.ToLower(parts[2][:1]) + parts[2][1:]
		for _, name := range []string{strings.Join(parts, ":"), parts[0] + ":" + parts[1] + "/" + file + ":" + parts[2]} {
			if key := (schema.Key{Kind: kind, Name: name}); c.old.Entries[key] != nil {
				return key
			}
		}
	}
	return schema.Key{Kind: kind, Name: token}
}

// signature marks a secret, an asset or a reference in a stack's state.
const signature = "4dabf18193072939515e22adb298388d"

func (c *contents) readStack(deployment document.Node) {
	c.recognised = true
	for _, item := range c.items(deployment.Get("resources")) {
		resource := item.Open()
		urn, key := resource.Get("urn").Text(), c.tokenKey(schema.KindResource, resource.Get("type").Text())
		if urn == "" || key.Name == "" {
			c.Problems = append(c.Problems, resource.Errorf("this resource lacks its urn or its type"))
			continue
		}
		c.Objects = append(c.Objects, &usage.Object{
			Site: usage.SiteOf(resource.Value, urn), Key: key, Role: schema.Inputs, Name: urn[strings.LastIndex(urn, ":")+1:], Stored: &usage.Stored{},
			Arguments: sync.OnceValue(func() *usage.Value { return storedInputs(resource, urn, key.Kind == schema.KindProvider) }),
		})
	}
}

// storedInputs are those that the program gave. A stack may keep none of a component's, nor of a resource that is only read.
func storedInputs(resource document.Node, urn string, isProvider bool) *usage.Value {
	inputs, at := resource.Get("inputs"), usage.SiteOf(resource.Value, urn)
	switch isComponent := string(resource.Get("custom").Raw) != "true"; {
	case string(resource.Get("external").Raw) == "true", isComponent && len(inputs.Open().Members) == 0:
		return &usage.Value{Site: at}
	case !inputs.Exists():
		return &usage.Value{Site: at, Form: usage.Record}
	}
	value := usage.FromDocument(inputs.Value, urn, func(part document.Node) *usage.Value {
		switch {
		case part.Get(signature).Exists():
			return &usage.Value{Doubt: "it is a secret, an asset or a reference"}
		case isProvider && part.Text() != "":
			return &usage.Value{Doubt: "a provider's settings are stored as text"}
		}
		return nil
	})
	dropDefaults(value)
	return value
}

// dropDefaults takes out the inputs that a bridged provider has filled in, and lists as such.
func dropDefaults(v *usage.Value) {
	if listed := v.Members["__defaults"]; listed != nil {
		for _, name := range listed.Items {
			delete(v.Members, strings.Trim(name.Literal, `"`))
		}
		delete(v.Members, "__defaults")
	}
	for _, part := range v.Parts() {
		dropDefaults(part)
	}
}
