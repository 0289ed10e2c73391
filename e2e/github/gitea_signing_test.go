//go:build e2e && unix

package github_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/eventually"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// browser uses Gitea's pages and forms, and keeps its cookies.
type browser struct {
	t      *testing.T
	site   string
	client *http.Client
}

func newBrowser(t *testing.T, site string) browser {
	jar, err := cookiejar.New(nil)
	must(t, err)
	return browser{t: t, site: site, client: &http.Client{Jar: jar}}
}

// find opens a page, and returns what the one group of a pattern matches in it.
func (b browser) find(path, pattern string) string {
	response, err := b.client.Get(b.site + path)
	must(b.t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(b.t, err)

	match := regexp.MustCompile(pattern).FindSubmatch(page)
	if match == nil {
		b.t.Fatalf("%s lacks %s:\n%s", path, pattern, page)
	}
	return string(match[1])
}

// submit sends the form of a page.
func (b browser) submit(path string, form url.Values) {
	form.Set("_csrf", b.find(path, `name="_csrf" value="(.*?)"`))
	response, err := b.client.PostForm(b.site+path, form)
	must(b.t, err)
	must(b.t, response.Body.Close())
}

// addSigningKey makes an SSH key, adds it to the maintainer's account, and returns the path of its private half.
// Gitea trusts a key only once its owner has signed a challenge with it, for which there is a form but no API.
func (f *forge) addSigningKey(t *testing.T) string {
	dir := t.TempDir()
	key := makeSSHKey(t, dir)
	publicKey := strings.TrimSpace(filetest.Read(t, key+".pub"))

	const keysPage = "/user/settings/keys"
	added := call[struct{ Fingerprint string }](f.gitea, f.token, http.MethodPost, "/user/keys", fmt.Sprintf(`{"title": "Signing", "key": %q}`, publicKey))
	b := newBrowser(t, f.url)
	b.submit("/user/login", url.Values{"user_name": {"maintainer"}, "password": {giteaPassword}})
	challenge := b.find(keysPage+"?verify_ssh="+url.QueryEscape(added.Fingerprint), `echo -n '([0-9a-f]+)'`)
	filetest.Write(t, filepath.Join(dir, "challenge"), challenge)
	run(t, dir, nil, harness.Tool(t, "ssh-keygen"), "-Y", "sign", "-n", "gitea", "-f", key, "challenge").Expect(t, 0)
	b.submit(keysPage, url.Values{
		"type": {"verify_ssh"}, "title": {"Signing"}, "content": {publicKey},
		"fingerprint": {added.Fingerprint}, "signature": {filetest.Read(t, dir, "challenge.sig")},
	})
	return key
}

// signWith sets a clone up as docs/github.md says.
func signWith(clone *gittest.Repo, key string) {
	clone.Git("config", "user.name", "Maintainer")
	clone.Git("config", "user.email", "maintainer@example.com")
	clone.Git("config", "gpg.format", "ssh")
	clone.Git("config", "user.signingKey", key)
	clone.Git("config", "commit.gpgSign", "true")
}

// pushSigned commits all changes in a clone that signs, and pushes them to a branch.
func (f *forge) pushSigned(t *testing.T, clone *gittest.Repo, branch, message string) {
	clone.Git("add", "--all")
	// clone.Commit would put the tests' identity in place of the key's owner.
	run(t, clone.Dir, nil, "git", "commit", "--quiet", "--allow-empty", "--message", message).Expect(t, 0)
	clone.Git("push", "--quiet", f.clone.Git("remote", "get-url", "origin"), "HEAD:"+branch)
}

func TestGiteaThatRequiresSignedCommits(t *testing.T) {
	f := newForge(t)
	key := f.addSigningKey(t)
	eventually.Holds(t, "Gitea to take in the first push", func() bool {
		return !call[struct{ Empty bool }](f.gitea, f.token, http.MethodGet, giteaRepo, "").Empty
	})
	call[struct{}](f.gitea, f.token, http.MethodPost, giteaRepo+"/branch_protections", `{"rule_name": "main", "enable_push": true, "require_signed_commits": true}`)

	signingClone := func(key string) *gittest.Repo {
		clone := f.freshClone(t)
		signWith(clone, key)
		return clone
	}
	prepare := func(key string) commandtest.Outcome {
		return run(t, signingClone(key).Dir, f.env(), f.relbot, "prepare", "--pr")
	}

	// Without a signature the pull request cannot be merged, which shows that the rule is in force.
	f.pushSigned(t, signingClone(key), "main", "fix: keep the order")
	f.onMain(t, "prepare", "--pr").Expect(t, 0, "for v1.2.1 was opened")
	number := f.releasePull(t).Number
	eventually.Holds(t, "Gitea to refuse the unsigned commit", func() bool {
		status, answer := f.send(f.token, http.MethodPost, fmt.Sprintf("%s/pulls/%d/merge", giteaRepo, number), `{"Do": "merge"}`)
		if status == http.StatusOK {
			t.Fatal("Gitea has merged an unsigned commit")
		}
		return strings.Contains(string(answer), "wont sign: commitssigned")
	})

	prepare(key+".missing").Expect(t, 2, "as commit.gpgSign asks", "key.missing")
	prepare(key).Expect(t, 0, "for v1.2.1 was updated")
	prepare(key).Expect(t, 0, "for v1.2.1 is up to date")

	// A person's commit and a later change have relbot make a merge, which needs its signature too.
	personal := signingClone(key)
	personal.Git("pull", "--quiet", "--ff-only", "origin", releaseBranch)
	personal.Write("UPGRADING.md", "Read this.\n")
	f.pushSigned(t, personal, releaseBranch, "Add a guide")
	f.pushSigned(t, signingClone(key), "main", "fix: drain paused queues")
	prepare(key).Expect(t, 0, "for v1.2.1 was updated")

	f.merge(t, number, "merge", true)
	commandtest.Outcome{Stdout: f.clone.Git("log", "--format=%s")}.Expect(t, 0, "Merge the release's latest edits", "Add a guide")
	f.onMain(t, "release").Expect(t, 0, "The release v1.2.1 was created")
}
