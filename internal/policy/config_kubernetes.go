package policy

// KubernetesConfig is the section "kubernetes" of the config, for schemadiff k8s.
type KubernetesConfig struct{}
