version: "2"
linters:
  enable: [errorlint, gocognit, gocritic, lll, misspell, nilerr, revive, unconvert]
  settings:
    gocognit:
      min-complexity: 35
    gocritic:
      enabled-checks: [ruleguard]
      settings:
        ruleguard:
          failOn: all
          rules: ${base-path}/internal/lint/rules.go
    lll:
      line-length: 130
      tab-width: 4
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
