name: evicard check
description: Check that receipts, cards and posts agree, with annotations and a job summary.

inputs:
  directory:
    description: The project's folder.
    default: "."
  rerun:
    description: >-
      With "true", runs the commands of outdated captures, and fails only where a published result would differ.
      This runs the project's own code, so set up what it needs in earlier steps.
    default: "false"
  since:
    description: A git ref that is in the checkout. Lists the published changes since it in the job summary.
    default: ""
  python-version:
    description: The Python that runs evicard. The job's own Python is left as it is.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    # evicard is installed from the action's own checkout, so the ref after `uses:` pins its version.
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        DIRECTORY: ${{ inputs.directory }}
        RERUN: ${{ inputs.rerun }}
        SINCE: ${{ inputs.since }}
      run: |
        options=(--format github)
        case "$RERUN" in
          true | True | TRUE) options+=(--rerun) ;;
          false | False | FALSE | "") ;;
          *) echo "::error::The input rerun is true or false."; exit 2 ;;
        esac
        if [ -n "$SINCE" ]; then options+=("--since=$SINCE"); fi
        venv="$RUNNER_TEMP/evicard"
        "$PYTHON" -m venv "$venv"
        if [ -d "$venv/Scripts" ]; then bin="$venv/Scripts"; else bin="$venv/bin"; fi
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        "$bin/evicard" -C "$DIRECTORY" check "${options[@]}"
