//go:build e2e && unix

package github_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/eventually"
)

// giteaConfig keeps the server on loopback, with nothing that reaches out.
const giteaConfig = `WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
; A branch that requires signed commits needs its merges signed too. Gitea does that if it trusts each of their commits.
[repository.signing]
SIGNING_FORMAT = ssh
SIGNING_KEY = %[3]s.pub
SIGNING_NAME = Gitea
SIGNING_EMAIL = gitea@example.com
MERGES = commitssigned
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`

// giteaPassword is that of every account.
const giteaPassword = "only-for-this-test"

// gitea is a throwaway server.
type gitea struct {
	t                  *testing.T
	url, home, program string
	// account is nil unless the test runs as root, which Gitea must not.
	account *syscall.Credential
}

func startGitea(t *testing.T) *gitea {
	t.Helper()
	// Unlike t.TempDir, this has no parent that is closed to other users.
	home, err := os.MkdirTemp("", "gitea-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	port := harness.FreePort(t)
	g := &gitea{t: t, home: home, program: harness.Tool(t, "gitea"), url: fmt.Sprintf("http://127.0.0.1:%d", port)}
	config := filepath.Join(home, "app.ini")
	key := makeSSHKey(t, home)
	must(t, os.WriteFile(config, fmt.Appendf(nil, giteaConfig, home, port, key), 0o600))
	if os.Getuid() == 0 {
		g.handToNobody(config, key, key+".pub")
	}
	g.admin("migrate")

	var log bytes.Buffer
	server := g.command("web")
	server.Stdout, server.Stderr, server.WaitDelay = &log, &log, time.Second
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
		if t.Failed() {
			t.Logf("Gitea's log:\n%s", &log)
		}
	})
	eventually.Holds(t, "Gitea to start", func() bool {
		response, err := http.Get(g.url + "/api/v1/version")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return g
}

// handToNobody has an unprivileged user run a copy of the program, since root's folders may be closed to it.
// That user becomes the owner of the given files.
func (g *gitea) handToNobody(files ...string) {
	const nobody = 65534
	program, err := os.ReadFile(g.program)
	must(g.t, err)
	g.program, g.account = filepath.Join(g.home, "gitea"), &syscall.Credential{Uid: nobody, Gid: nobody}
	must(g.t, os.WriteFile(g.program, program, 0o755))
	must(g.t, os.Chown(g.home, nobody, nobody))
	for _, file := range files {
		must(g.t, os.Chown(file, nobody, nobody))
	}
}

// makeSSHKey makes a key in dir, and returns the path of its private half. The public half has ".pub" after that.
func makeSSHKey(t *testing.T, dir string) string {
	key := filepath.Join(dir, "key")
	run(t, dir, nil, harness.Tool(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", key).Expect(t, 0)
	return key
}

func (g *gitea) command(args ...string) *exec.Cmd {
	cmd := exec.Command(g.program, append([]string{"--config", filepath.Join(g.home, "app.ini"), "--work-path", g.home}, args...)...)
	cmd.Dir, cmd.SysProcAttr = g.home, &syscall.SysProcAttr{Credential: g.account}
	cmd.Env = []string{"HOME=" + g.home, "USER=gitea", "PATH=" + os.Getenv("PATH")}
	return cmd
}

// admin runs one of Gitea's commands, and gives the last word that it prints.
func (g *gitea) admin(args ...string) string {
	g.t.Helper()
	out, err := g.command(args...).CombinedOutput()
	if err != nil {
		g.t.Fatalf("gitea %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	words := append([]string{""}, strings.Fields(string(out))...)
	return words[len(words)-1]
}

// addUser makes an account, and gives a token of it.
func (g *gitea) addUser(name string) string {
	g.admin("admin", "user", "create", "--username", name, "--email", name+"@example.com", "--password", giteaPassword, "--must-change-password=false")
	return g.token(name, "all")
}

func (g *gitea) token(user, scopes string) string {
	return g.admin("admin", "user", "generate-access-token", "--username", user, "--token-name", scopes, "--scopes", scopes, "--raw")
}

// send makes an API request with a JSON body.
func (g *gitea) send(token, method, path, body string) (status int, answer []byte) {
	g.t.Helper()
	request, err := http.NewRequest(method, g.url+"/api/v1"+path, strings.NewReader(body))
	must(g.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	must(g.t, err)
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	must(g.t, err)
	return response.StatusCode, answer
}

// call is send for a request that has to succeed, and decodes the answer.
func call[T any](g *gitea, token, method, path, body string) (answer T) {
	g.t.Helper()
	status, data := g.send(token, method, path, body)
	if status >= http.StatusBadRequest || json.Unmarshal(data, &answer) != nil {
		g.t.Fatalf("%s %s: %d: %s", method, path, status, data)
	}
	return answer
}
