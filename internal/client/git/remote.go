package git

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Remote is another repository, as a clone reaches it.
type Remote struct {
	Repo
	Name string
	// Header signs in over HTTP. It is sent only to addresses that begin with Site.
	Site, Header string
}

// RemoteFor names the remote whose address ends in OWNER/NAME, or else the one to fetch from.
func (r Repo) RemoteFor(ctx context.Context, repository string) string {
	remotes, _ := r.lines(ctx, "remote") // Outside a repository there is none.
	for _, name := range slices.Concat([]string{"origin"}, remotes) {
		address, _ := r.RemoteURL(ctx, name)
		address = strings.ReplaceAll(strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"), ":", "/")
		if strings.HasSuffix(strings.ToLower(address), "/"+strings.ToLower(repository)) {
			return name
		}
	}
	return r.Remote(ctx)
}

// reach runs a command that talks to the remote. The header stays out of the arguments, which other users can see.
func (r Remote) reach(ctx context.Context, args ...string) (string, error) {
	// The empty value drops a header that actions/checkout has left, since GitHub refuses two.
	key := "http." + r.Site + ".extraHeader="
	return r.feed(ctx, withConfig(key, key+r.Header), "", args...)
}

// withConfig is the process's environment, with more settings for git, each KEY=VALUE.
func withConfig(settings ...string) []string {
	environment := os.Environ()
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // Without the variable there are none.
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		environment = append(environment, "GIT_CONFIG_KEY_"+strconv.Itoa(count)+"="+key, "GIT_CONFIG_VALUE_"+strconv.Itoa(count)+"="+value)
		count++
	}
	return append(environment, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}

// Refs gives the hash of each of the full ref names that the remote has.
func (r Remote) Refs(ctx context.Context, names ...string) (map[string]string, error) {
	out, err := r.reach(ctx, append([]string{"ls-remote", "--end-of-options", r.Name}, names...)...)
	refs := map[string]string{}
	for line := range strings.Lines(out) {
		hash, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		refs[name] = hash
	}
	return refs, err
}

// Fetch brings a branch's commits into the clone.
func (r Remote) Fetch(ctx context.Context, branch string) error {
	_, err := r.reach(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--end-of-options", r.Name, "refs/heads/"+branch)
	return err
}

// Move sets a branch of the remote to a commit, unless it is no longer at from. Empty stands for no branch, on either side.
func (r Remote) Move(ctx context.Context, branch, from, to string) error {
	ref := "refs/heads/" + branch
	_, err := r.reach(ctx, "push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", "--force-with-lease="+ref+":"+from, "--end-of-options", r.Name, to+":"+ref)
	return err
}
