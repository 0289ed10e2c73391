package phrase

// These paragraphs of Markdown tell a guide's readers how to get a provider's new release.
const (
	RaisePackageVersion = "Raise the package's version in your project's dependencies, and in any `version` option that pins it. " +
		"Then make the edits below, and read `pulumi preview` before you deploy."

	RaiseConstraint = "Raise the provider's version constraint in each module that has one, and run `terraform init -upgrade`."

	HaveEditsMade = "`schemadiff impact old.json new.json . --fix` makes the edits that keep your configuration's meaning, " +
		"and lists those that are left to you. For the two files, save what `terraform providers schema -json` prints " +
		"before and after you raise the version."
)
