//go:build e2e

// Package pulumicli runs the real pulumi program with its state in a folder, without downloads,
// and with nothing of the caller's environment but PATH.
package pulumicli

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Stack is the name of the stack that NewProject makes.
const Stack = "test"

// Workspace is where a Pulumi program lives and where its state goes.
type Workspace struct {
	// Dir holds Pulumi.yaml, the state and the home folder.
	Dir string
	// PluginDirs are searched for plugins before PATH.
	PluginDirs []string
	// Env holds further variables, as NAME=VALUE.
	Env []string
}

// Command prepares a run of pulumi in the workspace. The run keeps its state and settings in the workspace's folder,
// downloads nothing, and gets nothing of the caller's environment but PATH.
func (w *Workspace) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "pulumi", append([]string{"--non-interactive", "--color=never"}, args...)...)
	cmd.Dir = w.Dir

	path := slices.Concat(w.PluginDirs, []string{os.Getenv("PATH")})
	cmd.Env = append([]string{
		"PATH=" + strings.Join(path, string(os.PathListSeparator)),
		"HOME=" + w.Dir,
		"USER=pulumi",
		"PULUMI_HOME=" + filepath.Join(w.Dir, ".pulumi-home"),
		"PULUMI_BACKEND_URL=file://" + filepath.ToSlash(w.Dir),
		"PULUMI_CONFIG_PASSPHRASE=throwaway",
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"PULUMI_DISABLE_REGISTRY_RESOLVE=true",
		"PULUMI_SUPPRESS_COPILOT_LINK=true",
	}, w.Env...)
	return cmd
}

// Project is a workspace with one stack, which fails a test when a run goes otherwise than expected.
type Project struct {
	Workspace
	t testing.TB
}

// NewProject makes a Pulumi project named "e2e" in a temporary folder, with an empty YAML program and one stack.
func NewProject(t testing.TB, pluginDirs ...string) *Project {
	t.Helper()
	p := &Project{Workspace: Workspace{Dir: t.TempDir(), PluginDirs: pluginDirs}, t: t}
	p.SetProgram("")
	p.Run("stack", "init", Stack)
	return p
}

// SetProgram replaces all of Pulumi.yaml but its name and runtime.
func (p *Project) SetProgram(program string) {
	p.t.Helper()
	p.WriteFile("Pulumi.yaml", "name: e2e\nruntime: yaml\n"+program)
}

// WriteFile writes a file below the project's folder.
func (p *Project) WriteFile(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

// Try runs pulumi in the project, and returns all that it printed. The run may succeed or fail.
func (p *Project) Try(args ...string) (string, error) {
	out, err := p.Command(p.t.Context(), args...).CombinedOutput()
	return string(out), err
}

// Run runs pulumi in the project, and returns all that it printed. It fails the test if pulumi fails.
func (p *Project) Run(args ...string) string {
	p.t.Helper()
	out, err := p.Try(args...)
	if err != nil {
		p.t.Fatalf("pulumi %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// Fail runs pulumi in the project, and returns all that it printed. It fails the test if pulumi succeeds.
func (p *Project) Fail(args ...string) string {
	p.t.Helper()
	out, err := p.Try(args...)
	if err == nil {
		p.t.Fatalf("pulumi %s succeeded, and should have failed:\n%s", strings.Join(args, " "), out)
	}
	return out
}

// Up deploys the program without a preview, and returns what pulumi printed. It fails the test if pulumi fails.
func (p *Project) Up(args ...string) string {
	p.t.Helper()
	return p.Run(append([]string{"up", "--yes", "--skip-preview"}, args...)...)
}
