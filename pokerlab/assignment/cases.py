"""The cases of the handout."""

from typing import NamedTuple

from pokerlab.ranking import Category

ACE_LOW = "ace low"


class Case(NamedTuple):
    type: Category
    shape: str = ""  # Such as "x x y z z", or ACE_LOW, or "" for a plain straight or flush.

    @property
    def name(self) -> str:
        return f"{self.type.name} {self.shape}".strip()

    @property
    def needs_a_test(self) -> bool:
        return self.shape not in ("", ACE_LOW)


# In the handout's order, each with a hand that is out of order.
EXAMPLES = {
    Case(Category.STRAIGHT_FLUSH): "7S 5S 9S 6S 8S",
    Case(Category.STRAIGHT_FLUSH, ACE_LOW): "AD 2D 3D 4D 5D",
    Case(Category.FOUR_OF_A_KIND, "x x x x y"): "9C JS 9S 9H 9D",
    Case(Category.FOUR_OF_A_KIND, "x y y y y"): "KC KS 3S KH KD",
    Case(Category.FULL_HOUSE, "x x x y y"): "6C 9S 6D 9C 6H",
    Case(Category.FULL_HOUSE, "x x y y y"): "QC 4D QH 4S QS",
    Case(Category.FLUSH): "KH 2H JH 5H 8H",
    Case(Category.STRAIGHT): "8C 5D 9H 6S 7C",
    Case(Category.STRAIGHT, ACE_LOW): "AC 2D 3H 4S 5C",
    Case(Category.THREE_OF_A_KIND, "x x x y z"): "5C KC 5D 9S 5H",
    Case(Category.THREE_OF_A_KIND, "x y y y z"): "8C AD 8H 2S 8D",
    Case(Category.THREE_OF_A_KIND, "x y z z z"): "JH 3C JS 7D JC",
    Case(Category.TWO_PAIR, "x x y y z"): "4C 9H AC 4D 9S",
    Case(Category.TWO_PAIR, "x x y z z"): "KS 3C 8H KC 3D",
    Case(Category.TWO_PAIR, "x y y z z"): "QH 7C 2D QS 7H",
    Case(Category.ONE_PAIR, "w w x y z"): "4S JS 5D 7C 4H",
    Case(Category.ONE_PAIR, "w x x y z"): "4S 2D JS 5D 4H",
    Case(Category.ONE_PAIR, "w x y y z"): "7D 2S JS 3H 7C",
    Case(Category.ONE_PAIR, "w x y z z"): "JC 2S 4H JS 5D",
    Case(Category.NO_PAIR, "v w x y z"): "8H 2C KC 5D JS",
}
CASES = {case.name: case for case in EXAMPLES}


def cases_required(ace_low: bool) -> list[Case]:
    """List the cases that earn points. Those with a low ace do only if `ace_low`."""
    return [case for case in CASES.values() if ace_low or case.shape != ACE_LOW]
