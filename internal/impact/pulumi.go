package impact

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

var (
	// pulumiFileName matches the files that Pulumi itself reads in a project's folder.
	pulumiFileName = lazyregexp.New(`^(?:Pulumi(?:\..+)?|Main|PulumiPlugin)\.(?:ya?ml|json)$`)
	// stackConfigName matches those of them that hold a stack's config, such as Pulumi.dev.yaml.
	stackConfigName = lazyregexp.New(`^Pulumi\..+\.(?:ya?ml|json)$`)
)

// pluginFileName is the file that makes its folder a plugin, whose components other programs use.
const pluginFileName = "PulumiPlugin.yaml"

// pulumiReader reads the files of Pulumi projects into the user's objects and reads.
type pulumiReader struct {
	*userFiles
	tokens *tokenIndex
	// projects has the projects that the files declare, by the paths of their own files and of their programs.
	projects map[string]*pulumiProject
	// stackUsesPackage has the projects of which a stack was given, by name. The value says whether any such stack uses
	// the package.
	stackUsesPackage map[string]bool
}

// pulumiDocument is one document of a file that belongs to Pulumi.
type pulumiDocument struct {
	file source.File
	root document.Node
}

// readPulumi reads Pulumi projects, their stacks' config and stack exports. A loop over stacks prints one export
// after another, so a file may hold several. Any other file in a folder is the program's own data, and is passed over.
func (u *userFiles) readPulumi(files []source.File) {
	documents := u.parsePulumiFiles(files)
	r := pulumiReader{userFiles: u, tokens: newTokenIndex(u.old), projects: projectsIn(documents), stackUsesPackage: map[string]bool{}}
	for _, doc := range documents {
		r.readDocument(doc.file, doc.root)
	}
	r.addGapsOfPrograms(documents)
	r.addBlindSpotsOfPrograms()
}

// parsePulumiFiles returns the documents of those files that the user named, or that look like Pulumi's.
func (u *userFiles) parsePulumiFiles(files []source.File) []pulumiDocument {
	// The runtime merges all the YAML files in a plugin's folder, so any of them may define components.
	isPluginFolder := map[string]bool{}
	for _, file := range files {
		if path.Base(file.Path) == pluginFileName {
			isPluginFolder[path.Dir(file.Path)] = true
		}
	}

	var parsed []pulumiDocument
	for _, file := range files {
		isOfPlugin := isPluginFolder[path.Dir(file.Path)] && path.Ext(file.Path) == ".yaml"
		if !file.IsNamed && !isOfPlugin && !looksLikePulumiFile(file) {
			continue
		}
		u.accountedFor[file.Name] = true

		documents, problems := manifest.Documents(file)
		u.Problems = append(u.Problems, problems...)

		// An empty file is read as one empty document, so that it is reported if the user named it.
		if len(documents) == 0 && len(problems) == 0 {
			parsed = append(parsed, pulumiDocument{file: file})
		}
		for _, doc := range documents {
			parsed = append(parsed, pulumiDocument{file: file, root: doc.Node})
		}
	}
	return parsed
}

// looksLikePulumiFile reports whether a file that was found in a folder has one of the names that Pulumi reads, or else
// holds a URN, as a stack's export does. Other files there are the program's own data, and are skipped.
func looksLikePulumiFile(file source.File) bool {
	return pulumiFileName.MatchString(path.Base(file.Path)) || bytes.Contains(file.Data, []byte(`"urn:pulumi:`))
}

// readDocument recognises by its keys whether a document is a Pulumi stack's state, a project or a stack's config,
// and adds the objects in it. For a project in a language other than YAML, only the config is read.
// Anything else is an error if the user named the file, and is skipped if it was only found in a folder.
func (r pulumiReader) readDocument(file source.File, root document.Node) {
	language := languageOf(root)
	config := root.Get("config").Open()

	switch {
	case root.Get("deployment").Exists():
		r.readStack(root.Get("deployment").Open())
	case root.Get("checkpoint").Exists():
		r.readStack(root.Get("checkpoint").Open().Get("latest").Open())
	case language != "" && language != yamlRuntime:
		r.readConfig(config)
	case language == yamlRuntime || declaresProgram(root):
		r.hasUsableFile = true
		r.readConfig(config)
		r.readProgramFile(file, root)
	case config.IsObject() || stackConfigName.MatchString(path.Base(file.Path)):
		// Config alone is not what the user meant to have checked, unless the user named that very file.
		if file.IsNamed {
			r.hasUsableFile = true
		}
		r.readConfig(config)
		if root.Get("environment").Exists() {
			r.BlindSpots = append(r.BlindSpots, usage.BlindSpot{Why: finding.ConfiguredElsewhere, CouldTouch: r.affectsProviderSettings})
		}
	case file.IsNamed:
		r.addProblem(`%s: this is neither a Pulumi YAML program nor what "pulumi stack export" prints`, file.Name)
	}
}

// affectsProviderSettings reports whether a change is to a Pulumi provider's settings, or to a type that those use.
// Such a change stays undecided if a stack imports its config from Pulumi ESC, a service whose contents are not among
// the files. It reports false for a change that breaks only some languages' SDKs, since config uses no SDK.
func (r pulumiReader) affectsProviderSettings(change *finding.Finding) bool {
	isProvider := func(key schema.Key) bool { return key.Kind == schema.KindProvider }
	return change.AffectsEverySDK() && slices.ContainsFunc(pulumiSubjectsReached(change, r.old), isProvider)
}

// providerTokenPrefix, followed by a package's name, is the token of that package's provider.
const providerTokenPrefix = "pulumi:providers:"

// readConfig adds an object for the package's default provider, whose arguments are the config's keys for that
// package, such as acme:region. They are marked as partial, since a project and its stack may each give some.
func (r pulumiReader) readConfig(config document.Node) {
	const address = "config"
	packageName := r.old.Package.Name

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
	r.Objects = append(r.Objects, &usage.Object{
		Site:      arguments.Site,
		Key:       keyOfToken(schema.KindProvider, providerTokenPrefix+packageName),
		Role:      schema.Config,
		Arguments: func() *usage.Value { return arguments },
	})
}

// numberOrBoolean matches the text of a whole number or a boolean.
var numberOrBoolean = lazyregexp.New(`^(?:true|false|\d+)$`)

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
