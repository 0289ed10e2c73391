package declared

import _ "embed"

// Source is the text of the file with this package's types, which is copied into a provider's checkout.
//
//go:embed declared.go
var Source string
