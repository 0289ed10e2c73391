package schema

// Format is a family of schemas that can be compared with each other.
type Format string

// The formats.
const (
	Pulumi     Format = "pulumi"
	Terraform  Format = "terraform"
	Kubernetes Format = "kubernetes"
	CRD        Format = "crd"
)

var formatDescriptions = map[Format]string{
	Pulumi:     "a Pulumi package schema",
	Terraform:  "a Terraform schema dump",
	Kubernetes: "a Kubernetes OpenAPI spec",
	CRD:        "a set of CRDs",
}

// Describe names the format in a sentence: "a Terraform schema dump".
func (f Format) Describe() string { return formatDescriptions[f] }
