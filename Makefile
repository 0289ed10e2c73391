TOOLS_DIR ?= $(CURDIR)/.tools
export TOOLS_DIR
export PATH := $(PATH):$(TOOLS_DIR)/bin

E2E_PROVIDERS := helm-2.17.0 helm-3.0.0 helm-3.0.1 kubernetes-2.24.0 kubernetes-2.25.1 kubernetes-2.25.2 kubernetes-2.38.0 kubernetes-3.0.0 \
	tls-3.1.0 tls-4.0.4 random-3.1.0 random-3.4.1 local-2.9.0
E2E_TOOLS := tofu terraform-1.15.5 terraform-0.12.31 $(E2E_PROVIDERS:%=terraform-provider-%) act gitea gh goreleaser ssh-keygen chromium helm kustomize \
	pre-commit mise git-lfs changie chloggen etcd kube-apiserver-1.24.3 kube-apiserver-1.34.3 kube-controller-manager-1.34.3 kubectl-1.34.3 pulumi pulumi-language-yaml

.PHONY: build demo test lint e2e docs fuzz sdkproof bench bench-probe package picture provision schema

build:
	go build -o bin/ ./cmd/...

# Both commands have to refuse the example. They run without the environment, where a CI job names its own branch.
demo:
	@go build -o bin/ ./cmd/schemadiff ./cmd/relbot
	@scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	examples/start pulumi "$$scratch/acme" && cd "$$scratch/acme" && \
	for command in 'schemadiff check --version v1.5.0' 'relbot changelog check'; do \
		echo "\$$ $$command"; \
		env -i PATH="$(CURDIR)/bin:$$PATH" $$command 2>&1; \
		[ $$? = 1 ] || exit; \
		echo; \
	done

test:
	go test ./...

lint:
	scripts/install-tools golangci-lint actionlint
	go build ./...
	go vet -tags e2e ./...
	golangci-lint run
	go run ./cmd/schemadiff k8s support --update README.md --check
	actionlint $(wildcard .github/workflows/*.yml examples/workflows/*.yml)

e2e:
	scripts/install-tools $(E2E_TOOLS)
	go test -tags e2e -count 1 -timeout 25m ./e2e/...

docs:
	go run ./cmd/schemadiff rules --format markdown >docs/rules.md
	go run ./cmd/schemadiff json-schema config >docs/schemas/config.schema.json
	go run ./cmd/schemadiff json-schema report >docs/schemas/report.schema.json
	go run ./cmd/schemadiff k8s support --update README.md

FUZZTIME ?= 2m

fuzz:
	git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x "./$$(dirname $$file)" || exit; \
	done

sdkproof:
	go run -tags e2e ./e2e/sdkproof $(CLONES)

BENCH_CORPUS = $(or $(SCHEMA_CORPUS),$(wildcard ../shared/corpus))
BENCH_DIR ?= $(TOOLS_DIR)/bench

bench:
	$(if $(BENCH_CORPUS),scripts/install-tools oasdiff)
	go build -o $(BENCH_DIR)/bin/ ./bench/... ./cmd/schemadiff ./cmd/relbot
	$(BENCH_DIR)/bin/inputs -corpus '$(BENCH_CORPUS)' -into $(BENCH_DIR)
	PATH=$(BENCH_DIR)/bin:"$$PATH" bench -inputs $(BENCH_DIR) -only '$(ONLY)' $(CLONES)

bench-probe:
	scripts/install-tools $(addprefix terraform-provider-,kubernetes-2.38.0 kubernetes-3.0.0 google-6.49.2 google-7.0.0)
	go test ./internal/probe -run '^$$' -bench . -benchtime 1x -count 3 -timeout 30m
	$(if $(PROVIDER),PROVIDER=$(abspath $(PROVIDER)) go test ./internal/probe/gosource -run '^$$' -bench . -benchtime 3x -timeout 30m)

package:
	scripts/install-tools goreleaser
	goreleaser release --snapshot --clean

picture:
	scripts/install-tools chromium
	go test -tags e2e -count 1 ./e2e/picture -update

provision:
	scripts/install-tools etcd kube-apiserver-1.34.3 kube-controller-manager-1.34.3 kubectl-1.34.3 pulumi pulumi-language-yaml
	go build -o bin/ ./cmd/pulumi-resource-refkube
	go run -tags e2e ./e2e/provision examples/refkube bin

# refkube's schema comes from the first of these. The others add the apiVersions that it no longer serves.
KUBERNETES ?= 1.34.3 1.24.3

schema: $(KUBERNETES:%=bin/kubernetes-%.json)
	go run ./internal/refkube/schemagen/makeschema $^ >bin/schema.json
	mv bin/schema.json cmd/pulumi-resource-refkube/schema.json

bin/kubernetes-%.json:
	scripts/install-tools etcd kube-apiserver-$*
	mkdir -p bin
	go run -tags e2e ./e2e/spec $* >$@.part
	mv $@.part $@
