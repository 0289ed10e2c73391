package plan

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/source"
)

// listing is a tree with its files sorted by path.
type listing struct {
	Tree
	entries []git.Entry
	// untrusted refuses to follow symbolic links.
	untrusted bool
}

func list(ctx context.Context, tree Tree, untrusted bool) (*listing, error) {
	entries, err := tree.List(ctx)
	entries = slices.SortedFunc(slices.Values(entries), func(a, b git.Entry) int { return strings.Compare(a.Path, b.Path) })
	return &listing{Tree: tree, entries: entries, untrusted: untrusted}, err
}

// label names a path of the tree in errors.
func (l *listing) label(file string) string {
	if l.Name() == "" {
		return file
	}
	return l.Name() + ":" + file
}

// where names the tree in a sentence.
func (l *listing) where() string {
	if l.Name() == "" {
		return "the working tree"
	}
	return l.Name()
}

func (l *listing) search(file string) (int, bool) {
	return slices.BinarySearchFunc(l.entries, file, func(entry git.Entry, file string) int { return strings.Compare(entry.Path, file) })
}

func (l *listing) under(folder string) []git.Entry {
	if folder == "." {
		return l.entries
	}
	from, _ := l.search(folder + "/")
	to, _ := l.search(folder + "0") // The character after the slash.
	return l.entries[from:to]
}

// located is a file of a schema, with the path that led to it, which differs behind a link.
type located struct {
	git.Entry
	shown string
}

// skipError says why a schema is not read in untrusted mode.
type skipError struct{ reason string }

func (e skipError) Error() string { return e.reason }

// maxLinks bounds the symbolic links on the way to one schema, which may form a loop.
const maxLinks = 8

// locate finds the file at target, or the documents in the folder there. It finds none when nothing is there.
func (l *listing) locate(ctx context.Context, target string) ([]located, error) {
	return l.walk(ctx, target, target, nil)
}

func (l *listing) walk(ctx context.Context, target, shown string, links []string) ([]located, error) {
	for above := target; above != "."; above = path.Dir(above) {
		switch at, found := l.search(above); {
		case found && l.entries[at].Symlink:
			return l.follow(ctx, l.entries[at], strings.TrimPrefix(target, above), shown, links)
		case found && above == target:
			return []located{{l.entries[at], shown}}, nil
		}
	}
	var files []located
	for _, entry := range l.under(target) {
		relative := strings.TrimPrefix(entry.Path, target+"/")
		switch inner := path.Join(shown, relative); {
		case entry.Symlink && !strings.Contains("/"+relative, "/."):
			behind, err := l.follow(ctx, entry, "", inner, links)
			if err != nil {
				return nil, err
			}
			files = append(files, slices.DeleteFunc(behind, func(file located) bool { return !source.IsDocumentName(file.shown) })...)
		case source.InFolder(relative):
			files = append(files, located{entry, inner})
		}
	}
	return files, nil
}

// follow goes on from a symbolic link, to rest below its target.
func (l *listing) follow(ctx context.Context, link git.Entry, rest, shown string, links []string) ([]located, error) {
	if l.untrusted {
		return nil, skipError{link.Path + " is a symbolic link, which is not followed in untrusted code"}
	}
	contents, err := l.Read(ctx, []git.Entry{link})
	if err != nil {
		return nil, err
	}
	destination := string(contents[0])
	target := path.Join(path.Dir(link.Path), destination, rest)
	switch {
	case path.IsAbs(destination) || !fs.ValidPath(target):
		return nil, fmt.Errorf("%s: the link leads out of the repository, to %s", l.label(link.Path), destination)
	case len(links) == maxLinks || slices.Contains(links, link.Path):
		return nil, fmt.Errorf("%s: the link is part of a loop", l.label(link.Path))
	}
	files, err := l.walk(ctx, target, shown, append(slices.Clip(links), link.Path))
	if err == nil && len(files) == 0 && source.IsDocumentName(link.Path) {
		err = fmt.Errorf("%s: the link leads to %s, which is not in the repository", l.label(link.Path), destination)
	}
	return files, err
}

// readFile gives the bytes of one file, and whether it is there.
func (l *listing) readFile(ctx context.Context, file string) ([]byte, bool, error) {
	files, err := l.locate(ctx, file)
	if err != nil || len(files) != 1 || files[0].shown != file {
		return nil, false, err
	}
	contents, err := l.Read(ctx, []git.Entry{files[0].Entry})
	if err != nil {
		return nil, false, err
	}
	return contents[0], true, nil
}

// rawFiles maps the paths of a schema's files to their bytes.
type rawFiles map[string][]byte

// readSet reads a schema's files, except those whose bytes are already in known.
func (l *listing) readSet(ctx context.Context, target string, files []located, known rawFiles) (source.Set, rawFiles, error) {
	raw := rawFiles{}
	var wanted []git.Entry
	var paths []string
	for _, file := range files {
		if data, ok := known[file.shown]; ok && file.Blob != "" && IsBlob(file.Blob, data) {
			raw[file.shown] = data
		} else {
			wanted, paths = append(wanted, file.Entry), append(paths, file.shown)
		}
	}
	if len(wanted) > 0 {
		contents, err := l.Read(ctx, wanted)
		if err != nil {
			return source.Set{}, nil, fmt.Errorf("reading %s: %w", l.where(), err)
		}
		for i, data := range contents {
			raw[paths[i]] = data
		}
	}
	set := source.Set{Name: l.label(target), Folder: files[0].shown != target}
	for _, file := range files {
		decoded, err := source.NewFile(l.label(file.shown), file.shown, raw[file.shown])
		if err != nil {
			return source.Set{}, nil, err
		}
		set.Files = append(set.Files, decoded)
	}
	return set, raw, nil
}
