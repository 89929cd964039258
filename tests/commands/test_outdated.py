"""A capture whose inputs have changed, as `check` judges it."""

import json
import os
import shutil
import sys
import unicodedata
from hashlib import sha256

import pytest
from captured import python
from repository import Repository
from support import Project

import evicard
from evicard.receipts.capture.inputs import snapshot
from evicard.receipts.capture.inputs.walking import Walker

CARD = 'title = "Run"\n[receipts]\nr = "receipts/tests.json"\n[values]\nout = "{{ r.exit }}"\n'
README = 'It exits with <span data-ev="c.out">0</span>.\n'
pytestmark = pytest.mark.usefixtures("python_on_path")
needs_posix = pytest.mark.skipif(os.name == "nt", reason="needs links, modes and any bytes in a name")


@pytest.fixture(params=["listed", "too many to list"])
def either_size(request, monkeypatch):
    if request.param != "listed":
        monkeypatch.setattr(snapshot, "MOST_LISTED", 3)
    return request.param


def with_code(project):
    for name in ("src/a.py", "src/b.py", "src/c.py", "src/한글 파일.py", "tests/test_a.py", "setup.cfg"):
        project.write(name, f"# {name}\npass\n")
    return project.write(".gitignore", "*.tmp\nbuild/\n")


def with_readme(project):
    project.write("evicard.toml", 'posts = ["README.md"]\n').write("README.md", README)
    return project.write("cards/c.toml", CARD).write("cards/.gitattributes", "* -text\n")


@pytest.fixture
def repo(tmp_path):
    return with_readme(with_code(Repository(tmp_path / "repo"))).commit()


def record(project, *options, code="pass"):
    result = project.ok("capture", "tests", "--update", *options, *python(code))
    project.write("receipts/.gitattributes", "* -text\n").ok("build")
    return result


def outdated(project):
    """What the one finding says has changed, or None if `check` passes."""
    report = evicard.check(project.path)
    assert [finding.rule for finding in report.findings] in ([], ["outdated"]), report.findings
    assert bool(report.outdated) == bool(report.findings)
    return report.findings[0].message.split(": ", 1)[-1] if report.findings else None


def clone(repo, *options):
    target = repo.path.with_name("clone")
    shutil.rmtree(target, ignore_errors=True)
    repo.git("clone", *options, repo.path.as_uri(), target)
    return Project(target)


def without_git(repo):
    target = repo.path.with_name("archive")
    shutil.copytree(repo.path, target, ignore=shutil.ignore_patterns(".git"), symlinks=True)
    return Project(target)


def receipt(project):
    return json.loads(project.read("receipts/tests.json"))


def test_the_finding_names_the_files_the_post_and_both_ways_out(repo, either_size):
    record(repo)
    assert outdated(repo.commit()) is None
    repo.write("src/한글 파일.py", "1\n").git("mv", "src/a.py", "src/moved.py")
    (repo.path / "src/b.py").unlink()
    assert outdated(repo) == "edited src/한글 파일.py; deleted src/a.py, src/b.py; added src/moved.py"
    result = repo.run("check")
    assert result.code == 1
    assert all(part in result.stdout for part in ("README.md:1", "evicard rerun tests", "--dated", "freeze"))
    assert repo.run("export", "../site").code == 1
    repo.git("reset", "--hard")
    assert outdated(repo) is None


def test_what_is_no_input_changes_nothing(repo, either_size):
    repo.write("notes.txt", "Words.\n").write("old.json", "{}").commit()
    record(repo)
    for name in ("docs/a.MD", "logo.png", ".github/workflows/ci.yml", "src/__pycache__/a.pyc", "receipts/new.csv"):
        repo.write(name, "a\n")
    repo.write("results/new.json", "{}").ok("pin", "results/new.json", "receipts/new.csv", "old.json")
    repo.write("evicard.toml", 'posts = ["README.md", "notes.txt"]\n').write("notes.txt", "Other words.\n")
    repo.write("cards/d.toml", CARD).ok("build")
    repo.ok("export", "public")
    repo.commit().write("stray.py", "").write("src/x.tmp", "")
    assert outdated(repo) is None


