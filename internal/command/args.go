package command

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags ahead of its positional arguments, since
// urfave/cli stops reading flags at the first positional one.
func flagsFirst(commands []*cli.Command, args []string) []string {
	var cmd *cli.Command
	depth := 0
	for ; depth < len(args); depth++ {
		i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(args[depth]) })
		if i < 0 {
			break
		}
		cmd, commands = commands[i], commands[i].Subcommands
	}
	if cmd == nil || cmd.SkipFlagParsing {
		return args
	}

	ordered := slices.Clone(args[:depth])
	var positional []string
	for i := depth; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			positional = append(positional, args[i+1:]...)
			i = len(args)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			positional = append(positional, arg)
		case !takesValue(cmd, strings.TrimLeft(arg, "-")):
			ordered = append(ordered, arg)
		case i+1 == len(args):
			// Left last, so that the parser reports the missing value.
			return append(ordered, arg)
		default:
			ordered = append(ordered, arg, args[i+1])
			i++
		}
	}
	if len(positional) == 0 {
		return ordered
	}
	return slices.Concat(ordered, []string{"--"}, positional)
}

func takesValue(cmd *cli.Command, name string) bool {
	for _, flag := range cmd.Flags {
		if slices.Contains(flag.Names(), name) {
			documented, ok := flag.(cli.DocGenerationFlag)
			return ok && documented.TakesValue()
		}
	}
	return false
}
