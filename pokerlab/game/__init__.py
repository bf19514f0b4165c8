"""Five-card draw and no-limit Texas hold'em. Nothing in this package reads or prints."""

from pokerlab.game.bots import house_bot
from pokerlab.game.rules import FiveCardDraw, Holdem
from pokerlab.game.seat import Action, View
from pokerlab.game.table import Table

__all__ = ["Action", "FiveCardDraw", "Holdem", "Table", "View", "house_bot"]