@pytest.mark.parametrize("name", ["cards/deck.py", "templates/base.html", "receipts/models.py", "package.json"])
def test_code_counts_though_it_lies_among_evicards_files_or_is_pinned(repo, name):
    repo.write(name, "{}").commit()
    record(repo)
    repo.write(name, "[]")
    if name.endswith(".json"):
        repo.ok("pin", name)
    assert outdated(repo) == f"edited {name}"


def test_committing_what_the_run_saw_changes_nothing(repo, either_size):
    repo.write("src/a.py", "edited\n").write("tests/test_new.py", "new\n").write("my salary.txt", "stray\n")
    (repo.path / "src/b.py").unlink()
    record(repo)
    assert receipt(repo)["dirty"] is True
    assert "salary" not in repo.read("receipts/tests.json")
    assert outdated(repo) is None
    (repo.path / "my salary.txt").unlink()
    assert outdated(repo.commit()) is None
    assert outdated(clone(repo, "--depth=1")) is None
    assert outdated(repo.write("tests/test_new.py", "newer\n")) == "edited tests/test_new.py"
    (repo.path / "tests/test_new.py").unlink()
    assert outdated(repo) == outdated(repo.commit()) == "deleted tests/test_new.py"


def test_a_run_before_the_first_commit(tmp_path):
    repo = with_readme(with_code(Repository(tmp_path / "repo")))
    record(repo)
    assert receipt(repo)["commit"] is None
    assert outdated(repo) is outdated(repo.commit()) is None
    assert outdated(repo.write("src/a.py", "")) == "edited src/a.py"


COPIES = {
    "other line endings": lambda repo: clone(repo, "--config", "core.autocrlf=true"),
    "shallow": lambda repo: clone(repo, "--depth=1"),
    "no git": without_git,
}


@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_gives_the_same_answer(repo, either_size, kind):
    repo.write("run.bat", "a\r\nb\r\n").write("data.bin", b"\0\r\n").commit()
    record(repo)
    copy = COPIES[kind](repo.commit().commit())
    copy.write("build/out.o", "").write(".venv/pyvenv.cfg", "").write("src/__pycache__/a.pyc", "")
    for name in ("run.bat", "src/a.py"):
        os.utime(copy.path / name)
    if either_size == "listed" or kind != "no git":
        assert outdated(copy) is None
    changed = outdated(copy.write("data.bin", b"\0\n"))
    is_known = either_size == "listed" or kind == "other line endings"
    assert changed == "edited data.bin" if is_known else "too many inputs" in changed


def test_with_no_git_a_new_file_counts_unless_it_is_ignored(repo, either_size):
    record(repo)
    copy = without_git(repo.commit())
    assert outdated(copy.write("src/.gitignore", "*.log\n").write("src/a.log", "")) is None
    assert outdated(copy.write("tests/test_b.py", ""))


def test_a_copy_that_lies_untracked_in_another_repository(repo, tmp_path):
    record(repo)
    outer = Repository(tmp_path / "outer").write("other.py", "").commit()
    copy = Project(shutil.move(without_git(repo).path, outer.path / "copy"))
    assert outdated(copy) is None
    assert outdated(copy.write("tests/test_b.py", "")) == "added tests/test_b.py"
    (copy.path / "tests/test_b.py").unlink()
    outer.commit()
    assert outdated(copy) is None


def test_decomposed_hangul_is_the_same_name(repo):
    record(repo)
    copy = without_git(repo)
    name = "src/한글 파일.py"
    (copy.path / name).rename(copy.path / unicodedata.normalize("NFD", name))
    assert outdated(copy) is None


def test_a_project_in_a_folder_of_its_repository(tmp_path, either_size):
    repo = with_code(Repository(tmp_path / "repo"))
    project, sibling = (with_readme(Project(repo.path / name)) for name in ("docs/문서", "blog"))
    repo.commit()
    record(project)
    record(sibling)
    repo.commit()
    copy = Project(without_git(repo).path / "docs/문서")
    assert outdated(project) is outdated(sibling) is outdated(copy) is None
    repo.write("src/a.py", "")
    assert outdated(project) == "edited ../../src/a.py"
    assert outdated(copy.write("../../src/a.py", ""))


