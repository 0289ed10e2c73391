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

// changelogBuildCommand defines "relbot changelog-build", a drop-in replacement for the changelog-build program of
// HashiCorp's go-changelog. Like that program, it exits 1 for every error, even a usage error.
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
			&cli.StringFlag{
				Name:  "git-dir",
				Usage: "the repository's `FOLDER` or file:// URL (default: the working directory)",
			},
			&cli.StringFlag{
				Name:  "project",
				Usage: "read the fragments of the config's project `NAME`, in place of -entries-dir",
			},
			&cli.BoolFlag{Name: "local-fs", Usage: "accepted, and has no effect"},
			&cli.StringFlag{Name: "storage-mode", Usage: "accepted, and has no effect"},
		},
		OnUsageError: func(c *cli.Context, err error, sub bool) error {
			return command.WithStatus(command.UsageError(c, err, sub), command.ExitFailed)
		},
		Action: func(c *cli.Context) error { return command.WithStatus(runChangelogBuild(c, env), command.ExitFailed) },
	}
}

// runChangelogBuild runs "relbot changelog-build". It reads the fragments that were added between two releases, renders
// their notes with the user's go-changelog templates, and prints the result. It warns of each note that the templates
// leave out, so that none is lost unnoticed.
func runChangelogBuild(c *cli.Context, env command.Env) error {
	if err := checkChangelogBuildFlags(c); err != nil {
		return err
	}
	changelogTemplate, err := readTemplate(env, c.String("changelog-template"))
	if err != nil {
		return err
	}
	noteTemplate, err := readTemplate(env, c.String("note-template"))
	if err != nil {
		return err
	}
	templates, err := gochangelog.ParseTemplates(changelogTemplate, noteTemplate)
	if err != nil {
		return err
	}

	dir, err := repositoryFolder(c.String("git-dir"))
	if err != nil {
		return err
	}
	notes, warnings, err := readAddedNotes(c, git.Repo{Dir: env.Path(dir)})
	if err != nil {
		return err
	}

	rendered, unprinted, err := templates.Render(notes)
	if err != nil {
		return err
	}
	printWarnings(env, warnings...)
	for _, n := range unprinted {
		firstLine, _, _ := strings.Cut(n.Body, "\n")
		printWarnings(env, fmt.Sprintf("The template does not print the %q note of %s: %s", n.Type, n.Issue, firstLine))
	}
	_, err = io.WriteString(env.Stdout, rendered)
	return err
}

// checkChangelogBuildFlags gives a usage error for the first required flag that is missing.
// -project can take the place of -entries-dir.
func checkChangelogBuildFlags(c *cli.Context) error {
	for _, name := range []string{"last-release", "this-release", "entries-dir", "changelog-template", "note-template"} {
		if name == "entries-dir" && c.IsSet("project") {
			continue
		}
		if c.String(name) == "" {
			return command.Usagef(c, "-%s is required", name)
		}
	}
	return nil
}

// readTemplate reads a template's file. An error names it as the user did, and not by its full path.
func readTemplate(env command.Env, name string) (note.File, error) {
	data, err := os.ReadFile(env.Path(name))
	if err != nil {
		return note.File{}, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	return note.File{Path: filepath.ToSlash(name), Data: data}, nil
}

// repositoryFolder turns the value of -git-dir into the repository's folder.
// go-changelog clones that value, so scripts also give it as a file:// URL, or as the .git folder.
func repositoryFolder(gitDir string) (string, error) {
	folder := gitDir
	if scheme, address, isURL := strings.Cut(gitDir, "://"); isURL {
		if scheme != "file" {
			return "", fmt.Errorf("-git-dir takes a folder or a file:// URL; clone the %s:// one first", scheme)
		}
		folder = strings.TrimPrefix(address, "localhost")
		// "file://$PWD" is not escaped, and may hold a percent sign.
		if unescaped, err := url.PathUnescape(folder); err == nil {
			folder = unescaped
		}
	}

	if filepath.Base(folder) == ".git" {
		return filepath.Dir(filepath.Clean(folder)), nil
	}
	return folder, nil
}

// readAddedNotes reads the notes in the fragments that were added between the refs of -last-release and -this-release,
// for "relbot changelog-build". A -last-release of "-" starts at the repository's first commit.
func readAddedNotes(c *cli.Context, repo git.Repo) (notes []gochangelog.Note, warnings []string, err error) {
	from := ""
	if last := c.String("last-release"); last != "-" {
		from, err = repo.Resolve(c.Context, last)
		if err != nil {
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

// entriesDir returns the folder of fragments for "relbot changelog-build", as a path from the repository's root, since
// the fragments are read from commits. The folder is that of -entries-dir, which may be absolute or relative to
// repo.Dir. Without that flag, it is the one that the config gives for -project.
func entriesDir(c *cli.Context, repo git.Repo) (string, error) {
	given := c.String("entries-dir")
	if given == "" {
		return projectFragmentDir(c, repo)
	}

	prefix, err := repo.Prefix(c.Context)
	if err != nil {
		return "", err
	}
	relative, err := relativeTo(repo.Dir, given)
	if err != nil {
		return "", err
	}
	fromRoot := path.Join(prefix, filepath.ToSlash(relative))
	if !fs.ValidPath(fromRoot) {
		return "", fmt.Errorf("-entries-dir %s is outside the repository", given)
	}
	return fromRoot, nil
}

// relativeTo turns an absolute path into one that starts at dir. A path that is relative already stays as it is.
func relativeTo(dir, target string) (string, error) {
	if !filepath.IsAbs(target) {
		return target, nil
	}
	base, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.Rel(base, target)
}

// projectFragmentDir returns the folder of fragments of the project that -project names. It opens a workspace only to
// read the repository's settings, so it gives that no access to GitHub or to environment variables.
func projectFragmentDir(c *cli.Context, repo git.Repo) (string, error) {
	w, err := workspace.Open(c.Context, workspace.Request{
		Dir:          repo.Dir,
		Project:      c.String("project"),
		AllOfChangie: true, // None of changie's own projects has to be chosen.
		Offline:      true,
		Getenv:       func(string) string { return "" },
	})
	if err != nil {
		return "", err
	}
	return w.Reader.FragmentDir(), nil
}
