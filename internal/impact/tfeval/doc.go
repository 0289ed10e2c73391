// Package tfeval has HCL's evaluator find out what an upgrade does to a Terraform expression.
//
// Compare evaluates an expression twice. Each resource has a value of its old schema's shape the first time, and one of
// its new schema's shape the second time. Whatever worked the first time and fails the second is broken by the upgrade.
// Those values are unknown at their leaves, and carry a mark that says which field they came from. HCL hands marks on
// through its operations, so a failure can be laid to a field although the value went through locals and modules.
//
// HCL gives up where something is unknown: it does not look into a for expression over a variable, for example, though
// a plan will. This package therefore stands between HCL and each operand. It replaces an unknown collection by a
// sample with one element, and an unknown choice by one of its alternatives.
package tfeval
