name: evicard check
description: Check that receipts, cards and posts agree, with annotations and a job summary.

inputs:
  directory:
    description: The project's folder.
    default: "."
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
      run: |
        venv="$RUNNER_TEMP/evicard"
        "$PYTHON" -m venv "$venv"
        if [ -d "$venv/Scripts" ]; then bin="$venv/Scripts"; else bin="$venv/bin"; fi
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        "$bin/evicard" -C "$DIRECTORY" check --format github
