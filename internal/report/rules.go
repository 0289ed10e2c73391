package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// severityOf describes a rule's severity: "risky", "breaking, a defect" or "input safe, output breaking".
func severityOf(rule finding.Rule) string {
	if rule.ID.Is(finding.Defect) {
		return string(rule.Input) + ", a defect"
	}

	severity := fmt.Sprintf("input %s, output %s", rule.Input, rule.Output)
	if rule.Input == rule.Output {
		severity = string(rule.Input)
	}
	if rule.ID.Is(finding.Provable) {
		severity += ", or by proof"
	}
	return severity
}

// decidedByProof is the paragraph that a provable rule's explanation has about its severity.
const decidedByProof = "In a CRD, a proof can decide the severity: an object that the old CRD accepts and the new one refuses " +
	"makes the change breaking, and a proof that there is none can make it safe."

// formatsOf lists the schema formats that a rule applies to.
func formatsOf(rule finding.Rule) string { return withCommas(rule.Formats) }

// withCommas joins names of any string type with commas.
func withCommas[Name ~string](names []Name) string {
	return strings.Join(lists.Map(names, func(name Name) string { return string(name) }), ", ")
}

// plain is a sentence of a rule's row without the backticks around its code.
func plain(sentence string) string { return text.Marked(sentence).String() }

// RuleList is the rule table as aligned text.
func RuleList(rules []finding.Rule) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tSEVERITY\tFORMATS\tCHANGE")
	for _, rule := range rules {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", rule.ID, severityOf(rule), formatsOf(rule), rule.Title)
	}
	table.Flush()
	return out.String()
}

// RuleRecord is a rule as JSON.
type RuleRecord struct {
	ID      finding.RuleID   `json:"id"`
	Title   string           `json:"title"`
	Formats []schema.Format  `json:"formats"`
	Input   finding.Severity `json:"input"`
	Output  finding.Severity `json:"output"`
	// Defect says that no version number makes the rule's findings acceptable.
	Defect bool `json:"defect"`
	// Provable says that in a CRD, a proof can decide a finding's severity.
	Provable bool   `json:"provable"`
	Effect   string `json:"effect"`
	Advice   string `json:"advice"`
	Remedy   string `json:"remedy"`
	// ProvedBy lists the engines that judge the rule's witnesses. If it is empty, Unproved says why.
	ProvedBy []rulecase.Engine `json:"provedBy"`
	Unproved string            `json:"unproved"`
}

// RuleRecords is the rule table for WriteJSON.
func RuleRecords(proofs []rulecase.Proof) []RuleRecord {
	return lists.Map(proofs, func(proof rulecase.Proof) RuleRecord {
		return RuleRecord{
			ID:       proof.ID,
			Title:    proof.Title,
			Formats:  proof.Formats,
			Input:    proof.Input,
			Output:   proof.Output,
			Defect:   proof.ID.Is(finding.Defect),
			Provable: proof.ID.Is(finding.Provable),
			Effect:   plain(proof.Effect),
			Advice:   plain(proof.Advice),
			Remedy:   plain(proof.Remedy),
			ProvedBy: proof.Engines,
			Unproved: proof.Unproved,
		}
	})
}

// engines gives each engine's name in a sentence, and the language of its witnesses.
var engines = map[rulecase.Engine]struct{ name, language string }{
	rulecase.Tofu:      {"tofu", "hcl"},
	rulecase.APIServer: {"kube-apiserver", "yaml"},
	rulecase.GoSDK:     {"the Go compiler", "go"},
	rulecase.YAMLHost:  {"Pulumi YAML", "yaml"},
}

// evidenceFor says which real engines prove a rule's verdict, or why none can.
func evidenceFor(proof rulecase.Proof) string {
	if len(proof.Engines) == 0 {
		return "No engine proves it. " + proof.Unproved
	}
	names := lists.Map(proof.Engines, func(engine rulecase.Engine) string { return engines[engine].name })
	return "Proved by " + text.List(names, "and") + "."
}

// guidanceByFormat returns the paragraphs, such as "In Terraform: …", that a rule's documentation adds for each schema
// format in which the rule has a different effect, advice or severity.
func guidanceByFormat(rule finding.Rule) []string {
	names := map[schema.Format]string{schema.Pulumi: "Pulumi", schema.Terraform: "Terraform", schema.Kubernetes: "Kubernetes"}

	var paragraphs []string
	for _, format := range rule.Formats {
		own := rule.In[format]
		if sentences := strings.TrimSpace(own.Effect + " " + own.Advice); sentences != "" {
			paragraphs = append(paragraphs, "In "+names[format]+": "+sentences)
		}
	}
	if rule.ID.Is(finding.Provable) {
		paragraphs = append(paragraphs, decidedByProof)
	}
	return paragraphs
}

