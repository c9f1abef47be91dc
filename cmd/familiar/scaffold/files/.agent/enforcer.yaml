# Every 20th call is held until the familiar ties two of its habits to the work at hand.
hold_every_n_calls: 20
required_acks: 2

# A call that matches is refused outright.
deny: []

# A call that matches is refused until you approve it in `familiar`.
# What cannot be undone is asked about already, by the built-in questions.
# Flags match in any order and spelling, * is a wildcard, {a,b} is either one,
# and !word means "without this word". Try one with `familiar explain -- COMMAND`.
ask:
  # Pushing. A forced push is a built-in question, so it still asks once you allow plain ones.
  - "git push !--dry-run"
  # Pushing by another program, or by a tool
  - "{jj ^ git,git ^ subtree,hg ^,sl ^,fossil ^,darcs ^,pijul ^,brz ^,bzr ^} push !--dry-run"
  - "{svn ^ commit,svn ^ ci,git ^ svn dcommit,p4 ^ submit,gt ^ submit,gt ^ ss,gt ^ stack submit} !--dry-run"
  - "Tool {git,github,gitlab,gitea,bitbucket} push !{stash,get,list}"
  - "Tool {github,gitlab,gitea,bitbucket} {create,update,delete,commit} {file,files}"
  # Acting as another user
  - "{sudo,doas,su,pkexec} *"
  # Running a download unread
  - "{curl,wget} * | {sh,python,node,perl,ruby}"
