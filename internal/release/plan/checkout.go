package plan

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// checkout is the temporary folder in which the config's commands run. One folder serves tree after tree, since two
// releases share most of their files, and writing all of those again would take longer than most commands do.
type checkout struct {
	// dir is empty until a command needs the folder.
	dir       string
	removeDir func()
}

// switchTo makes the folder hold a tree's files and nothing else, and returns its path. That is the same in each run,
// so that Go compiles only the packages that differ from those of the last checkout.
func (c *checkout) switchTo(ctx context.Context, in *tree.Tree) (dir string, err error) {
	// git does not clean a submodule that the last command has filled. Nor can it remove all that a command may leave,
	// such as a read-only folder. Either takes a new folder.
	mayReuse := c.dir != "" && isAbsent(c.dir, ".gitmodules")
	if mayReuse && in.Store.Export(ctx, c.dir) == nil {
		return c.dir, nil
	}

	c.remove()
	c.dir, c.removeDir, err = cleanup.NumberedTempDir("schemarelease-build-")
	if err != nil {
		return "", err
	}
	return c.dir, in.Store.Export(ctx, c.dir)
}

// remove deletes the folder, if there is one.
func (c *checkout) remove() {
	if c.dir != "" {
		c.removeDir()
		c.dir = ""
	}
}
