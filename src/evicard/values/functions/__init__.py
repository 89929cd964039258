"""The functions of the expression language, except those that read reports. `evicard.reports.functions` adds those."""

from evicard.values.functions import (
    aggregates,
    display,
    estimates,
    lists,
    logic,
    prose,
    quantities,
    receipts,
    statistics,
)
from evicard.values.functions.registry import Functions, declared_in

CORE_FUNCTIONS: Functions = declared_in(
    aggregates, display, estimates, statistics, lists, logic, prose, quantities, receipts
)
