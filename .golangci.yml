version: "2"
linters:
  enable: [errorlint, gocognit, gocritic, misspell, nilerr, revive, unconvert]
  settings:
    gocognit:
      min-complexity: 35
    misspell:
      mode: restricted
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/warren/warren]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
