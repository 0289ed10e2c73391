package command

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/buildinfo"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Common returns the commands that every program has: version and completion.
func Common(env Env) []*cli.Command {
	return []*cli.Command{versionCommand(env), completionCommand(env), hiddenCompleteCommand(env)}
}

// versionCommand is "version", which prints the program's name and version.
func versionCommand(env Env) *cli.Command {
	return &cli.Command{
		Name:  "version",
		Usage: "print the program's version",
		Action: func(c *cli.Context) error {
			_, err := fmt.Fprintln(env.Stdout, c.App.Name, buildinfo.String())
			return err
		},
	}
}

// completionCommand is "completion SHELL", which prints the script that sets up tab completion in that shell.
func completionCommand(env Env) *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for bash, zsh, fish or powershell",
		ArgsUsage: "SHELL",
		Action: func(c *cli.Context) error {
			script, ok := completionScripts[c.Args().First()]
			if !ok {
				shells := slices.Sorted(maps.Keys(completionScripts))
				return Usagef(c, "name a shell: %s", text.List(shells, "or"))
			}
			_, err := io.WriteString(env.Stdout, strings.ReplaceAll(script, "PROGRAM", c.App.Name))
			return err
		},
	}
}

// hiddenCompleteCommand is "__complete WORD...", which the completion scripts call with the words typed so far.
// It prints what may follow them, one to a line.
func hiddenCompleteCommand(env Env) *cli.Command {
	return &cli.Command{
		Name:            "__complete",
		Hidden:          true,
		SkipFlagParsing: true,
		Action: func(c *cli.Context) error {
			candidates := completions(c.App.Commands, c.Args().Slice())
			_, err := fmt.Fprintln(env.Stdout, strings.Join(candidates, "\n"))
			return err
		},
	}
}

// completions lists the commands and flags that may follow the words typed so far.
// The shell narrows them down, and adds files.
func completions(commands []*cli.Command, typed []string) []string {
	var flags []cli.Flag
	for _, word := range typed {
		if cmd := commandNamed(commands, word); cmd != nil {
			commands = cmd.Subcommands
			flags = cmd.Flags
		}
	}

	names := visibleNames(commands)
	for _, flag := range flags {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}

// completionScripts holds each shell's script, with PROGRAM in place of the program's name.
// They ask the program itself for the words, so they stay right across releases.
var completionScripts = map[string]string{
	"bash": `_PROGRAM() {
	local word=${COMP_WORDS[COMP_CWORD]} name
	COMPREPLY=()
	for name in $(PROGRAM __complete "${COMP_WORDS[@]:1:COMP_CWORD-1}"); do
		[[ $name == "$word"* && ( $name != -* || $word == -* ) ]] && COMPREPLY+=("$name")
	done
	return 0
}
complete -o default -F _PROGRAM PROGRAM
`,
	"zsh": `#compdef PROGRAM
_PROGRAM() {
	local -a names=(${(f)"$(PROGRAM __complete ${words[2,CURRENT-1]})"})
	[[ $PREFIX == -* ]] || names=(${names:#-*})
	compadd -- $names || _files
}
compdef _PROGRAM PROGRAM
`,
	"fish": "complete -c PROGRAM -a '(PROGRAM __complete (commandline -opc)[2..])'\n",
	"powershell": `Register-ArgumentCompleter -Native -CommandName PROGRAM -ScriptBlock {
	param($word, $command, $position)
	$before = @($command.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $position } | ForEach-Object { "$_" })
	PROGRAM __complete @before | Where-Object { $_ -like "$word*" -and ($_ -notlike '-*' -or $word -like '-*') }
}
`,
}
