//go:build linux

// Command bench runs the programs and their baselines as whole processes, in turn, and prints Markdown tables.
// Its arguments are clones whose history is to be timed. It loads no schema itself, since Linux counts a parent's peak memory in its child's.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

var (
	inputs   = flag.String("inputs", "", "the `folder` that bench/inputs wrote")
	released = flag.String("released", "", "the `folder` with the programs of an earlier release, named after it")
	only     = flag.String("only", "", "a `pattern` for the names of the rows to run")
)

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

var repositories = []struct {
	name, input string
	command     []string
}{
	{"`check`, one of 1,000 CRDs changed", "crds", check},
	{"`changelog`, a field gone from 3,000 resources", "field-gone", []string{"relbot", "changelog"}},
	{"`changelog check`, the same", "field-gone", []string{"relbot", "changelog", "check"}},
	{"`check`, 5,000 subjects renamed or replaced", "renamed-subjects", check},
	{"`check`, 5,000 fields renamed or replaced", "renamed-fields", check},
	{"`check`, 5,000 exact waivers", "exact-waivers", check},
	{"`check`, 5,000 waivers with globs", "glob-waivers", check},
	{"`check`, a ring of 5,000 changed types", "ring", check},
}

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

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func input(name string, factor int) string {
	return filepath.Join(*inputs, fmt.Sprintf("%s-x%d", name, factor))
}

// earlier is a command with the earlier release's program, or none if that was not built.
func earlier(now command) command {
	if !exists(*released) {
		return command{}
	}
	return command{now.dir, slices.Concat([]string{filepath.Join(*released, now.args[0])}, now.args[1:])}
}

func timeRepositories(wanted *regexp.Regexp) {
	fmt.Printf("| Work | Now | %s | Speed | Ten times the size |\n| --- | --- | --- | --- | --- |\n", filepath.Base(*released))
	row := func(name string, now, tenfold command) {
		if wanted.MatchString(name) {
			costs := medians(now, earlier(now), tenfold)
			fmt.Printf("| %s | %s | %s | %s | %s |\n", name, costs[0].times(), costs[1].times(), costs[1].against(costs[0]), costs[2].against(costs[0]))
		}
	}
	for _, job := range repositories {
		row(job.name, command{input(job.input, 1), job.command}, command{input(job.input, 10), job.command})
	}
	for _, clone := range flag.Args() {
		row("`history` of "+filepath.Base(clone), command{clone, []string{"schemadiff", "history"}}, command{})
	}
	if flag.NArg() == 0 {
		log.Print("history is not timed, since CLONES names no clone of a real repository.")
	}
}

func timeComparisons(wanted *regexp.Regexp) {
	if !exists(input(comparisons[0].before, 1)) {
		log.Print("Real schemas are not compared, since SCHEMA_CORPUS names no corpus.")
		return
	}
	fmt.Printf("\n| Work | Now | %s | Baseline | Speed | Memory | Ten times the size |\n| --- | --- | --- | --- | --- | --- | --- |\n", filepath.Base(*released))
	for _, job := range comparisons {
		if !wanted.MatchString(job.name) {
			continue
		}
		on := func(factor int, args ...string) command {
			return command{args: slices.Concat(args, []string{input(job.before, factor), input(job.after, factor)})}
		}
		now := on(1, "schemadiff", "diff")
		costs := medians(now, earlier(now), on(1, job.baseline...), on(10, "schemadiff", "diff"))
		own, before, baseline, large := costs[0], costs[1], costs[2], costs[3]
		fmt.Printf("| %s | %s | %s | %s | %s | %.0f%% | %s time, %.1f× memory |\n", job.name, own.timeAndMemory(), before.timeAndMemory(), baseline.timeAndMemory(),
			baseline.against(own), 100*own.megabytes/baseline.megabytes, large.against(own), large.megabytes/own.megabytes)
	}
}
