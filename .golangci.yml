version: "2"
run:
  allow-serial-runners: true
  tests: true
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - unconvert
    - unparam
    - usetesting
  settings:
    misspell:
      ignore-rules: [familiars, conflit, decembre, eles, nto] # all but the first are from other languages
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
