//go:build linux

// Command bench runs the programs and their baselines as whole processes, in turn, and prints Markdown tables.
// Its arguments are clones whose history is to be timed. It loads no schema itself, since Linux counts a parent's
// peak memory in its child's.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	inputs = flag.String("inputs", "", "the absolute path of the `folder` that bench/inputs wrote")
	only   = flag.String("only", "", "a `pattern` for the names of the rows to run")
)

// comparisons are the rows that compare two real schemas. The baseline is another program that reads the same two.
var comparisons = []struct {
	name, before, after string
	baseline            []string
}{
	{"Pulumi, a dozen inputs removed", "linode-5", "linode-5-edited", []string{"decode-pulumi"}},
	{"Pulumi, a major release", "linode-4", "linode-5", []string{"decode-pulumi"}},
	{"Terraform aws 5.100.0 → 6.0.0", "aws-5", "aws-6", []string{"decode-terraform"}},
	{"Kubernetes 1.24 → 1.25", "kubernetes-24", "kubernetes-25", []string{"oasdiff", "breaking"}},
	{"Kubernetes core v1, OpenAPI v3", "core-33", "core-34", []string{"oasdiff", "breaking"}},
}

// commands are the rows that run a command line in the folder of an invented input.
var commands = []struct{ name, input, line string }{
	{"`check`, one of 1,000 CRDs changed", "crds", "schemadiff check"},
	{"`check`, 100 CRDs with ten edited rules and patterns each", "edited-rules", "schemadiff check"},
	{"`check`, 5,000 subjects renamed or replaced", "renamed-subjects", "schemadiff check"},
	{"`check`, 5,000 fields renamed or replaced", "renamed-fields", "schemadiff check"},
	{"`check`, 5,000 exact waivers", "exact-waivers", "schemadiff check"},
	{"`check`, 5,000 waivers with globs", "glob-waivers", "schemadiff check"},
	{"`check`, a ring of 5,000 changed types", "ring", "schemadiff check"},
	{"`init`, 1,000 CRDs", "crds", "schemadiff init --dry-run"},
	{"`versions`, 1,000 CRDs", "crds", "schemadiff versions package/crds"},
	{"`history`, 100 releases", "releases", "schemadiff history"},
	{"`k8s support`, 100 releases", "releases", "schemadiff k8s support --tags .."},
	{"`k8s scan`, 2,000 Deployments", "deployments", "schemadiff k8s scan mine"},
	{"`impact`, 2,000 custom resources", "custom-resources", "schemadiff impact old new mine"},
	{"`impact --fix`, 2,000 Terraform resources", "terraform-module", "schemadiff impact old new mine --fix --dry-run"},
	{"`changelog`, a field gone from 3,000 resources", "field-gone", "relbot changelog"},
	{"`changelog check`, the same", "field-gone", "relbot changelog check"},
	{"`changelog new`, the same", "field-gone", "relbot changelog new 1 --base v1.0.0 --dry-run"},
	{"`pr`, the same", "field-gone", "relbot pr --base v1.0.0 --dry-run"},
	{"`prepare`, the same", "field-gone", "relbot prepare --version v2.0.0 --dry-run"},
	{"`guide`, the same", "field-gone", "relbot guide"},
	{"`guide`, a ring of 5,000 changed types", "ring", "relbot guide"},
}

// main times the rows that -only chooses, and prints the two tables of docs/benchmarks.md.
func main() {
	flag.Parse()
	log.SetFlags(0)
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}

	timeCommands(wanted)
	timeComparisons(wanted)
}

// exists reports whether there is a file or folder at path.
func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// inputPath is where bench/inputs wrote an input, at its own size for the factor 1, or at ten times that for 10.
func inputPath(name string, factor int) string {
	return filepath.Join(*inputs, fmt.Sprintf("%s-x%d", name, factor))
}

// printRow prints one line of a Markdown table.
func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// printHeadings prints the two lines that begin a Markdown table.
func printHeadings(headings ...string) {
	printRow(headings...)
	printRow(slices.Repeat([]string{"---"}, len(headings))...)
}

// timeCommands times the wanted commands on the invented inputs, and "history" in each clone on the command line.
// It prints them as a table, beside an input ten times as large.
func timeCommands(wanted *regexp.Regexp) {
	printHeadings("Work", "Time", "Ten times the size")
	timeRow := func(name string, normal, tenfold command) {
		if !wanted.MatchString(name) {
			return
		}
		costs := medianCosts(normal, tenfold)
		usual, large := costs[0], costs[1]
		printRow(name, usual.timeAndCPU(), large.ratioTo(usual))
	}

	for _, job := range commands {
		args := strings.Fields(job.line)
		timeRow(job.name, command{dir: inputPath(job.input, 1), args: args}, command{dir: inputPath(job.input, 10), args: args})
	}
	timeRow("Starting `schemadiff`", command{args: []string{"schemadiff", "version"}}, command{})
	timeRow("Starting `relbot`", command{args: []string{"relbot", "version"}}, command{})

	for _, clone := range flag.Args() {
		timeRow("`history` of "+filepath.Base(clone), command{dir: clone, args: []string{"schemadiff", "history"}}, command{})
	}
	if flag.NArg() == 0 {
		log.Print("history is not timed, since CLONES names no clone of a real repository.")
	}
}

// timeComparisons times "schemadiff diff" on the wanted pairs of real schemas. It prints them as a table,
// beside the baseline and inputs ten times as large.
func timeComparisons(wanted *regexp.Regexp) {
	if !exists(inputPath(comparisons[0].before, 1)) {
		log.Print("Real schemas are not compared, since SCHEMA_CORPUS names no corpus.")
		return
	}

	fmt.Println()
	printHeadings("Work", "schemadiff", "Baseline", "Speed", "Memory", "Ten times the size")
	for _, job := range comparisons {
		if !wanted.MatchString(job.name) {
			continue
		}
		onInputs := func(factor int, program ...string) command {
			files := []string{inputPath(job.before, factor), inputPath(job.after, factor)}
			// In this clone, schemadiff would read the project's own config.
			return command{dir: os.TempDir(), args: slices.Concat(program, files)}
		}
		normal := onInputs(1, "schemadiff", "diff")
		tenfold := onInputs(10, "schemadiff", "diff")
		costs := medianCosts(normal, onInputs(1, job.baseline...), tenfold)
		usual, baseline, large := costs[0], costs[1], costs[2]

		memoryShare := fmt.Sprintf("%.0f%%", 100*usual.megabytes/baseline.megabytes)
		growth := fmt.Sprintf("%s time, %.1f× memory", large.ratioTo(usual), large.megabytes/usual.megabytes)
		printRow(job.name, usual.timeAndMemory(), baseline.timeAndMemory(),
			baseline.ratioTo(usual), memoryShare, growth)
	}
}
