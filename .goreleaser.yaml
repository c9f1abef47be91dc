version: 2
project_name: familiar

before:
  hooks:
    - rm -rf .manual
    - go run -tags manual ./cmd/familiar .manual
    - sh -c 'gzip -9n .manual/man/*.1'

builds:
  - &program
    id: familiar
    main: ./cmd/familiar
    binary: familiar
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: familiar-hook
    main: ./cmd/familiar-hook
    binary: familiar-hook

archives:
  - formats: [tar.gz]
    files:
      - LICENSE
      - README.md
      - docs/*.md
      - docs/images
      - { src: .manual/man, dst: man }
      - { src: .manual/completions, dst: completions }

nfpms:
  - formats: [deb]
    maintainer: The familiar authors
    license: MIT
    section: utils
    description: |-
      terminal companion for your AI agent
      See who your agent is, decide what it asks for and choose what it remembers.
      Includes the enforcer and the hook that agents call before each tool use.
    recommends: [bubblewrap]
    contents:
      - { src: .manual/man/*.1.gz, dst: /usr/share/man/man1/ }
      - { src: .manual/completions/familiar.bash, dst: /usr/share/bash-completion/completions/familiar }
      - { src: .manual/completions/_familiar, dst: /usr/share/zsh/vendor-completions/_familiar }
      - { src: .manual/completions/familiar.fish, dst: /usr/share/fish/vendor_completions.d/familiar.fish }
      - { src: docs/*.md, dst: /usr/share/doc/familiar/ }
      - { src: LICENSE, dst: /usr/share/doc/familiar/copyright }

# There is nowhere to publish to yet.
release:
  disable: true

snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .ShortCommit }}"
