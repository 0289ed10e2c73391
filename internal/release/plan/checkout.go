package plan

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// goesByContent matches the commands that init writes, with nothing more for the shell to run or expand. These go by the
// files' content alone, and leave nothing that git cannot clean away. Another command may do either: make goes by the
// files' times, and a script may fill a submodule.
var goesByContent = lazyregexp.New(`^\s*(?:go build|helm template|kustomize build|kubectl kustomize) [\w ./=,:'"+-]*\s*$`)

// checkout is the temporary folder in which the config's commands run. Where the commands allow it, one folder serves
// tree after tree. Two releases share most of their files, and writing all of those again can take longer than the command.
type checkout struct {
	// dir is empty until a command needs the folder.
	dir       string
	removeDir func()
	// lastCommand is the one that the folder was last prepared for.
	lastCommand string
}

// prepare makes the temporary checkout hold a tree's files and nothing else, for a command to run on, and returns its
// path. It reuses the last tree's folder only if this command and the last both go by the files' content (see
// goesByContent). The path is the same from run to run, so that Go's build cache serves for the packages that have not
// changed.
func (c *checkout) prepare(ctx context.Context, in *tree.Tree, command string) (dir string, err error) {
	mayReuse := c.dir != "" && goesByContent.MatchString(c.lastCommand) && goesByContent.MatchString(command)
	c.lastCommand = command
	if mayReuse {
		// If git cannot bring the folder up to date, a new one is made.
		if err := in.Store.Export(ctx, c.dir); err == nil {
			return c.dir, nil
		}
	}

	c.remove()
	c.dir, c.removeDir, err = cleanup.NumberedTempDir("schemarelease-build-")
	if err != nil {
		return "", err
	}
	return c.dir, in.Store.Export(ctx, c.dir)
}

// remove deletes the temporary checkout's folder, if one has been made.
func (c *checkout) remove() {
	if c.dir != "" {
		c.removeDir()
		c.dir = ""
	}
}
