"""Leaving a table's total rows out of what is computed from its rows. Counting them would count everything twice."""

import json

from evicard.base.findings import EvidenceError, excerpt
from evicard.receipts.formats.options import Total
from evicard.values.model import Value


def without_totals(elements: list[Value]) -> list[Value]:
    """The elements that are not totals. Raises if one of them may or may not be."""
    totals = [element.total for element in elements if element.total]
    if not totals:
        return elements
    refuse_doubt(totals)
    return [element for element in elements if not element.total]


def refuse_doubt(totals: list[Total]) -> None:
    doubtful = next((total for total in totals if not total.is_sure), None)
    if doubtful is None:
        return
    row = f"the row {excerpt(doubtful.name)}" if doubtful.label_column is not None else "this row"
    names = list(dict.fromkeys(total.name for total in totals if total.receipt == doubtful.receipt))
    setting = json.dumps(names if len(names) > 1 else names[0], ensure_ascii=False)
    message = f"{row} may be a record, or a total or note about the records, and the result depends on which"
    fix = f'for this receipt, set total = {setting} to leave it out, or total = "none" to count it (option `--total`)'
    raise EvidenceError("ambiguous-total", message, doubtful.receipt, line=doubtful.line, fix=fix)
