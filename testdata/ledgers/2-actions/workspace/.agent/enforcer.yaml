# Every 20th call is held until the familiar ties two of its habits to the work at hand.
hold_every_n_calls: 20
required_acks: 2

# A call that matches is refused outright.
deny: []

# A call that matches is refused until you approve it in `familiar`.
# Flags match in any order and spelling, * is a wildcard, {a,b} is either one,
# and !word means "without this word". Try one with `familiar explain -- COMMAND`.
ask:
  # Pushing. A forced push has its own line, so it still asks once you allow plain ones.
  - "git push {--force,--force-with-lease,--delete,--mirror} !--dry-run"
  - "git push !--dry-run"
  # Discarding uncommitted work
  - "git reset {--hard,--merge}"
  - "git clean --force !--dry-run"
  - "git checkout -- *"
  - "git {checkout,switch} --force"
  - "git restore !--staged"
  - "git restore --worktree"
  - "git stash {drop,clear}"
  - "git worktree remove --force"
  - "git branch --delete --force"
  # Sending mail
  - "{mail,mailx,sendmail,msmtp,mutt,neomutt,swaks} *"
  - "git send-email"
  - "curl {smtp,smtps}://*"
  # Publishing
  - "{npm,pnpm,yarn,bun,cargo,poetry,uv,hatch,flit} {publish,unpublish} !--dry-run"
  - "{docker,podman,gem,helm} push"
  - "twine upload"
  - "gh {release,gist} create"
  # Acting as another user
  - "{sudo,doas,su,pkexec} *"
  # Running a download unread
  - "{curl,wget} * | {sh,python,node,perl,ruby}"
  # Reading key files, with any tool
  - "Read ~/.ssh/* !*.pub !config !known_hosts* !authorized_keys"
  - "Read ~/.gnupg/*"
  - "Read ~/{.aws/credentials,.netrc,.git-credentials,.pypirc,.npmrc,.kube/config,.docker/config.json,.config/gh/hosts.yml}"
  - "Read {id_rsa,id_ecdsa,id_ed25519,*.key,*key.pem,*.p12,*.pfx}"
  - "Read {.env,.env.local,.env.production}"

# What you allowed from now on. These lift an ask, never a deny.
allow_without_asking:
  - "{npm,pnpm,yarn,bun,cargo,poetry,uv,hatch,flit} {publish,unpublish} !--dry-run"
