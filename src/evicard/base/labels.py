"""Every built-in word that a reader sees, in English and in Korean. `[labels]` uses these keys, so they never change.

`DATA-DERIVED`, `point-in-time` and the verdict words are not here: they are the same in every language.
"""

from typing import NamedTuple


class Label(NamedTuple):
    """Texts in which each `{field}` stands for a value. No Korean particle follows a field, unless it has one form."""

    en: str
    ko: str
    en_singular: str | None = None
    """For a `count` of one."""


CARD = {
    "evidence": Label("evidence", "근거"),
    "receipts": Label("{count} receipts", "원본 기록 {count}개", "{count} receipt"),
    "captured": Label("captured", "실행"),
    "pinned": Label("pinned", "고정"),
    "corrected": Label("Corrected on {date}; replaces evidence {digest}", "{date} 정정 · 정정 전 근거 {digest}"),
    "holds": Label("Holds", "성립함"),
    "does_not_hold": Label("Does not hold", "성립하지 않음"),
    "and": Label("AND", "그리고"),
    "result": Label("Result", "결과"),
    "advisory": Label("advisory", "참고용"),
    "unnamed_item": Label("an item", "이름 없는 항목"),
    "log_scale": Label("log scale", "로그 눈금"),
    "samples": Label("{count} samples", "표본 {count}개", "{count} sample"),
    "omitted": Label("{count} with a GAP not drawn", "GAP {count}개는 그리지 않음"),
    "intervals": Label("Intervals: {meanings}", "구간: {meanings}"),
    "ci": Label("{level}% CI", "{level}% CI"),
    "se": Label("SE", "SE"),
    "sd": Label("SD", "SD"),
    "ci_in_full": Label("{level}% CI (confidence interval)", "{level}% 신뢰구간(CI)"),
    "se_in_full": Label("±\xa01\xa0SE (standard error)", "±\xa01\xa0표준오차(SE)"),
    "sd_in_full": Label("±\xa01\xa0SD (standard deviation)", "±\xa01\xa0표준편차(SD)"),
    "year": Label("{year}", "{year}년"),
    "hours": Label("{amount} h", "{amount}시간"),
    "minutes": Label("{amount} min", "{amount}분"),
    "seconds": Label("{amount} s", "{amount}초"),
    "more": Label("(+{count} more)", "외 {count}개"),
}

DESCRIPTION = {
    "out_of": Label("of {limit}", "최대 {limit}"),
    "at_least": Label("at least {limit}", "기준 {limit} 이상"),
    "at_most": Label("at most {limit}", "기준 {limit} 이하"),
    "best": Label("best", "가장 좋음"),
    "first_point": Label("from {y} at {x}", "처음 값은 {x}에서 {y}"),
    "last_point": Label("to {y} at {x}", "마지막 값은 {x}에서 {y}"),
    "lowest_point": Label("lowest {y} at {x}", "최솟값은 {x}에서 {y}"),
    "highest_point": Label("highest {y} at {x}", "최댓값은 {x}에서 {y}"),
    "with_gap": Label("with a GAP", "GAP 구간 있음"),
    "no_points": Label("no points", "표시할 값 없음"),
    "x_axis": Label("x axis: {title}", "가로축: {title}"),
    "y_axis": Label("y axis: {title}", "세로축: {title}"),
    "point": Label("{y} at {x}", "{x}에서 {y}"),
    "points": Label("{count} points", "점 {count}개", "{count} point"),
    "x_extent": Label("x from {low} to {high}", "가로축 {low}부터 {high}까지"),
    "bins": Label("in bins from {low} to {high}", "구간은 {low}부터 {high}까지"),
    "fullest_bin": Label(
        "the fullest has {count} from {low} to {high}", "가장 많은 구간은 {low}부터 {high}까지 {count}개"
    ),
}

