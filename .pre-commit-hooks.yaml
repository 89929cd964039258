- id: evicard-check
  name: evicard check
  description: Check that receipts, cards and posts agree.
  entry: evicard
  # For a project in a folder of its own: args: [-C, FOLDER, check, --allow-outdated]
  # An outdated run is only noted, so that no commit has to wait for one. CI judges it.
  args: [check, --allow-outdated]
  language: python
  # A changed receipt makes an untouched post stale.
  pass_filenames: false
  always_run: true
