"""Reads a JSON array of texts on stdin; writes for each the reason why datatrove's Gopher filters reject it, or null."""

import json
import sys

from datatrove.data import Document
from datatrove.pipeline.filters import GopherQualityFilter, GopherRepetitionFilter

FILTERS = [GopherRepetitionFilter(), GopherQualityFilter()]


def find_reject_reason(text: str) -> str | None:
    results = (each.filter(Document(text, id="")) for each in FILTERS)
    return next((result[1] for result in results if result is not True), None)


json.dump([find_reject_reason(text) for text in json.load(sys.stdin)], sys.stdout)
