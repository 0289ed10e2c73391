//go:build e2e

package main

func reasonFor(change incompatibility, a *account) string { return "" }
