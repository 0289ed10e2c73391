TOOLS_DIR ?= $(CURDIR)/.tools
export TOOLS_DIR
export PATH := $(PATH):$(TOOLS_DIR)/bin

E2E_TOOLS := tofu terraform-provider-helm-2.17.0 terraform-provider-helm-3.0.0

.PHONY: build demo test lint e2e

build:
	go build -o bin/ ./cmd/...

demo:
	@go run ./cmd/schemadiff diff --fail-on never examples/demo/old.json examples/demo/new.json

test:
	go test ./...

lint:
	scripts/install-tools golangci-lint actionlint
	go build ./...
	go vet -tags e2e ./...
	golangci-lint run
	actionlint

e2e:
	scripts/install-tools $(E2E_TOOLS)
	go test -tags e2e -count 1 -timeout 25m ./e2e/...
