package workspace

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

const gitHubSite = "https://github.com"

var (
	// scpAddress matches a remote such as "git@github.com:acme/widgets.git", and captures its host and its path.
	// The host needs two characters, so that "C:" is not taken for one.
	scpAddress = lazyregexp.New(`^(?:[^@/]+@)?([\w.-]{2,}):([^/].*)$`)
	// safeAddress matches a repository's web address, such as "https://github.com/acme/widgets", if it has no
	// character that could break out of a Markdown link.
	safeAddress = lazyregexp.New(`^https?://[\w.:-]+(/[\w.~-]+){2,}$`)
)

// webAddress returns the web page of the repository that a git remote names, without credentials, or "" if it has none.
// For "git@github.com:acme/widgets.git" that is "https://github.com/acme/widgets".
func webAddress(remote string) string {
	if match := scpAddress.FindStringSubmatch(remote); match != nil {
		remote = "ssh://" + match[1] + "/" + match[2]
	}
	parsed, err := url.Parse(remote)
	if err != nil {
		return ""
	}

	site := parsed.Scheme + "://" + parsed.Host
	if !strings.HasPrefix(parsed.Scheme, "http") {
		site = "https://" + strings.TrimPrefix(parsed.Hostname(), "ssh.")
	}
	address := site + strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), ".git")
	if !safeAddress.MatchString(address) {
		return ""
	}
	return address
}

// findRepository returns the repository's web address, which links in the notes begin with. It comes from the config,
// or else from GitHub Actions' variables, or else from a git remote. It is "" if none of them tells.
func (w *Workspace) findRepository(ctx context.Context) (string, error) {
	if configured := w.cfg.Changelog.Repository; configured != "" {
		return string(configured), nil
	}
	if name := w.Getenv("GITHUB_REPOSITORY"); name != "" {
		site := cmp.Or(w.Getenv("GITHUB_SERVER_URL"), gitHubSite)
		return webAddress(strings.TrimRight(site, "/") + "/" + name), nil
	}

	// In a fork's clone, the pull requests are upstream's.
	for _, name := range []string{"upstream", "origin"} {
		remote, err := w.repo.RemoteURL(ctx, name)
		if err != nil {
			return "", err
		}
		if address := webAddress(remote); address != "" {
			return address, nil
		}
	}
	return "", nil
}

// connect finds the repository's web address, and sets w.GitHub to the client that looks up its pull requests. A client
// that came with the request is kept if it has a token, and otherwise one is made from the environment if none came.
// w.GitHub ends up nil if the request is offline, there is no token, or the repository or its API's address is not
// known.
func (w *Workspace) connect(ctx context.Context) (err error) {
	w.repository, err = w.findRepository(ctx)
	if err != nil {
		return err
	}

	if w.Offline || (w.GitHub != nil && !w.GitHub.HasToken()) {
		w.GitHub = nil
		return nil
	}
	options := github.OptionsFromEnv(w.Getenv)
	if w.GitHub != nil || options.Token == "" || w.repository == "" {
		return nil
	}
	// A repository on another host has nothing to do with the one of the same name on github.com.
	if options.APIURL == "" && !strings.HasPrefix(w.repository, gitHubSite+"/") {
		w.warn("Pull requests were not looked up: set GITHUB_API_URL for %s.", w.repository)
		return nil
	}

	parts := strings.Split(w.repository, "/")
	ownerAndName := parts[len(parts)-2:]
	options.Repository = strings.Join(ownerAndName, "/")
	options.Log = w.Log
	w.GitHub, err = github.New(options)
	return err
}