def test_an_edit_during_the_run_leaves_it_outdated(repo):
    result = record(repo, code="open('src/a.py', 'a').write('1')")
    assert "outdated already" in result.stdout
    assert outdated(repo) == outdated(repo.commit()) == "edited src/a.py"


def test_what_runs_write_is_no_input_of_any_of_them(repo, either_size):
    def writes(*names):
        return f"import os; [open(name, 'w').write(os.urandom(9).hex()) for name in {names}]"

    repo.write("junit.txt", "old").commit()
    for _ in range(3):
        assert "outdated" not in record(repo, "--attach", "junit.txt", code=writes("junit.txt", "run.log")).stdout
        repo.commit().ok("capture", "bench", "--update", "--attach", "b.txt", *python(writes("b.txt", "b.log")))
        repo.ok("capture", "tries", "--next", *python(writes("try.log")))
        assert outdated(repo.commit()) is None
    assert outdated(clone(repo, "--depth=1")) is None
    (repo.path / "b.txt").unlink()
    assert outdated(repo) is None
    # It may be a source file that was started while the other run was under way.
    assert outdated(repo.write("b.log", "by hand"))


def test_an_edit_that_hides_from_git_status_is_found(repo):
    record(repo)
    repo.git("update-index", "--assume-unchanged", "src/a.py")
    before = (repo.path / "src/a.py").stat()
    repo.edit("src/a.py", "pass", "fail")
    os.utime(repo.path / "src/a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert outdated(repo) == "edited src/a.py"


def test_a_sparse_checkout_is_not_outdated(repo, either_size):
    record(repo)
    repo.commit().git("sparse-checkout", "set", "cards", "receipts")
    assert not (repo.path / "src").exists()
    assert outdated(repo) is None


def test_a_submodule_counts_by_its_commit_and_its_edits(repo, tmp_path):
    library = Repository(tmp_path / "library").write("lib.c", "1\n").commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "lib")
    record(repo.commit())
    repo.commit()
    assert outdated(repo) is outdated(clone(repo)) is outdated(without_git(repo)) is None
    assert outdated(repo.write("lib/lib.c", "2\n")) == "edited lib"
    repo.git("-C", "lib", "commit", "--all", "--message", "Change")
    assert outdated(repo) == outdated(clone(repo.commit())) == "edited lib"


@needs_posix
def test_links_modes_and_odd_names(repo, either_size):
    (repo.path / "link").symlink_to("src/a.py")
    (repo.path / "dangling").symlink_to("nowhere")
    (repo.path / "setup.cfg").chmod(0o755)
    for name in ("a\nb", "a\\b", "c:d", "- x", *([os.fsdecode(b"\xff")] if sys.platform == "linux" else [])):
        repo.write(name, "")
    record(repo.commit())
    assert receipt(repo)["dirty"] is False
    assert outdated(clone(repo.commit(), "--config", "core.symlinks=false")) is None
    (repo.path / "setup.cfg").chmod(0o644)  # As on Windows.
    assert outdated(repo) is None
    (repo.path / "link").unlink()
    (repo.path / "link").symlink_to("src/b.py")
    assert outdated(repo.write("a\\b", "1").commit()) == "edited a\\b, link, setup.cfg"


@needs_posix
def test_check_runs_nothing_that_the_repository_configures(repo):
    record(repo.write(".gitattributes", "*.py filter=x diff=x\n").write("new.py", ""))
    repo.commit()
    for key in ("filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"):
        repo.git("config", key, "touch ran; cat")
    assert outdated(repo.edit("src/a.py", "pass", "fail")) == "edited src/a.py"
    assert not (repo.path / "ran").exists()


def test_a_repository_of_sha256_objects(tmp_path, either_size):
    repo = with_readme(with_code(Repository(tmp_path / "repo", "--object-format=sha256"))).commit()
    record(repo)
    assert outdated(repo) is outdated(without_git(repo)) is None
    assert outdated(repo.write("src/a.py", "")) == "edited src/a.py"


