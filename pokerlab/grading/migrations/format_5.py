"""Format 5 knew less about the teacher's rows and the gradebook's cells than format 6 does."""

from typing import Any

from pokerlab.grading.folder.memory import Memory

# The keys of questions that have new names. A `reviewed` row still answers them.
_QUESTION_KEYS = {
    "NAMESAKE": "OWNER namesake",
    "SIGNATURES folder": "SIGNATURES",
    "PARTNER": "NO_WORK",
    "UNREADABLE": "WHICH_FILES",
    "LATE": "ATTEMPT",
    "WHICH_ATTEMPT tie": "ATTEMPT",
    "WHICH_ATTEMPT repeated": "ATTEMPT",
    "WHICH_ATTEMPT mixed": "ATTEMPT",
    "GRADEBOOK blocked": "BLOCKED",
}


def read(saved: dict[str, Any]) -> Memory:
    for context in saved["row_contexts"].values():
        del context["revision"]
        if context["asked"]:
            context["asked"] = [_QUESTION_KEYS.get(key, key) for key in context["asked"]]
    return Memory.from_saved(saved | {"no_sandbox": []})  # It does not say who agreed, or where.
