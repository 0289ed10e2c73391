package policy

// ChangelogConfig is the section "changelog" of the config, for relbot changelog.
type ChangelogConfig struct{}