REASON = {
    "both_reasons": Label("{first}; {second}", "{first}, {second}"),
    "exit": Label("exit {code}", "종료 코드 {code}"),
    "timed_out": Label("the command timed out", "명령이 제한 시간을 넘김"),
    "signal": Label("the command was ended by {signal}", "명령이 {signal} 신호로 종료됨"),
    "unknown_signal": Label("the command was ended by a signal", "명령이 신호를 받고 종료됨"),
    "not_written": Label("the run did not write {files}", "실행 후 {files} 파일이 만들어지지 않음"),
    "no_report": Label("it left no test report", "테스트 보고서가 남지 않음"),
    "unreadable_report": Label("it left a report that cannot be read", "남은 보고서를 읽을 수 없음"),
    "unreadable_run_report": Label("the run left a report that cannot be read", "실행이 남긴 보고서를 읽을 수 없음"),
    "failed_and_lacking": Label("{failure}, and {lack}", "{failure}, {lack}"),
    "tests_passed": Label("every test that ran passed", "실행한 테스트 모두 통과"),
    "tests_failed": Label("{count} tests failed", "테스트 {count}개 실패", "{count} test failed"),
    "errors": Label("{count} errors occurred", "오류 {count}건 발생", "{count} error occurred"),
    "some_error": Label("an error occurred", "오류 발생"),
    "no_test_ran": Label("no test ran", "실행된 테스트 없음"),
    "all_skipped": Label("every test was skipped", "모든 테스트를 건너뜀"),
    "unknown_results": Label(
        "the report gives no known result for {count} tests",
        "보고서로는 테스트 {count}개의 결과를 알 수 없음",
        "the report gives no known result for {count} test",
    ),
    "unknown_passes": Label(
        "the report does not tell whether any test passed", "보고서로는 통과한 테스트가 있는지 알 수 없음"
    ),
    "not_run": Label("{count} of the tests collected did not run", "수집된 테스트 중 {count}개가 실행되지 않음"),
    "failed_without_test": Label("{failure} although no test failed", "실패한 테스트는 없지만 {failure}"),
    "second_report_not_added": Label(
        "a second report, with other counts, is not added", "개수가 다른 별도 보고서는 합산하지 않음"
    ),
    "second_report_fails": Label("a second report of the run shows a failure", "같은 실행의 다른 보고서에 실패가 있음"),
    "output_fails": Label(
        "the output shows a failure that the attached report does not", "첨부된 보고서에 없는 실패가 출력에 있음"
    ),
    "output_disagrees": Label(
        "the attached report shows no failure, but by the output {reason}",
        "첨부된 보고서에는 실패가 없지만 출력에 따르면 {reason}",
    ),
    "uncounted_failure": Label(
        "the output shows a failure that no report counts", "어느 보고서에도 집계되지 않은 실패가 출력에 있음"
    ),
    "interrupted": Label("the run was interrupted", "실행이 중단됨"),
    "bailed_out": Label("the run bailed out", "실행을 도중에 포기함"),
    "coverage_not_reached": Label("the required coverage was not reached", "요구된 커버리지에 미달함"),
    "suite_failed": Label("a suite failed outside its tests", "스위트가 개별 테스트 밖에서 실패함"),
    "subtest_failed": Label("a subtest failed", "하위 테스트 실패"),
    "test_without_result": Label("a test has no result", "결과가 없는 테스트가 있음"),
    "results_missing": Label("not every test has a result", "일부 테스트의 결과가 없음"),
    "other_ending": Label(
        "a test ended neither passed, failed nor skipped", "통과도 실패도 건너뜀도 아닌 상태로 끝난 테스트가 있음"
    ),
    "report_says_failed": Label(
        "the report calls the run a failure although no test failed",
        "실패한 테스트는 없지만 보고서에 실행이 실패로 기록됨",
    ),
    "header_failure": Label(
        "the report's header counts a failure that no test shows", "개별 테스트에 없는 실패가 보고서 머리말에 집계됨"
    ),
    "header_skips": Label(
        "the report's header counts skipped tests that no test shows",
        "개별 테스트에 없는 건너뜀이 보고서 머리말에 집계됨",
    ),
    "header_passes": Label(
        "the report's totals count fewer passed tests than it lists", "보고서에 집계된 통과 수가 나열된 것보다 적음"
    ),
    "not_completed": Label("the report does not say that the run completed", "보고서에 실행이 끝났다는 기록이 없음"),
    "runner_error": Label("the test runner logged an error", "테스트 실행기가 오류를 기록함"),
    "flaky_forbidden": Label(
        "a test was flaky, which this run does not allow", "이 실행에서 허용하지 않는 불안정한 테스트가 있음"
    ),
    "dry_run": Label(
        "a dry run reports tests as passed without running them", "테스트를 실제로 돌리지 않은 모의 실행임"
    ),
    "summary_failure": Label(
        "the report's summary counts a failure that no test shows", "개별 테스트에 없는 실패가 보고서 요약에 집계됨"
    ),
    "summary_skips": Label(
        "the report's summary counts skipped tests that no test shows",
        "개별 테스트에 없는 건너뜀이 보고서 요약에 집계됨",
    ),
    "cargo_failed": Label("cargo reports a test target as failed", "cargo가 테스트 대상을 실패로 보고함"),
    "cargo_cut_short": Label(
        "a test binary stopped before its result line", "테스트 바이너리가 결과를 출력하기 전에 멈춤"
    ),
    "go_cut_short": Label("the output ends before a package's result", "패키지 결과가 나오기 전에 출력이 끝남"),
    "go_build_failed": Label("a package failed to build", "패키지 빌드 실패"),
    "node_no_tests": Label(
        "the files were loaded, but no test in them ran", "파일은 불러왔지만 그 안의 테스트가 실행되지 않음"
    ),
    "prove_terse": Label(
        "prove does not tell passed tests from skipped ones without -v",
        "-v 없이 실행한 prove는 통과한 테스트와 건너뛴 테스트를 구분하지 않음",
    ),
    "prove_unclean": Label("a test file did not run to a clean end", "정상적으로 끝나지 않은 테스트 파일이 있음"),
    "pytest_cut_short": Label("the output ends before pytest's summary", "pytest 요약이 나오기 전에 출력이 끝남"),
    "pytest_crashed": Label("pytest stopped with an internal error", "pytest가 내부 오류로 멈춤"),
    "pytest_plugin_outcome": Label(
        "pytest's summary counts an outcome that a plugin added", "플러그인이 추가한 결과가 pytest 요약에 집계됨"
    ),
    "pytest_fixtures_only": Label(
        "pytest ran only the fixtures, and reports their tests as passed",
        "pytest가 픽스처만 실행하고 테스트를 통과로 보고함",
    ),
    "tap_no_plan": Label("the output ends without a plan", "테스트 계획 없이 출력이 끝남"),
    "tap_other_count": Label(
        "{planned} planned, but {reported} reported", "계획은 {planned}개인데 {reported}개가 보고됨"
    ),
    "tap_other_numbers": Label("the test numbers do not match the plan", "테스트 번호가 계획과 맞지 않음"),
    "unittest_cut_short": Label("the output ends before unittest's result", "unittest 결과가 나오기 전에 출력이 끝남"),
    "unittest_failed": Label("unittest reports the run as failed", "unittest가 실행을 실패로 보고함"),
    "scan_findings": Label(
        "the scan reported {count} findings", "검사에서 지적 사항 {count}건 보고", "the scan reported {count} finding"
    ),
    "scan_undecided": Label(
        "the scan left {count} findings undecided",
        "검사에서 지적 사항 {count}건의 판단이 보류됨",
        "the scan left {count} finding undecided",
    ),
    "scan_incomplete": Label("the scan is incomplete: {reason}", "검사가 완전하지 않음: {reason}"),
    "scan_output_disagrees": Label(
        "the output shows a problem that the attached report does not", "첨부된 보고서에 없는 문제가 출력에 있음"
    ),
    "nothing_scanned": Label("no file was scanned", "검사한 파일 없음"),
    "bandit_skipped_file": Label("bandit could not scan a file", "bandit이 검사하지 못한 파일이 있음"),
    "file_not_checked": Label("{tool} could not check a file", "{tool}에서 검사하지 못한 파일이 있음"),
    "findings_unlisted": Label(
        "the report counts warnings that it does not list", "보고서에 집계만 되고 목록에 없는 경고가 있음"
    ),
    "mypy_stopped": Label("mypy stopped at an error", "mypy가 오류로 멈춤"),
    "ruff_skipped_file": Label("ruff could not read a file", "ruff가 읽지 못한 파일이 있음"),
    "sarif_no_run": Label("the file holds no run", "파일에 실행 기록이 없음"),
    "sarif_no_results": Label("a run has no list of results", "결과 목록이 없는 실행이 있음"),
    "sarif_external_results": Label("results are kept in other files", "결과가 다른 파일에 저장되어 있음"),
    "sarif_tool_failed": Label("the tool reports that it failed", "도구가 실행 실패를 보고함"),
    "sarif_tool_error": Label("the tool reports an error of its own", "도구가 자체 오류를 보고함"),
}

