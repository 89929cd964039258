"""The functions of the expression language. Nothing outside this table can be called."""

from evicard.values.functions import display, lists, logic, receipts
from evicard.values.functions.registry import FUNCTIONS, Function

__all__ = ["FUNCTIONS", "Function", "display", "lists", "logic", "receipts"]
