package discover

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// providerModule matches the line of a go.mod such as "module github.com/acme/terraform-provider-acme/v2",
// and captures the provider's name.
var providerModule = lazyregexp.New(`(?m)^module\s+"?(?:\S*/)?terraform-provider-([a-z0-9-]+)(?:/v\d+)?"?\s*$`)

// terraformProvider returns the config's entry that builds and probes the Terraform provider in a repository whose
// Go module is one. For any other repository it returns no entry.
func terraformProvider(ctx context.Context, in *tree.Tree) (config.Schemas, error) {
	goMod, err := in.ReadFile(ctx, "go.mod") // A missing file reads as empty, and is no error.
	if err != nil {
		return nil, err
	}
	match := providerModule.FindSubmatch(goMod)
	if match == nil {
		return nil, nil
	}

	name := string(match[1])
	mainPackage, err := mainPackageOf(ctx, in, name)
	if err != nil {
		return nil, err
	}

	binary := "bin/terraform-provider-" + name
	return config.Schemas{{
		Name:    name,
		Path:    source.ProviderScheme + binary,
		Command: "go build -o " + binary + " " + mainPackage,
		Probe:   true,
	}}, nil
}

var (
	// mainPackageFile matches the path of a Go file at the root, in cmd or in one of its folders.
	mainPackageFile = lazyregexp.New(`^(?:cmd/(?:[\w.-]+/)?)?[^/]+\.go$`)
	// mainFunction matches the declaration of a program's main function.
	mainFunction = lazyregexp.New(`(?m)^func main\(\)`)
	// serveCall matches the call that runs a provider, such as "providerserver.Serve(".
	serveCall = lazyregexp.New(`(?:plugin|server)\.Serve\(`)
)

// mainPackageOf returns the package that builds a Terraform provider, as "go build" takes it: "." or one under "./cmd".
// provider is its short name, such as "acme". A repository may have other programs too, such as a generator of
// documents. So it prefers one that calls Serve, then the one at the root, and then one that is named like a provider.
func mainPackageOf(ctx context.Context, in *tree.Tree, provider string) (string, error) {
	entries, err := in.Entries(ctx)
	if err != nil {
		return "", err
	}
	files := lists.Filter(entries, func(file git.Entry) bool {
		return mainPackageFile.MatchString(file.Path) && !strings.HasSuffix(file.Path, "_test.go") && !file.Submodule
	})
	contents, err := in.Read(ctx, files)
	if err != nil {
		return "", err
	}

	var programs []string
	serves := map[string]bool{}
	for i, code := range contents {
		folder := path.Dir(files[i].Path)
		serves[folder] = serves[folder] || serveCall.Match(code)
		if mainFunction.Match(code) {
			programs = append(programs, folder)
		}
	}
	if len(programs) == 0 {
		return ".", nil
	}

	isNamedLikeIt := func(folder string) bool {
		return strings.HasSuffix(folder, provider) || strings.Contains(folder, "provider")
	}
	best := slices.MinFunc(programs, func(a, b string) int {
		return cmp.Or(
			lists.TrueFirst(serves[a], serves[b]),
			lists.TrueFirst(a == ".", b == "."),
			lists.TrueFirst(isNamedLikeIt(a), isNamedLikeIt(b)),
		)
	})
	if best == "." {
		return best, nil
	}
	return "./" + best, nil
}
