- &hook
  id: schemadiff
  name: schemadiff
  description: Refuses a commit whose schema changes break users. pre-commit builds the program with Go.
  language: golang
  # The base is HEAD, so that a break which is committed already stops no later commit.
  # A first commit has nothing to break, and a merge brings changes that were judged on their own branch.
  # --first-release lets a clone without tags be checked.
  entry: |
    sh -c '
      git rev-parse --quiet --verify HEAD >/dev/null || exit 0
      git rev-parse --quiet --verify MERGE_HEAD >/dev/null && exit 0
      exec schemadiff check --base HEAD --first-release "$@"
    ' schemadiff
  # Any file may feed a generated schema, and a list of files would leave out the deleted ones.
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- <<: *hook
  id: schemadiff-system
  description: Refuses a commit whose schema changes break users, with the schemadiff that is on PATH.
  language: system
