package hook

import "embed"

// Source holds this package's files, which are copied into a provider's checkout. This file is not among them.
//
//go:embed hook.go values.go ties.go sdk.go sdk_choices.go sdk_defaults.go framework.go framework_fields.go framework_validators.go
var Source embed.FS