POST = {
    "index_card": Label("Card", "카드"),
    "index_title": Label("Title", "제목"),
    "index_verdict": Label("Verdict", "판정"),
    "index_evidence": Label("Evidence", "근거"),
}

NOTICE = {
    "notice_heading": Label("Corrected on {date}.", "{date} 정정."),
    "notice_what": Label("What", "항목"),
    "notice_before": Label("Before", "정정 전"),
    "notice_after": Label("After", "정정 후"),
    "notice_more": Label("and {count} more", "외 {count}건"),
    "notice_earlier": Label("As published before:", "정정 전 게시본:"),
    "notice_edition": Label("edition {number}", "제{number}판"),
    "notice_figure": Label("figure {name}", "그림 {name}"),
    "notice_index": Label("index {name}", "목록 {name}"),
    "notice_link": Label("link {name}", "링크 {name}"),
    "notice_shown": Label("shown", "게시함"),
    "notice_typed": Label("typed text", "직접 쓴 내용"),
    "part_title": Label("title", "제목"),
    "part_subtitle": Label("subtitle", "부제"),
    "part_caption": Label("caption", "그림 설명"),
    "part_at": Label("at", "기준 시점"),
    "part_verdict": Label("verdict", "판정"),
    "part_result": Label("result", "결과"),
    "part_label": Label("label", "이름"),
    "part_value": Label("value", "값"),
    "part_unit": Label("unit", "단위"),
    "part_note": Label("note", "비고"),
    "part_text": Label("text", "본문"),
    "part_max": Label("max", "최댓값"),
    "part_at_least": Label("lower limit", "하한"),
    "part_at_most": Label("upper limit", "상한"),
}

