package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

// These stand in for gpg, so that the tests need only git. The tests in e2e/github sign with a real key.
const (
	// workingSigner writes another signature each time, as most kinds of key do.
	workingSigner = `#!/bin/sh
cat >/dev/null
printf '\n[GNUPG:] SIG_CREATED \n' >&2
printf '%s\n' '-----BEGIN PGP SIGNATURE-----' '' "$$" '-----END PGP SIGNATURE-----'
`
	failingSigner = "#!/bin/sh\nexit 2\n"
)

// proposeWith runs "relbot prepare --pr" in a clone that has the given git settings.
func (s trunk) proposeWith(settings map[string]string) commandtest.Outcome {
	job := s.job()
	for key, value := range settings {
		if out, err := exec.Command("git", "-C", job.Dir, "config", key, value).CombinedOutput(); err != nil {
			s.t.Fatalf("git config %s: %v\n%s", key, err, out)
		}
	}
	return s.run(job, "prepare", "--pr")
}

// signingWith returns the git settings that sign each commit with a script in place of gpg.
func signingWith(t *testing.T, script string) map[string]string {
	program := filetest.Write(t, filepath.Join(t.TempDir(), "signer"), script)
	if err := os.Chmod(program, 0o700); err != nil {
		t.Fatal(err)
	}
	return map[string]string{"commit.gpgSign": "yes", "gpg.format": "openpgp", "gpg.program": program}
}

// withoutOwnGitSettings hides the name and address of whoever runs the tests from the git that relbot starts.
func withoutOwnGitSettings(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"} {
		t.Setenv(name, "") // This has the value restored when the test ends.
		if err := os.Unsetenv(name); err != nil {
			t.Fatal(err)
		}
	}
}

func (s trunk) isSigned(commit string) bool {
	return strings.Contains(s.Origin.Git("cat-file", "commit", commit), "\ngpgsig")
}

func TestAnUnsignedReleaseCommitIsSignedOnce(t *testing.T) {
	signing := signingWith(t, workingSigner)
	s := stageProposal(t)
	if s.isSigned(releaseBranch) {
		t.Fatal("the commit is signed, although git is not set up to sign")
	}

	s.proposeWith(signing).Expect(t, 0, "was updated")
	if !s.isSigned(releaseBranch) {
		t.Fatal("the commit is not signed")
	}

	// Neither a second run nor one without the key replaces the signed commit.
	s.Requests = nil
	s.proposeWith(signing).Expect(t, 0, "is up to date")
	s.propose().Expect(t, 0, "is up to date")
	mustNotWrite(t, s.Server)

	// relbot replaces only a commit that it knows for its own.
	s.land("fix: drain (#2)", nil)
	s.proposeWith(signing).Expect(t, 0, "was updated")
	if commits := s.Origin.Git("rev-list", "--count", "main.."+releaseBranch); commits != "1" {
		t.Errorf("the branch has %s commits, want 1", commits)
	}
}

func TestAMergeWithAPersonsCommitIsSigned(t *testing.T) {
	signing := signingWith(t, workingSigner)
	s := stageProposal(t)
	theirs := s.asPerson(func() { s.land("Add the guide", actionstest.Files{"guide.md": "One\n"}) })
	s.proposeWith(signing).Expect(t, 0)
	if s.Origin.Git("rev-parse", releaseBranch) != theirs {
		t.Error("the branch has moved, although the unsigned commit under the person's has to stay")
	}

	s.land("fix: drain (#2)", nil)
	s.proposeWith(signing).Expect(t, 0, "was updated")
	if !s.isSigned(releaseBranch) || !s.isSigned(releaseBranch+"^2") {
		t.Error("the merge, or the commit that it brings in, is not signed")
	}
	s.proposeWith(signing).Expect(t, 0, "is up to date")
}

func TestACommitThatCannotBeSignedIsNotPushed(t *testing.T) {
	s := stageTrunk(t)
	s.land("fix: keep the order (#1)", nil)
	s.proposeWith(signingWith(t, failingSigner)).Expect(t, 2, "as commit.gpgSign asks", "failed to sign", "user.signingKey")
	mustNotWrite(t, s.Server)
}

func TestASignedCommitNamesTheCommitterThatGitIsSetUpWith(t *testing.T) {
	withoutOwnGitSettings(t)
	signing := signingWith(t, workingSigner)
	s := stageTrunk(t)
	s.land("fix: keep the order (#1)", nil)
	s.proposeWith(signing).Expect(t, 0, "::warning::git is set up to sign but has no committer", "github-actions[bot]@")

	signing["user.name"], signing["user.email"] = "Ann", "ann@example.com"
	signing["committer.email"] = "keys@example.com"
	s.land("fix: drain (#2)", nil)
	mustLack(t, s.proposeWith(signing).Expect(t, 0).Stderr, "::warning")
	if people := s.Origin.Git("log", "-1", "--format=%ae %ce", releaseBranch); people != "ann@example.com keys@example.com" {
		t.Errorf("the author and the committer are %s", people)
	}
}