@pytest.mark.parametrize("git", [True, False])
def test_named_inputs_are_a_finding_wherever_they_are_cited(tmp_path, git):
    project = with_code((Repository if git else Project)(tmp_path / "p")).write("cards/c.toml", CARD)
    project.write("build/data.csv", "1\n").write("src/big.tmp", "1").write("guide.md", "")
    named = ("src", "tests/**/test_*.py", "build", "guide.md")
    record(project, *(word for name in named for word in ("--input", name)))
    project.write("setup.cfg", "").write("tests/helper.py", "").write("src/__pycache__/a.pyc", "").write(
        "src/b.tmp", ""
    )
    assert outdated(project) is None
    project.write("build/data.csv", "2\n").write("src/big.tmp", "2").write("tests/x/test_b.py", "").write(
        "guide.md", "1"
    )
    (project.path / "src/a.py").unlink()
    assert (
        outdated(project) == "edited build/data.csv, guide.md, src/big.tmp; deleted src/a.py; added tests/x/test_b.py"
    )


def test_named_inputs_hold_in_a_clone_that_lacks_the_ignored_files(repo, either_size):
    record(repo.write("src/a.tmp", "").write("src/new.py", "1\n"), "--input", ".")
    repo.commit()
    for kind in COPIES:
        assert outdated(COPIES[kind](repo)) is None, kind


@needs_posix
def test_a_named_link_counts_by_what_it_leads_to(repo, tmp_path):
    (repo.path / "tests/shared").symlink_to("../src")
    record(repo, "--input", "tests")
    assert outdated(repo.write("src/a.py", "")) == "edited src/a.py"
    (repo.path / "data").symlink_to(tmp_path)
    assert "outside the repository" in repo.run("capture", "x", "--input", "data", *python()).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--input", "scr"], "no file matches"),
        (["--input", "../*"], "outside the repository"),
        (["--input", "evicard.lock"], "the capture itself writes"),
        (["--input", "src", "--dated"], "record no inputs"),
    ],
)
def test_an_input_that_cannot_work_is_refused_before_the_run(repo, options, message):
    record(repo)
    result = repo.run("capture", "x", *options, *python("open('ran', 'w')"))
    assert (result.code, (repo.path / "ran").exists()) == (2, False)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("entry", "text", "is_finding"),
    [
        ('"post.md"', README, False),
        ('{ path = "post.md", current = true }', README, True),
        ('{ path = "README.md", current = false }', README, False),
        ('"docs/readme.ko.md"', README, True),
        ('"README.md"', "No figure.\n", False),
        ('"README.md"', "See the [evidence](cards/c.evidence.json).\n", True),
        ('"README.md"', f"```\n{README}```\n", False),
    ],
)
def test_only_a_post_that_speaks_of_the_present_makes_it_a_finding(repo, entry, text, is_finding):
    (repo.path / "README.md").unlink()
    repo.write("evicard.toml", f"posts = [{entry}]\n").write(entry.split('"')[1], text)
    record(repo)
    assert repo.ok("check").stdout.endswith("no findings\n")
    result = repo.write("src/a.py", "").run("check")
    assert result.code == is_finding
    assert ("[outdated]" if is_finding else "; 1 run is older than the code") in result.stdout
    assert ("note:" in repo.ok("check", "--allow-outdated").stdout) == is_finding


def test_a_card_that_reads_only_an_attachment_cites_the_run(repo):
    repo.write("cards/c.toml", CARD.replace("tests.json", "tests/out.json"))
    record(repo, "--attach", "out.json", code="open('out.json', 'w').write('{\"exit\": 0}')")
    assert outdated(repo.write("src/a.py", "")) == "edited src/a.py"


def test_a_phrase_cites_the_run(repo):
    repo.write("cards/c.toml", CARD + '[[phrase]]\npost = "README.md"\ntext = "exits with {{ out }}"\n')
    record(
        repo.write("README.md", "It exits with 0.\n").write(
            "evicard.toml", 'posts = [{ path = "README.md", unbound = "allow" }]'
        )
    )
    assert outdated(repo.write("src/a.py", "")) == "edited src/a.py"