PAGE = {
    "page_title": Label("Evidence", "근거 자료"),
    "page_lead": Label(
        "Select a value on a card, or one with a dotted underline, to trace it to its receipt: "
        "the file that records the run.",
        "카드의 값이나 점선 밑줄이 있는 값을 선택하면 어느 원본 기록에서 왔는지 볼 수 있습니다. "
        "원본 기록은 실행 결과를 담은 파일입니다.",
    ),
    "page_footer": Label(
        "Each card is data-derived and holds for one point in time.",
        "모든 카드는 데이터에서 계산한 것이며, 표시된 시점을 기준으로 합니다.",
    ),
    "page_checking": Label("How to check a card", "카드를 검증하는 방법"),
    "page_about_receipts": Label(
        "A card’s evidence file lists its values, how each was computed, and the hash of each receipt.",
        "카드의 근거 파일에는 카드에 실린 값과 그 계산식, 각 원본 기록의 해시가 들어 있습니다.",
    ),
    "page_about_publishing": Label(
        "Evidence files are always public, and receipts only if the author publishes them. "
        "A value’s source links to its receipt, or says that it is not published.",
        "근거 파일은 항상 공개되지만, 원본 기록의 공개 여부는 작성자가 정합니다. "
        "공개된 기록은 값의 출처에서 바로 열 수 있고, 그렇지 않은 기록은 비공개로 표시됩니다.",
    ),
    "page_about_tool": Label(
        "The cards were made with {tool}, an open-source tool for {python} or later. "
        "To install it, run {command} in a copy of its source repository.",
        "카드는 오픈 소스 도구({tool})로 만들었습니다. "
        "{python} 이상이 있으면 도구의 소스 저장소를 내려받은 뒤 그 안에서 {command} 명령으로 설치할 수 있습니다.",
    ),
    "page_verify": Label(
        "Save the card’s {format} and its evidence file in one folder, under their own names, and run:",
        "카드의 {format} 파일과 근거 파일을 이름 그대로 한 폴더에 저장하고 다음을 실행하세요.",
    ),
    "page_verify_proves": Label(
        "This proves that the card shows just what its evidence file says. "
        "The digest at the foot of the card should be the one in the post that cites it.",
        "카드가 근거 파일의 내용을 그대로 보여 주는지 확인합니다. "
        "카드 하단의 근거 해시가 그 카드를 인용한 글의 것과 같은지도 살펴보세요.",
    ),
    "page_recompute": Label(
        "Save the receipts in a folder named {folder}, or ask the author for those that are not published, and run:",
        "원본 기록을 {folder} 폴더에 저장하고 다음을 실행하세요. 비공개 기록은 작성자에게 요청해야 합니다.",
    ),
    "page_recompute_proves": Label(
        "This also proves that the receipts have those hashes, and computes every value from them again.",
        "원본 기록의 해시가 일치하는지 확인하고, 그 기록에서 모든 값을 다시 계산합니다.",
    ),
    "page_not_proved": Label(
        "Neither proves that a receipt tells the truth, that no other run was left out, or that a label is apt.",
        "다만 원본 기록 자체가 사실인지, 빠뜨린 실행은 없는지, 값에 붙인 이름이 적절한지까지 증명하지는 않습니다.",
    ),
    "page_sections": Label("Sections", "목차"),
    "page_posts": Label("Posts", "글"),
    "page_cards": Label("Cards", "카드"),
    "page_filter": Label("Filter", "검색"),
    "page_filter_section": Label("Filter {section}", "{section} 검색"),
    "page_filter_posts": Label("By name", "이름으로 검색"),
    "page_filter_cards": Label("By name, title or verdict", "이름, 제목, 판정으로 검색"),
    "page_word_pass": Label("passed", "통과"),
    "page_word_fail": Label("failed", "실패"),
    "page_by_verdict": Label("Filter by verdict", "판정별로 보기"),
    "page_all": Label("All", "전체"),
    "page_unbuilt": Label("Not built", "빌드 안 됨"),
    "page_fail_or_unbuilt": Label("{fail} or not built", "{fail} 또는 빌드 안 됨"),
    "page_no_verdict": Label("No verdict", "판정 없음"),
    "page_previous": Label("Previous", "이전"),
    "page_next": Label("Next", "다음"),
    "page_previous_posts": Label("Previous posts", "이전 글"),
    "page_next_posts": Label("Next posts", "다음 글"),
    "page_previous_cards": Label("Previous cards", "이전 카드"),
    "page_next_cards": Label("Next cards", "다음 카드"),
    "page_first_posts": Label("These are the first {count} posts.", "처음 {count}개의 글만 표시됩니다."),
    "page_first_cards": Label("These are the first {count} cards.", "처음 {count}개의 카드만 표시됩니다."),
    "page_needs_script": Label(
        "Paging through the rest needs JavaScript.", "나머지를 보려면 자바스크립트가 필요합니다."
    ),
    "page_range": Label("{first}–{last} of {total}", "{total}개 중 {first}–{last}"),
    "page_no_match": Label("No match", "검색 결과 없음"),
    "page_not_loaded": Label("{file} did not load", "{file} 파일을 불러오지 못했습니다"),
    "page_batch_start": Label("The first {count} of {cards}", "{cards} 중 처음 {count}개"),
    "page_batch_cards": Label("{total} cards", "카드 {total}개"),
    "page_values": Label("Values", "값"),
    "page_value_list": Label("{count} values, with sources", "값 {count}개와 출처", "{count} value, with sources"),
    "page_source": Label("Source of the selected value", "선택한 값의 출처"),
    "page_close": Label("Close", "닫기"),
    "page_expression": Label("Expression", "계산식"),
    "page_where": Label("Where", "정의"),
    "page_name_receipt": Label("{name} is read from {source}", "{name}: {source}에서 읽은 내용"),
    "page_name_loop": Label("{name} is one element of the list {source}", "{name}: {source} 목록의 한 항목"),
    "page_name_it": Label("{name} is each element of the list in turn", "{name}: 목록에서 차례로 꺼낸 각 항목"),
    "page_name_outer": Label("{name} is the element of the enclosing list", "{name}: 바깥 목록의 현재 항목"),
    "page_not_published": Label("not published", "비공개"),
    "page_keys": Label(
        "Press {enter} again to reach these links, or {escape} to close.",
        "{enter} 키를 한 번 더 누르면 링크로 이동하고, {escape} 키를 누르면 닫힙니다.",
    ),
    "page_receipt": Label("Receipt", "원본 기록"),
    "page_pointer": Label("Pointer", "위치"),
    "page_whole_file": Label("the whole file", "파일 전체"),
    "page_typed": Label("none: it is typed in the card’s definition", "없음: 카드 정의에 직접 쓴 값"),
    "page_more_sources": Label("and {count} more, in the evidence file", "나머지 {count}개는 근거 파일에 있습니다"),
    "page_task_done": Label("Done", "완료"),
    "page_task_open": Label("Not done", "미완료"),
    "page_alert_note": Label("Note", "참고"),
    "page_alert_tip": Label("Tip", "팁"),
    "page_alert_important": Label("Important", "중요"),
    "page_alert_warning": Label("Warning", "경고"),
    "page_alert_caution": Label("Caution", "주의"),
    "page_footnotes": Label("Footnotes", "각주"),
    "page_back": Label("Back to the text", "본문으로 돌아가기"),
    "page_picture": Label("picture", "그림"),
    "page_picture_absent": Label("This picture is not loaded here", "이 그림은 여기에서 불러오지 않습니다"),
    "page_marker_unfilled": Label(
        "This marker cannot be filled; see the findings", "이 마커는 채울 수 없습니다. 지적 사항을 확인하세요"
    ),
}

