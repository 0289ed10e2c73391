package workspace

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/github"
)

const gitHubSite = "https://github.com"

var (
	scpAddress  = regexp.MustCompile(`^(?:[^@/]+@)?([\w.-]{2,}):([^/].*)$`)
	safeAddress = regexp.MustCompile(`^https?://[\w.:-]+(/[\w.~-]+){2,}$`)
)

// webAddress is the page of the repository that a git remote names, without credentials, or "".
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
	if address := site + strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), ".git"); safeAddress.MatchString(address) {
		return address
	}
	return ""
}

func (w *Workspace) findRepository(ctx context.Context) (string, error) {
	if configured := w.cfg.Changelog.Repository; configured != "" {
		return string(configured), nil
	}
	if name := w.Getenv("GITHUB_REPOSITORY"); name != "" {
		return webAddress(strings.TrimRight(cmp.Or(w.Getenv("GITHUB_SERVER_URL"), gitHubSite), "/") + "/" + name), nil
	}
	// In a fork's clone, the pull requests are upstream's.
	for _, name := range []string{"upstream", "origin"} {
		remote, err := w.repo.RemoteURL(ctx, name)
		if address := webAddress(remote); address != "" || err != nil {
			return address, err
		}
	}
	return "", nil
}

// connect finds the repository's address and, given a token, makes a client for it.
func (w *Workspace) connect(ctx context.Context) (err error) {
	if w.repository, err = w.findRepository(ctx); err != nil {
		return err
	}
	options := github.OptionsFromEnv(w.Getenv)
	if w.Offline || w.GitHub != nil && !w.GitHub.HasToken() {
		w.GitHub = nil
		return nil
	}
	if w.GitHub != nil || options.Token == "" || w.repository == "" {
		return nil
	}
	// A repository on another host has nothing to do with its namesake on github.com.
	if options.APIURL == "" && !strings.HasPrefix(w.repository, gitHubSite+"/") {
		w.warn("Pull requests were not looked up: set GITHUB_API_URL for %s.", w.repository)
		return nil
	}
	parts := strings.Split(w.repository, "/")
	options.Repository, options.Log = strings.Join(parts[len(parts)-2:], "/"), w.Log
	w.GitHub, err = github.New(options)
	return err
}
