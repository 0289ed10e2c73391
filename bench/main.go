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
	inputs   = flag.String("inputs", "", "the absolute path of the `folder` that bench/inputs wrote")
	released = flag.String("released", "", "the absolute path of a `folder` with an earlier release's programs, named after it")
	only     = flag.String("only", "", "a `pattern` for the names of the rows to run")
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

var check = []string{"schemadiff", "check"}

// repositories are the rows that run a command in an invented repository.
var repositories = []struct {
	name, input string
	command     []string
}{
	{"`check`, one of 1,000 CRDs changed", "crds", check},
	{"`check`, 100 CRDs with ten edited rules and patterns each", "edited-rules", check},
	{"`changelog`, a field gone from 3,000 resources", "field-gone", []string{"relbot", "changelog"}},
	{"`changelog check`, the same", "field-gone", []string{"relbot", "changelog", "check"}},
	{"`check`, 5,000 subjects renamed or replaced", "renamed-subjects", check},
	{"`check`, 5,000 fields renamed or replaced", "renamed-fields", check},
	{"`check`, 5,000 exact waivers", "exact-waivers", check},
	{"`check`, 5,000 waivers with globs", "glob-waivers", check},
	{"`check`, a ring of 5,000 changed types", "ring", check},
}

// main times the rows that -only chooses, and prints the two tables of docs/benchmarks.md.
func main() {
	flag.Parse()
	log.SetFlags(0)
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}

	if !exists(*released) {
		log.Printf("The column %s stays empty, since this clone lacks that commit.", filepath.Base(*released))
	}
	timeRepositories(wanted)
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

// withEarlierRelease is the same command with the earlier release's program.
// If that was not built, it is the zero command, which is not run.
func withEarlierRelease(current command) command {
	if !exists(*released) {
		return command{}
	}
	args := slices.Clone(current.args)
	args[0] = filepath.Join(*released, args[0])
	return command{dir: current.dir, args: args}
}

// printRow prints one line of a Markdown table.
func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// printHeadings prints the two lines that begin a Markdown table.
func printHeadings(headings ...string) {
	printRow(headings...)
	printRow(slices.Repeat([]string{"---"}, len(headings))...)
}

// timeRepositories times the wanted commands in the invented repositories, and "history" in each clone on the
// command line. It prints them as a table, beside the earlier release and an input ten times as large.
func timeRepositories(wanted *regexp.Regexp) {
	printHeadings("Work", "Now", filepath.Base(*released), "Speed", "Ten times the size")
	timeRow := func(name string, normal, released, tenfold command) {
		if !wanted.MatchString(name) {
			return
		}
		costs := medianCosts(normal, released, tenfold)
		now, earlier, large := costs[0], costs[1], costs[2]
		printRow(name, now.timeAndCPU(), earlier.timeAndCPU(), earlier.ratioTo(now), large.ratioTo(now))
	}

	for _, job := range repositories {
		normal := command{dir: inputPath(job.input, 1), args: job.command}
		tenfold := command{dir: inputPath(job.input, 10), args: job.command}
		timeRow(job.name, normal, withEarlierRelease(normal), tenfold)
	}

	// The earlier release has no such command.
	supportOf := func(factor int) command {
		return command{dir: inputPath("releases", factor), args: []string{"schemadiff", "k8s", "support", "--tags", ".."}}
	}
	timeRow("`k8s support`, 100 releases", supportOf(1), command{}, supportOf(10))

	for _, clone := range flag.Args() {
		history := command{dir: clone, args: []string{"schemadiff", "history"}}
		timeRow("`history` of "+filepath.Base(clone), history, withEarlierRelease(history), command{})
	}
	if flag.NArg() == 0 {
		log.Print("history is not timed, since CLONES names no clone of a real repository.")
	}
}

// timeComparisons times "schemadiff diff" on the wanted pairs of real schemas. It prints them as a table,
// beside the earlier release, the baseline and inputs ten times as large.
func timeComparisons(wanted *regexp.Regexp) {
	if !exists(inputPath(comparisons[0].before, 1)) {
		log.Print("Real schemas are not compared, since SCHEMA_CORPUS names no corpus.")
		return
	}

	fmt.Println()
	printHeadings("Work", "Now", filepath.Base(*released), "Baseline", "Speed", "Memory", "Ten times the size")
	for _, job := range comparisons {
		if !wanted.MatchString(job.name) {
			continue
		}
		onInputs := func(factor int, program ...string) command {
			files := []string{inputPath(job.before, factor), inputPath(job.after, factor)}
			// In this clone, schemadiff would read the project's own config, which the earlier release may refuse.
			return command{dir: os.TempDir(), args: slices.Concat(program, files)}
		}
		normal := onInputs(1, "schemadiff", "diff")
		tenfold := onInputs(10, "schemadiff", "diff")
		costs := medianCosts(normal, withEarlierRelease(normal), onInputs(1, job.baseline...), tenfold)
		now, earlier, baseline, large := costs[0], costs[1], costs[2], costs[3]

		memoryShare := fmt.Sprintf("%.0f%%", 100*now.megabytes/baseline.megabytes)
		growth := fmt.Sprintf("%s time, %.1f× memory", large.ratioTo(now), large.megabytes/now.megabytes)
		printRow(job.name, now.timeAndMemory(), earlier.timeAndMemory(), baseline.timeAndMemory(),
			baseline.ratioTo(now), memoryShare, growth)
	}
}
