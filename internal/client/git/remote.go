package git

import (
	"context"
	"slices"
	"strings"
)

// Remote is another repository, as a clone reaches it.
type Remote struct {
	Repo
	Name string
	// Header signs in over HTTP. It is sent only to addresses that begin with Site.
	Site, Header string
}

// Remote names the remote to fetch from: "origin", or else the first one. It is empty when there is none.
func (r Repo) Remote(ctx context.Context) string {
	remotes, _ := r.outputLines(ctx, "remote") // Outside a repository there is none.
	if len(remotes) == 0 {
		return ""
	}
	if slices.Contains(remotes, "origin") {
		return "origin"
	}
	return remotes[0]
}

// RemoteFor names the remote that points at a repository, given as OWNER/NAME,
// and prefers "origin". If none does, it names the remote to fetch from.
func (r Repo) RemoteFor(ctx context.Context, repository string) string {
	remotes, _ := r.outputLines(ctx, "remote") // Outside a repository there is none.
	for _, name := range slices.Concat([]string{"origin"}, remotes) {
		address, _ := r.RemoteURL(ctx, name)
		if isAddressOf(address, repository) {
			return name
		}
	}
	return r.Remote(ctx)
}

// isAddressOf reports whether a remote's address ends in OWNER/NAME, in either case. Both
// "https://github.com/acme/widgets/" and "git@github.com:acme/widgets.git" are addresses of "acme/widgets".
func isAddressOf(address, repository string) bool {
	address = strings.TrimRight(address, "/")
	address = strings.TrimSuffix(address, ".git")
	address = strings.ReplaceAll(address, ":", "/")
	return strings.HasSuffix(strings.ToLower(address), "/"+strings.ToLower(repository))
}

// RemoteURL returns the address of a remote as it was configured, or "" when there is no such remote.
func (r Repo) RemoteURL(ctx context.Context, name string) (string, error) {
	out, err := r.output(ctx, "config", "--get", "remote."+name+".url")
	if exitStatus(err) == statusNotFound {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}

// outputSignedIn runs a git command that talks to the remote, and returns its output. It has git send r.Header, the
// HTTP authorization header, to addresses under r.Site. The header goes through the environment, since other users of
// the machine can see arguments.
func (r Remote) outputSignedIn(ctx context.Context, args ...string) (string, error) {
	key := "http." + r.Site + ".extraHeader"
	// The empty value drops a header that actions/checkout has left, since GitHub refuses two.
	environment := environmentWithConfig(key+"=", key+"="+r.Header)
	return r.outputWith(ctx, environment, "", args...)
}

// Refs asks the remote for refs by their full names, such as "refs/heads/main". It returns the hash of each that exists.
func (r Remote) Refs(ctx context.Context, names ...string) (map[string]string, error) {
	out, err := r.outputSignedIn(ctx, append([]string{"ls-remote", "--end-of-options", r.Name}, names...)...)

	hashes := map[string]string{}
	for line := range strings.Lines(out) {
		hash, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		hashes[name] = hash
	}
	return hashes, err
}

// Fetch brings the commits of one of the remote's branches into the clone.
func (r Remote) Fetch(ctx context.Context, branch string) error {
	_, err := r.outputSignedIn(ctx,
		"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules",
		"--end-of-options", r.Name, "refs/heads/"+branch,
	)
	return err
}

// Move force-pushes a branch of the remote from one commit to another. It fails if someone else
// has moved the branch away from the first. An empty from creates the branch, and an empty to deletes it.
func (r Remote) Move(ctx context.Context, branch, from, to string) error {
	ref := "refs/heads/" + branch
	_, err := r.outputSignedIn(ctx,
		"push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", "--force-with-lease="+ref+":"+from,
		"--end-of-options", r.Name, to+":"+ref,
	)
	return err
}
