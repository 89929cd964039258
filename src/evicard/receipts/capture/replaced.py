"""Keeps the run that an update replaces, unless git has it. No run can be made again."""

from collections.abc import Collection, Mapping

from evicard.base import git, limits
from evicard.base.files import Root
from evicard.base.findings import Finding
from evicard.base.writing import Stage, cannot_write

REPLACED_FOLDER = ".evicard-replaced"
"""`pin`, globs and `export` pass over a name that starts with a dot, and a `.gitignore` inside hides it from git."""
_COMMIT_DIGITS = 12


def keep_replaced(
    project: Root, stage: Stage, path: str, old: Collection[str], new: Mapping[str, bytes]
) -> list[Finding]:
    """Stages a copy of the files `old` of the capture at `path`. The note says how to get them back."""
    files = {}
    for name in sorted(filter(project.exists, old)):
        try:
            files[name] = project.read(name, limits.RECEIPT_BYTES)
        except OSError as error:
            raise cannot_write(name, error) from None
    if not files:
        return []

    names = " ".join(map(_argument, files))
    if git.committed(project, files) == files.keys() and (commit := git.head(project)):
        commit = commit[:_COMMIT_DIGITS]
        message, steps = f"the replaced run is in git, at {commit}", [f"run `git checkout {commit} -- {names}`"]
    else:
        folder = _free_folder(project)
        stage.put(f"{REPLACED_FOLDER}/.gitignore", b"*\n", durable=True)
        for name, content in files.items():
            stage.put(f"{folder}/{name}", content, durable=True)
        message = f"the replaced run is kept in {folder}/"
        steps = [f"copy the files in {folder}/receipts/ into receipts/"]
    steps.append(f"run `evicard pin --update {names}`")
    if added := sorted(new.keys() - files.keys() - {path}):
        steps.append(f"run `evicard pin --remove {' '.join(map(_argument, added))}` and delete what that names")
    fix = f"to go back to it, in the project's folder, {', then '.join(steps)}"
    return [Finding("capture", message, path, fix=fix, level="note")]


def _free_folder(project: Root) -> str:
    numbers = [int(leaf) for leaf in project.entries(REPLACED_FOLDER) if leaf.isdecimal()]
    return f"{REPLACED_FOLDER}/{max(numbers, default=0) + 1}"


def _argument(name: str) -> str:
    """`name` as one word of a command. Double quotes serve in every shell, unless it holds what a shell expands."""
    if all(character.isalnum() or character in "/._-+@=" for character in name):
        return name
    if any(character in '$`!"\\' for character in name):
        return "'" + name.replace("'", "'\\''") + "'"
    return f'"{name}"'