def test_git_lfs_pointers_stand_for_their_content(repo):
    content = b"\0weights"
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256(content).hexdigest()}\nsize 8\n"
    record(repo.write("model.bin", pointer).commit().write("model.bin", content))
    assert outdated(repo) is outdated(repo.write("model.bin", pointer)) is None
    assert outdated(repo.write("model.bin", b"\0other")) == "edited model.bin"


@pytest.mark.parametrize(
    "rule",
    [
        "*.py[cod]",
        "/a.pyc",
        "x/",
        "**/x/*",
        "x/**",
        "a.py?",
        "\\#a",
        "[ab].pyc  ",
        "*\n!*/\n!a.*",
        "x/*\n!x/b",
        "*.pyc\n!x",
        "b\n!/x/",
    ],
)
def test_ignore_rules_are_read_as_git_reads_them(tmp_path, rule):
    repo = Repository(tmp_path / "repo").write(".gitignore", rule).write("y/.gitignore", "!a.pyc\n")
    for name in ("a.pyc", "#a", "x/a.pyc", "x/b", "y/a.pyc", "y/x/c/d"):
        repo.write(name, "")
    by_git = repo.git("ls-files", "--others", "--exclude-standard").splitlines()
    assert sorted(Walker(f"{repo.path}/").below("", ignored_too=False)) == by_git


def test_a_frozen_readme_is_history(repo):
    record(repo)
    repo.write("src/a.py", "").ok("freeze", "README.md")
    assert "1 run is older" in repo.commit().ok("check").stdout


def test_a_dated_capture_is_never_outdated(repo):
    record(repo, "--dated")
    assert receipt(repo)["commit"] == repo.git("rev-parse", "HEAD").strip()
    assert outdated(repo.write("src/a.py", "")) is None


def test_a_private_name_is_in_neither_the_capture_nor_the_finding(repo):
    repo.write("evicard.toml", 'posts = ["README.md"]\n[privacy]\ndeny = ["acme"]\n').write("acme.py", "").commit()
    record(repo)
    assert "acme" not in repo.read("receipts/tests.json")
    assert outdated(repo) is None
    assert outdated(repo.write("acme.py", "1")) == "edited a file with a private name"


def test_the_evidence_cites_the_commit_and_one_digest_and_verify_holds_them_to_the_receipt(repo):
    record(repo)
    commit, evidence = repo.git("rev-parse", "HEAD").strip(), repo.read("cards/c.evidence.json")
    cited = {"commit": commit, "dirty": False, "inputs": receipt(repo)["inputs"]["sha256"]}
    assert json.loads(evidence)["subject"][0]["annotations"] == cited
    assert "a.py" not in evidence
    verify = "verify", "cards/c.evidence.json", "--receipts", "."
    repo.ok(*verify)
    result = repo.edit("cards/c.evidence.json", commit, "0" * 40).run(*verify)
    assert result.code == 1
    assert "the commit or the inputs cited" in result.stdout


def test_a_record_that_cannot_be_read_is_not_passed_over(repo):
    record(repo)
    repo.write("receipts/tests.json", receipt(repo) | {"inputs": {"sha256": 1}}).ok("pin", "--update", "receipts")
    repo.ok("build")
    result = repo.run("check")
    assert result.code == 3
    assert "cannot read how the capture was made" in result.stderr


@pytest.mark.parametrize(
    ("name", "is_input"),
    [
        ("tests/cases/table.md", True),
        ("tests/fixtures/docs/README.md", True),
        ("prompts/judge.md", True),
        ("data/images/cat.png", True),
        ("src/__snapshots__/button.svg", True),
        ("NOTES.md", False),
        ("src/README.ko.md", False),
        ("packages/core/docs/guide.md", False),
        ("blog/hello.md", False),
        ("assets/logo.png", False),
    ],
)
def test_markdown_and_images_are_inputs_unless_they_are_documentation(repo, name, is_input):
    record(repo)
    assert outdated(repo.write(name, "new").commit()) == (f"added {name}" if is_input else None)
