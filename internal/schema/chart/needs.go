// Package chart works out the helm command that renders a chart's CRDs, without running helm.
package chart

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// Need is what a condition around a CRD asks of one of the chart's values.
type Need struct {
	// value is the value's name, such as "crds.enabled".
	value string
	kind  needKind
	// text is the string that an isEqual need asks for.
	text string
}

type needKind int

const (
	// isTruthy is for a value that is a condition by itself. true would do, and so would any string or map that is not empty.
	isTruthy needKind = iota
	// isEqual is for a value that is compared with a string.
	isEqual
	// isArgument is for a value that is passed to some other function, which may or may not take a boolean.
	isArgument
)

// NeedsOf returns what a Helm template asks of the chart's values before it renders its CRDs. A CRD inside "{{ if
// .Values.crds.enabled }}" needs that value to be true. A template that does not parse needs nothing.
func NeedsOf(template []byte) []Need {
	parsed := parse.New("template")
	parsed.Mode = parse.SkipFuncCheck
	definitions := map[string]*parse.Tree{}
	if _, err := parsed.Parse(string(template), "", "", definitions); err != nil {
		return nil
	}
	needs, _ := needsIn(parsed.Root)
	return needs
}

// needsIn returns what the chart's values have to be for a part of a Helm template to render its CRDs, and reports
// whether that part has any CRD.
func needsIn(list *parse.ListNode) (needs []Need, hasCRD bool) {
	if list == nil {
		return nil, false
	}
	for _, node := range list.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.TextNode:
			hasCRD = hasCRD || kube.DeclaresCRD(node.Text)
			continue
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		case *parse.RangeNode:
			// What a loop runs over is no switch, but the conditions inside it are.
			branch = &parse.BranchNode{List: node.List, ElseList: node.ElseList}
		default:
			continue
		}

		inBranch, branchHasCRD := needsOfBranch(branch)
		needs = append(needs, inBranch...)
		hasCRD = hasCRD || branchHasCRD
	}
	return needs, hasCRD
}

// needsOfBranch returns what the chart's values have to be for a template's if, with or range action to render its
// CRDs. hasCRD says whether the action holds any CRD. The condition counts only if meeting it leads to a CRD, and not
// if the CRD is under "else". For a range, the caller leaves Pipe nil, since what a loop runs over is no condition.
func needsOfBranch(branch *parse.BranchNode) (needs []Need, hasCRD bool) {
	inside, hasCRD := needsIn(branch.List)
	if !hasCRD {
		return needsIn(branch.ElseList)
	}
	if branch.Pipe == nil {
		return inside, true
	}
	return slices.Concat(needsToMeet(branch.Pipe), inside), true
}

// needsToMeet returns what a chart's values have to be for a condition in a Helm template to be true. For `and
// .Values.a (eq .Values.b "x")`, a has to be true and b has to be "x". Of any other function than and, or and eq, it
// can only tell which values are passed to it.
func needsToMeet(condition parse.Node) []Need {
	if name := valueName(condition); name != "" {
		return []Need{{value: name, kind: isTruthy}}
	}
	pipe, isPipe := condition.(*parse.PipeNode)
	if !isPipe {
		return nil
	}
	if len(pipe.Cmds) > 1 {
		return argumentsIn(pipe)
	}

	first, arguments := pipe.Cmds[0].Args[0], pipe.Cmds[0].Args[1:]
	function, isCall := first.(*parse.IdentifierNode)
	if !isCall {
		return needsToMeet(first)
	}
	switch function.Ident {
	case "and":
		return slices.Concat(lists.Map(arguments, needsToMeet)...)
	case "or":
		return needsOfAlternatives(arguments)
	case "eq":
		return needsOfEquality(pipe, arguments)
	}
	return argumentsIn(pipe)
}

// needsOfAlternatives returns what a chart's values have to be for a template's "or" of some conditions to be true. One
// true condition is enough, so it takes the needs of the first that has any.
//
// In `or (eq .Values.mode "a") (eq .Values.mode "b")`, it also keeps the need for "b". Several strings for one value
// are later read as a choice, so that no flag is given if the default is any of them.
func needsOfAlternatives(conditions []parse.Node) []Need {
	var needs []Need
	for _, alternative := range lists.Map(conditions, needsToMeet) {
		if len(needs) == 0 {
			needs = alternative
			continue
		}
		valueName := needs[0].value // It is "mode" in the example.
		isFurtherString := func(need Need) bool { return need.kind == isEqual && need.value == valueName }
		needs = append(needs, lists.Filter(alternative, isFurtherString)...)
	}
	return needs
}

// needsOfEquality returns what a chart's value has to be for a template's call of eq to be true: "crds" for `eq
// .Values.mode "crds"`, and true for `eq .Values.install true`. A Need can only ask for a string or for true, so a
// comparison with false or a number gives none. If no operand is simply a value, as in `eq (toString .Values.install)
// "true"`, it returns the values inside the call, since setting those to true may meet the condition.
func needsOfEquality(call *parse.PipeNode, operands []parse.Node) []Need {
	at := slices.IndexFunc(operands, func(operand parse.Node) bool { return valueName(operand) != "" })
	if at < 0 {
		return argumentsIn(call)
	}
	name := valueName(operands[at])

	var needs []Need
	for _, operand := range operands {
		switch constant := operand.(type) {
		case *parse.StringNode:
			needs = append(needs, Need{value: name, kind: isEqual, text: constant.Text})
		case *parse.BoolNode:
			if constant.True {
				needs = append(needs, Need{value: name, kind: isTruthy})
			}
		}
	}
	return needs
}

// negations are the functions that are usually false for a value that is true.
var negations = []string{"not", "ne", "empty"}

// argumentsIn lists the chart's values that a template's pipeline passes to its functions, such as crds in
// `.Values.crds | default true`. Setting those to true may meet the condition. It lists none for a pipeline with a
// function that negates, such as not, where true would do the opposite.
func argumentsIn(pipe *parse.PipeNode) []Need {
	var needs []Need
	for _, command := range pipe.Cmds {
		for _, argument := range command.Args {
			if function, isCall := argument.(*parse.IdentifierNode); isCall && slices.Contains(negations, function.Ident) {
				return nil
			}
			if inner, isPipe := argument.(*parse.PipeNode); isPipe {
				needs = append(needs, argumentsIn(inner)...)
			} else if name := valueName(argument); name != "" {
				needs = append(needs, Need{value: name, kind: isArgument})
			}
		}
	}
	return needs
}

// valueName returns "crds.enabled" for .Values.crds.enabled, $.Values.crds.enabled or (.Values.crds).enabled, and "" for
// a node that is no chart's value.
func valueName(node parse.Node) string {
	var fields []string
	switch node := node.(type) {
	case *parse.FieldNode:
		fields = node.Ident
	case *parse.VariableNode:
		fields = node.Ident[1:] // The first is the variable, such as "$".
	case *parse.ChainNode:
		inner, isPipe := node.Node.(*parse.PipeNode)
		if !isPipe || valueName(inner.Cmds[0].Args[0]) == "" {
			return ""
		}
		fields = slices.Concat([]string{"Values", valueName(inner.Cmds[0].Args[0])}, node.Field)
	}

	if len(fields) < 2 || fields[0] != "Values" {
		return ""
	}
	return strings.Join(fields[1:], ".")
}
