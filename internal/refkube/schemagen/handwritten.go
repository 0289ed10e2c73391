package schemagen

import (
	"maps"

	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/schemarelease/schemarelease/internal/refkube"
)

const (
	referenceToken = refkube.Name + ":index:ObjectReference"
	repository     = "schemarelease/schemarelease"
)

type properties = map[string]pschema.PropertySpec

// property declares a property of the Pulumi schema by its type and description.
func property(of pschema.TypeSpec, description string) pschema.PropertySpec {
	return pschema.PropertySpec{TypeSpec: of, Description: description}
}

var (
	apiVersion = property(stringType, "The API group and version, such as apps/v1.")
	kind       = property(stringType, "The kind of object, such as Deployment.")
)

// fieldDescriptions describes the top-level properties of the typed resources.
// A key such as "Secret.data" is for one kind, and a bare name is for all others.
var fieldDescriptions = map[string]string{
	"apiVersion": "The API group and version. It follows from the resource's type.",
	"kind":       "The kind of object. It follows from the resource's type.",
	"metadata": "The object's name, namespace, labels and annotations. " +
		"The defaults are a generated name and the provider's namespace.",
	"Namespace.metadata":   "The namespace's name, labels and annotations. The default is a generated name.",
	"spec":                 "What the object should be. As an output, it has the server's defaults too.",
	"status":               "What the cluster last reported of the object.",
	"immutable":            "Forbid changes to the data. An edit then replaces the object.",
	"ConfigMap.data":       "Text values, by key.",
	"ConfigMap.binaryData": "Values in base64, by key.",
	"Secret.data":          "Values in base64, by key. They are always secret.",
	"Secret.stringData":    "Text values, by key. They are always secret, and the outputs have them in data.",
	"Secret.type":          "What the Secret is for, such as kubernetes.io/tls. A change replaces it.",
}

// handWritten returns the part of the Pulumi schema that comes from no Kubernetes spec:
// the package's details, the provider's settings, Manifest, HelmRelease and listObjects.
func handWritten() pschema.PackageSpec {
	settings := providerSettings()
	return pschema.PackageSpec{
		Name:        refkube.Name,
		Description: "A minimal Kubernetes provider.",
		License:     "Apache-2.0",
		// Go's import path follows from this.
		Repository: "https://github.com/" + repository,
		// Pulumi looks in the release vVERSION there for the archive that .goreleaser.yaml names.
		PluginDownloadURL: "github://api.github.com/" + repository,
		Config:            pschema.ConfigSpec{Variables: settings},
		Provider: &pschema.ResourceSpec{InputProperties: settings, ObjectTypeSpec: pschema.ObjectTypeSpec{
			Description: "A connection to one Kubernetes cluster.",
		}},
		Resources: map[string]pschema.ResourceSpec{
			refkube.ManifestToken:    manifestResource(),
			refkube.HelmReleaseToken: helmReleaseResource(),
		},
		Functions: map[string]pschema.FunctionSpec{refkube.ListObjectsToken: listObjectsFunction()},
		Types:     map[string]pschema.ComplexTypeSpec{referenceToken: {ObjectTypeSpec: objectReferenceType()}},
	}
}

// providerSettings declares the provider's configuration in the Pulumi schema.
func providerSettings() properties {
	return properties{
		"kubeconfig": property(stringType,
			"The path or the text of a kubeconfig. The default is KUBECONFIG, then ~/.kube/config."),
		"context": property(stringType,
			"The kubeconfig's context to use. The default is its current one."),
		"namespace": property(stringType,
			"Where objects go that name no namespace. The default is the context's."),
		"forceConflicts": property(booleanType,
			"Take over the fields that another manager owns, rather than fail."),
		"suppressDeprecationWarnings": property(booleanType, "Do not warn of deprecated apiVersions."),
	}
}

// objectReferenceType declares the type of the items in the resources output of a Manifest or a HelmRelease.
func objectReferenceType() pschema.ObjectTypeSpec {
	return pschema.ObjectTypeSpec{
		Type:        "object",
		Description: "The name of a Kubernetes object.",
		Required:    []string{"apiVersion", "kind", "name"},
		Properties: properties{
			"apiVersion": apiVersion,
			"kind":       kind,
			"name":       property(stringType, "The object's name."),
			"namespace": property(stringType,
				"The object's namespace, which is absent for an object of the whole cluster."),
		},
	}
}

// manifestResource declares the inputs and outputs of a Manifest in the Pulumi schema.
func manifestResource() pschema.ResourceSpec {
	return pschema.ResourceSpec{
		InputProperties: properties{
			"yaml":      property(stringType, "One or more YAML documents. An object that leaves them is deleted."),
			"namespace": property(stringType, "Where objects go that name no namespace. The default is the provider's."),
		},
		RequiredInputs: []string{"yaml"},
		ObjectTypeSpec: pschema.ObjectTypeSpec{
			Type:        "object",
			Description: "Kubernetes objects of any kind, given as YAML.",
			Required:    []string{"resources"},
			Properties:  properties{"resources": property(listOf(refTo(referenceToken)), "The objects that it manages.")},
		},
	}
}

// helmReleaseResource declares a HelmRelease in the Pulumi schema. Each of its inputs is an output too.
func helmReleaseResource() pschema.ResourceSpec {
	inputs := properties{
		"chart":      property(stringType, "The path of a chart's folder or archive, or its name in the repository."),
		"repository": property(stringType, "The URL of a chart repository."),
		"version": property(stringType,
			"The version, or range of versions, to take from the repository. The default is the newest."),
		"name":          property(stringType, "The release's name. The default is generated."),
		"namespace":     property(stringType, "The release's namespace. The default is the provider's."),
		"values":        property(mapOf(anyType), "Values to lay over the chart's own."),
		"takeOwnership": property(booleanType, "Adopt the chart's objects that already exist, rather than fail."),
		"timeout":       property(integerType, "Seconds to wait for the objects. The default is 600."),
	}
	outputs := properties{
		"chartDigest": property(stringType, "A checksum of the chart's files."),
		"resources": property(listOf(refTo(referenceToken)),
			"The objects that it manages, without hooks and the chart's crds folder."),
		"revision": property(integerType, "The number of the latest revision."),
		"status":   property(stringType, "Helm's status of the latest revision, such as deployed or failed."),
	}
	maps.Copy(outputs, inputs)
	return pschema.ResourceSpec{
		InputProperties: inputs,
		RequiredInputs:  []string{"chart"},
		ObjectTypeSpec: pschema.ObjectTypeSpec{
			Type:        "object",
			Description: "A release of a Helm chart.",
			Properties:  outputs,
			Required:    []string{"name", "namespace", "resources", "revision", "status"},
		},
	}
}

// listObjectsFunction declares the arguments and the result of the listObjects function in the Pulumi schema.
func listObjectsFunction() pschema.FunctionSpec {
	return pschema.FunctionSpec{
		Description: "Lists the objects of one kind.",
		Inputs: &pschema.ObjectTypeSpec{Type: "object", Required: []string{"apiVersion", "kind"}, Properties: properties{
			"apiVersion":    apiVersion,
			"kind":          kind,
			"namespace":     property(stringType, "The namespace to look in. The default is all of them."),
			"labelSelector": property(stringType, "The labels that the objects must have, such as app=web,tier!=cache."),
		}},
		Outputs: &pschema.ObjectTypeSpec{Type: "object", Required: []string{"items"}, Properties: properties{
			"items": property(listOf(anyType), "The objects. A Secret comes without its data."),
		}},
	}
}
