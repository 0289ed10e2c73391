package diff

// manifestRules judge a manifest against a Kubernetes release.
var manifestRules []Rule
