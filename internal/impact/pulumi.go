package impact

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

var (
	// pulumiFileName matches the files that Pulumi itself reads in a project's folder.
	pulumiFileName = regexp.MustCompile(`^(?:Pulumi(?:\..+)?|Main|PulumiPlugin)\.(?:ya?ml|json)$`)
	// stackConfigName matches those of them that hold a stack's config, such as Pulumi.dev.yaml.
	stackConfigName = regexp.MustCompile(`^Pulumi\..+\.(?:ya?ml|json)$`)
)

// readPulumi reads Pulumi projects, their stacks' config and stack exports. A loop over stacks prints one export
// after another, so a file may hold several. Any other file in a folder is the program's own data, and is passed over.
func (u *userFiles) readPulumi(files []source.File) {
	for _, file := range files {
		if !file.IsNamed && !looksLikePulumiFile(file) {
			continue
		}
		u.accountedFor[file.Name] = true

		documents, problems := manifest.Documents(file)
		u.Problems = append(u.Problems, problems...)

		// An empty file is read as one empty document, so that it is reported if the user named it.
		if len(documents) == 0 && len(problems) == 0 {
			u.readPulumiDocument(file, document.Node{})
		}
		for _, doc := range documents {
			u.readPulumiDocument(file, doc.Node)
		}
	}
}

// looksLikePulumiFile reports whether a file that was found in a folder has one of the names that Pulumi reads, or else
// holds a URN, as a stack's export does. Other files there are the program's own data, and are skipped.
func looksLikePulumiFile(file source.File) bool {
	return pulumiFileName.MatchString(path.Base(file.Path)) || bytes.Contains(file.Data, []byte(`"urn:pulumi:`))
}

// readPulumiDocument recognises by its keys whether a document is a Pulumi stack's state, a project or a stack's config,
// and adds the objects in it. For a project in a language other than YAML, only the config is read, and a gap says so.
// Anything else is an error if the user named the file, and is skipped if it was only found in a folder.
func (u *userFiles) readPulumiDocument(file source.File, root document.Node) {
	runtime := root.Get("runtime").Open()
	// A project writes "runtime: yaml", or "runtime: {name: yaml, options: …}".
	language := runtime.Text() + runtime.Get("name").Text()
	hasCompiler := runtime.Get("options").Open().Get("compiler").Exists()
	config := root.Get("config").Open()

	switch {
	case root.Get("deployment").Exists():
		u.readStack(root.Get("deployment").Open())
	case root.Get("checkpoint").Exists():
		u.readStack(root.Get("checkpoint").Open().Get("latest").Open())
	case hasCompiler:
		u.NotFollowed = append(u.NotFollowed, finding.ProgramUnread{File: file.Path, Runtime: compiledToYAML})
		u.readPulumiConfig(config)
	case language != "" && language != "yaml":
		u.NotFollowed = append(u.NotFollowed, finding.ProgramUnread{File: file.Path, Runtime: language})
		u.readPulumiConfig(config)
	case language == "yaml" || root.Get("resources").IsObject() || root.Get("variables").IsObject():
		u.hasUsableFile = true
		u.readPulumiConfig(config)
		u.readProgram(root, "")
	case config.IsObject() || stackConfigName.MatchString(path.Base(file.Path)):
		// Config alone is not what the user meant to have checked, unless the user named that very file.
		if file.IsNamed {
			u.hasUsableFile = true
		}
		u.readPulumiConfig(config)
	case file.IsNamed:
		u.addProblem(`%s: this is neither a Pulumi YAML program nor what "pulumi stack export" prints`, file.Name)
	}
}

// compiledToYAML stands for the language of a project whose YAML is made by a compiler, as it is from CUE.
const compiledToYAML = "a language that is compiled to YAML"

// providerTokenPrefix, followed by a package's name, is the token of that package's provider.
const providerTokenPrefix = "pulumi:providers:"

// readPulumiConfig adds an object for the package's default provider, whose arguments are the config's keys for that
// package, such as acme:region. They are marked as partial, since a project and its stack may each give some.
func (u *userFiles) readPulumiConfig(config document.Node) {
	const address = "config"
	packageName := u.old.Package.Name

	settings := map[string]*usage.Value{}
	for _, entry := range config.Members {
		name, isOfPackage := strings.CutPrefix(entry.Name, packageName+":")
		if !isOfPackage {
			continue
		}
		// A project's file has "acme:region: {value: eu}", where a stack's has "acme:region: eu".
		value := entry.Value
		if wrapped := entry.Open().Get("value"); wrapped.Exists() {
			value = wrapped.Value
		}
		settings[name] = usage.FromDocument(value, address, overrideInConfig)
	}
	if len(settings) == 0 {
		return
	}

	arguments := &usage.Value{Site: usage.SiteOf(config.Value, address), Form: usage.Record, Members: settings, Partial: true}
	u.Objects = append(u.Objects, &usage.Object{
		Site:      arguments.Site,
		Key:       u.keyOfToken(schema.KindProvider, providerTokenPrefix+packageName),
		Role:      schema.Config,
		Arguments: func() *usage.Value { return arguments },
	})
}

// numberOrBoolean matches the text of a whole number or a boolean.
var numberOrBoolean = regexp.MustCompile(`^(?:true|false|\d+)$`)

// overrideInConfig is the usage.Override for Pulumi's config. An encrypted value is unknown.
// A string such as "3" or "true" is read as a number or a boolean, since "pulumi config set" stores those as text.
func overrideInConfig(part document.Node) *usage.Value {
	switch {
	case part.Get("secure").Exists():
		return &usage.Value{Form: usage.Unknown, Doubt: doubtSecret}
	case numberOrBoolean.MatchString(part.Text()):
		return &usage.Value{Form: usage.Scalar, Literal: part.Text()}
	}
	return nil
}

// keyOfToken returns the subject that a user's Pulumi token stands for. The token may be
// a short form of the old schema's. One that the schema lacks in every spelling is kept as it is.
func (u *userFiles) keyOfToken(kind schema.SubjectKind, token string) schema.Key {
	if strings.HasPrefix(token, providerTokenPrefix) {
		kind = schema.KindProvider
	}

	for _, spelling := range fullSpellings(token) {
		key := schema.Key{Kind: kind, Name: spelling}
		if u.old.Entries[key] != nil {
			return key
		}
	}
	return schema.Key{Kind: kind, Name: token}
}

// fullSpellings lists the tokens that Pulumi YAML tries for the one in a program, in order.
// For acme:Queue those are acme:index:Queue and acme:index/queue:Queue. A malformed token has none.
func fullSpellings(token string) []string {
	parts := strings.Split(token, ":")
	if len(parts) == 2 {
		parts = slices.Insert(parts, 1, "index")
	}
	if len(parts) != 3 || parts[2] == "" {
		return nil
	}

	module := parts[0] + ":" + parts[1]
	name := parts[2]
	lowerCamelName := strings.ToLower(name[:1]) + name[1:]
	return []string{module + ":" + name, module + "/" + lowerCamelName + ":" + name}
}