// passage is a line of an example, and the code that it leads to.
type passage struct{ lead, language, code string }

// exampleTitle heads a witness in a rule's explanation, with its schema format and its severity.
func exampleTitle(w rulecase.Witness) string {
	return fmt.Sprintf("Example (%s, %s)", w.Case.Format, w.Severity)
}

// example shows a witness, which is a small program that worked under the old schema:
// the change to the schema, the program, and what a real engine says of it after the change.
func example(w rulecase.Witness) []passage {
	engine := engines[w.Engine]
	change := passage{"The change:", "diff", w.Case.Change}
	switch {
	case w.Engine == rulecase.NoEngine:
		return []passage{change, {"What it breaks (not run):", "", w.Program}}
	case w.Refusal == "":
		return []passage{change, {"This passes " + engine.name + " before and after:", engine.language, w.Program}}
	}
	return []passage{change, {"This passed before:", engine.language, w.Program}, {"Now " + engine.name + " says:", "text", w.Refusal}}
}

// Explanation is one rule as text, with its examples.
func Explanation(proof rulecase.Proof) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n\n", proof.ID, proof.Title)
	fmt.Fprintf(&out, "Severity: %s\n", severityOf(proof.Rule))
	fmt.Fprintf(&out, "Formats:  %s\n", formatsOf(proof.Rule))
	fmt.Fprintf(&out, "Effect:   %s\n", plain(proof.Effect))
	if proof.Advice != "" {
		fmt.Fprintf(&out, "To do:    %s\n", plain(proof.Advice))
	}
	if proof.Remedy != "" {
		fmt.Fprintf(&out, "Users:    %s\n", plain(proof.Remedy))
	}
	fmt.Fprintf(&out, "Evidence: %s\n", evidenceFor(proof))
	for _, paragraph := range guidanceByFormat(proof.Rule) {
		fmt.Fprintf(&out, "\n%s\n", plain(paragraph))
	}

	for _, w := range proof.Examples {
		fmt.Fprintf(&out, "\n%s\n", exampleTitle(w))
		for _, part := range example(w) {
			fmt.Fprintf(&out, "  %s\n", part.lead)
			for line := range strings.SplitSeq(strings.TrimRight(part.code, "\n"), "\n") {
				fmt.Fprintln(&out, strings.TrimRight("      "+line, " "))
			}
		}
	}
	return out.String()
}

//go:embed rules_intro.md
var referenceIntro string

// RuleReference is the rule table as the Markdown of docs/rules.md.
func RuleReference(proofs []rulecase.Proof) string {
	var out strings.Builder
	out.WriteString(referenceIntro + "\n| Rule | Severity | Formats | Proved by |\n| --- | --- | --- | --- |\n")
	for _, proof := range proofs {
		provedBy := cmp.Or(withCommas(proof.Engines), "none")
		fmt.Fprintf(&out, "| [%s](#%[1]s) | %s | %s | %s |\n", proof.ID, severityOf(proof.Rule), formatsOf(proof.Rule), provedBy)
	}

	for _, proof := range proofs {
		out.WriteString(referenceSection(proof))
	}
	return out.String()
}

// referenceSection is one rule's section of the rule reference, with each of its examples in a fold.
func referenceSection(proof rulecase.Proof) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n## %s\n", proof.ID)
	fmt.Fprintf(&out, "\n%s: **%s** (%s).\n", proof.Title, severityOf(proof.Rule), formatsOf(proof.Rule))
	fmt.Fprintf(&out, "\n%s\n", strings.TrimSpace(proof.Effect+" "+proof.Advice))
	fmt.Fprintf(&out, "\n%s\n", evidenceFor(proof))
	for _, paragraph := range guidanceByFormat(proof.Rule) {
		fmt.Fprintf(&out, "\n%s\n", paragraph)
	}

	for _, w := range proof.Examples {
		passages := lists.Map(example(w), func(p passage) string { return p.lead + "\n" + text.Fenced(p.language, p.code) })
		out.WriteString(Fold(exampleTitle(w), strings.Join(passages, "")))
	}
	return out.String()
}
