package command

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags ahead of its positional arguments, since urfave/cli
// stops reading flags at the first positional one. Those before a subcommand stay with its parent.
func flagsFirst(commands []*cli.Command, args []string) []string {
	var cmd *cli.Command
	var ordered, positional []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		named := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(arg) })
		switch {
		case named >= 0 && len(positional) == 0:
			cmd, commands, ordered = commands[named], commands[named].Subcommands, append(ordered, arg)
		case cmd == nil || cmd.SkipFlagParsing:
			return args
		case arg == "--":
			positional = append(positional, args[i+1:]...)
			i = len(args)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			positional = append(positional, arg)
		case hasJoinedValue(cmd, arg):
			ordered = append(ordered, arg[:2], arg[2:])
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

func flagNamed(cmd *cli.Command, name string) cli.Flag {
	for _, flag := range cmd.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func takesValue(cmd *cli.Command, name string) bool {
	documented, ok := flagNamed(cmd, name).(cli.DocGenerationFlag)
	return ok && documented.TakesValue()
}

// hasJoinedValue reports a one-letter flag that is written with its value, as in -m5, which urfave/cli does not read.
func hasJoinedValue(cmd *cli.Command, arg string) bool {
	name, _, _ := strings.Cut(arg[1:], "=")
	return takesValue(cmd, arg[1:2]) && flagNamed(cmd, name) == nil
}

// ProjectFlag is --project, for every command that works on releases.
func ProjectFlag() cli.Flag {
	return &cli.StringFlag{Name: "project", Usage: "work on the config's project `NAME`", DefaultText: "the one that the version's prefix or the folder tells"}
}

// ProbeFlag is --probe, for every command that compares releases.
func ProbeFlag() cli.Flag {
	return &cli.BoolFlag{Name: "probe", Usage: "run two built Terraform providers, to find broken upgrades, replacements, defaults and refused values", DisableDefaultText: true}
}

// FlagValue is a flag's value, whether it stood before the subcommand or after it. It is empty for a flag that was not given.
func FlagValue(c *cli.Context, name string) string {
	for _, level := range c.Lineage() {
		if level.Command != nil && level.IsSet(name) {
			return level.String(name)
		}
	}
	return ""
}
