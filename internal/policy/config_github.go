package policy

// GitHubConfig is the section "github" of the config, for relbot pr and relbot release.
type GitHubConfig struct{}