PREVIEW = {
    "preview_title": Label("Preview", "미리 보기"),
    "preview_desktop": Label("Desktop", "데스크톱"),
    "preview_phone": Label("Phone", "휴대폰"),
    "preview_dark": Label("dark", "다크 모드"),
    "preview_scaled": Label("scaled down, with no narrow variant", "좁은 화면용 카드가 없어 축소해 표시"),
    "preview_not_drawn": Label("not drawn", "그리지 못함"),
    "preview_findings": Label("Findings", "지적 사항"),
    "preview_count": Label("{count} findings", "지적 사항 {count}건", "{count} finding"),
    "preview_count_so_far": Label("{count} findings so far", "지금까지 지적 사항 {count}건", "{count} finding so far"),
    "preview_more": Label(
        "and {count} more, which {command} lists", "나머지 {count}건은 {command} 명령으로 확인하세요"
    ),
    "preview_related": Label("See also:", "관련 위치:"),
    "preview_fix": Label("Fix:", "해결 방법:"),
    "preview_checking": Label("Checking the whole project…", "프로젝트 전체를 검사하는 중…"),
    "preview_ready": Label("Ready to build", "빌드할 수 있음"),
    "preview_holds": Label("Everything holds", "이상 없음"),
    "preview_unbuilt": Label(
        "{count} differences on disk, until you run {command}",
        "디스크의 파일과 다른 점 {count}건: {command} 명령으로 반영됩니다",
        "{count} difference on disk, until you run {command}",
    ),
    "preview_stopped": Label("The preview has stopped", "미리 보기가 중지되었습니다"),
}

IN_EVIDENCE = CARD | DESCRIPTION | REASON | POST
"""An evidence file records what a project calls these: to draw its card again, and to know its figure in a post."""
LABELS = IN_EVIDENCE | NOTICE | PAGE | PREVIEW
