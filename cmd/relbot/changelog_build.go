package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/dropin/gochangelog"
)

func changelogBuildCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "changelog-build",
		Usage: "stand in for go-changelog's changelog-build, with its flags and templates",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "last-release", Usage: "the previous release's `REF`, or - for the beginning"},
			&cli.StringFlag{Name: "this-release", Usage: "this release's `REF`"},
			&cli.StringFlag{Name: "entries-dir", Usage: "the `FOLDER` of fragments, within the repository"},
			&cli.StringFlag{Name: "changelog-template", Usage: "the `FILE` that lays out the release"},
			&cli.StringFlag{Name: "note-template", Usage: "the `FILE` that lays out one note"},
			&cli.StringFlag{Name: "git-dir", Usage: "the repository's `FOLDER` or file:// URL (default: the working directory)"},
			&cli.StringFlag{Name: "project", Usage: "read the fragments of the config's project `NAME`, in place of -entries-dir"},
			&cli.BoolFlag{Name: "local-fs", Usage: "accepted, and has no effect"},
			&cli.StringFlag{Name: "storage-mode", Usage: "accepted, and has no effect"},
		},
		OnUsageError: func(c *cli.Context, err error, sub bool) error {
			return command.WithStatus(command.UsageError(c, err, sub), command.ExitFailed)
		},
		Action: func(c *cli.Context) error { return command.WithStatus(runChangelogBuild(c, env), command.ExitFailed) },
	}
}

func runChangelogBuild(c *cli.Context, env command.Env) error {
	for _, name := range []string{"last-release", "this-release", "entries-dir", "changelog-template", "note-template"} {
		if c.String(name) == "" && (name != "entries-dir" || !c.IsSet("project")) {
			return command.Usagef(c, "-%s is required", name)
		}
	}
	var files [2]note.File
	for i, name := range []string{c.String("changelog-template"), c.String("note-template")} {
		data, err := os.ReadFile(env.Path(name))
		if err != nil {
			return fmt.Errorf("%s: %w", name, errors.Unwrap(err))
		}
		files[i] = note.File{Path: filepath.ToSlash(name), Data: data}
	}
	templates, err := gochangelog.ParseTemplates(files[0], files[1])
	if err != nil {
		return err
	}
	dir, err := folderOf(c.String("git-dir"))
	if err != nil {
		return err
	}
	notes, warnings, err := buildEntries(c, git.Repo{Dir: env.Path(dir)})
	if err != nil {
		return err
	}
	out, unprinted, err := templates.Render(notes)
	if err != nil {
		return err
	}
	for _, n := range unprinted {
		firstLine, _, _ := strings.Cut(n.Body, "\n")
		warnings = append(warnings, fmt.Sprintf("The template does not print the %q note of %s: %s", n.Type, n.Issue, firstLine))
	}
	printRemarks(env, "warning: ", warnings)
	_, err = io.WriteString(env.Stdout, out)
	return err
}

// folderOf reads -git-dir. go-changelog clones it, so scripts also give it as a URL, or as the .git folder.
func folderOf(gitDir string) (string, error) {
	if scheme, rest, isURL := strings.Cut(gitDir, "://"); isURL && scheme != "file" {
		return "", fmt.Errorf("-git-dir takes a folder or a file:// URL; clone the %s:// one first", scheme)
	} else if isURL {
		gitDir = strings.TrimPrefix(rest, "localhost")
		// "file://$PWD" is not escaped, and may hold a percent sign.
		if unescaped, err := url.PathUnescape(gitDir); err == nil {
			gitDir = unescaped
		}
	}
	if filepath.Base(gitDir) == ".git" {
		return filepath.Dir(filepath.Clean(gitDir)), nil
	}
	return gitDir, nil
}

func buildEntries(c *cli.Context, repo git.Repo) (notes []gochangelog.Note, warnings []string, err error) {
	from := ""
	if last := c.String("last-release"); last != "-" {
		if from, err = repo.Resolve(c.Context, last); err != nil {
			return nil, nil, err
		}
	}
	to, err := repo.Resolve(c.Context, c.String("this-release"))
	if err != nil {
		return nil, nil, err
	}
	dir, err := entriesDir(c, repo)
	if err != nil {
		return nil, nil, err
	}
	return gochangelog.Entries(c.Context, repo, from, to, dir)
}

// entriesDir is -entries-dir from the repository's root. Scripts also give it as an absolute path.
func entriesDir(c *cli.Context, repo git.Repo) (string, error) {
	dir := c.String("entries-dir")
	if dir == "" {
		w, err := workspace.Open(c.Context, workspace.Request{Dir: repo.Dir, Project: c.String("project"), AllOfChangie: true, Offline: true, Getenv: func(string) string { return "" }})
		if err != nil {
			return "", err
		}
		return w.Reader.FragmentDir(), nil
	}
	prefix, err := repo.Prefix(c.Context)
	if err != nil {
		return "", err
	}
	if filepath.IsAbs(dir) {
		base, err := filepath.Abs(repo.Dir)
		if err != nil {
			return "", err
		}
		if dir, err = filepath.Rel(base, dir); err != nil {
			return "", err
		}
	}
	if dir = path.Join(prefix, filepath.ToSlash(dir)); !fs.ValidPath(dir) {
		return "", fmt.Errorf("-entries-dir %s is outside the repository", c.String("entries-dir"))
	}
	return dir, nil
}
