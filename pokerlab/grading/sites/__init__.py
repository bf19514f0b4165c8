"""The course sites. To add one, write a module like these and list it here."""

from pokerlab.grading.common.file_names import is_generic
from pokerlab.grading.common.tree import Item
from pokerlab.grading.sites.blackboard import BLACKBOARD
from pokerlab.grading.sites.brightspace import BRIGHTSPACE
from pokerlab.grading.sites.canvas import CANVAS
from pokerlab.grading.sites.moodle import MOODLE
from pokerlab.grading.sites.site import PLAIN, Owner

# If two sites could read the same names or headings, the earlier one is chosen.
SITES = {site.name: site for site in (BRIGHTSPACE, BLACKBOARD, MOODLE, CANVAS)}


def decide(items: list[Item], chosen_site: str | None) -> tuple[str, dict[Item, Owner]]:
    """Choose the site that accounts for the most students here. Return it, and the owners."""
    if chosen_site:
        return chosen_site, SITES[chosen_site].read_names(items) if chosen_site in SITES else {}
    readings = {name: site.read_names(items) for name, site in SITES.items()}
    votes = {
        site: len({o.key for o in owners.values() if o.sure}) for site, owners in readings.items()
    }
    site = max(votes, key=lambda site: votes[site])
    owners = readings[site]
    others = [item for item in items if item not in owners]
    against = sum(item.is_bundle and not is_generic(item.name) for item in others)
    against += 2 * any(item.module == "pokerhand" for item in others)
    against += len(
        {owner.key for item, owner in owners.items() if item.is_bundle and not owner.sure}
    )
    # If nothing contradicts them, even names that are weak evidence decide the site.
    alone = owners and not any(item.is_bundle or item.module for item in items)
    return (site, owners) if votes[site] >= max(against, 1) or alone else (PLAIN, {})
