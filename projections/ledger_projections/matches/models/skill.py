"""A Gaussian belief about each player, which needs no tuning.

A side's lead is the weighted sum of its players' skills, less the other's, plus learnt terms for home,
inexperience and outside ratings. A game shows that lead through noise of variance 1. How far players differ,
how fast they change and whether margins tell anything is not known, so many settings run side by side, each
weighted by how well it has predicted so far.
"""

from collections.abc import Sequence
from copy import deepcopy
from datetime import date
from itertools import product
from math import erfc, pi, sqrt
from typing import Any

import numpy as np

from ledger_events.memos import LadderParameters
from ledger_projections.matches.models.base import LN_10, SUREST, Estimate, RatingModel, rounded_chance
from ledger_projections.matches.models.beliefs import Beliefs, Floats, Sum, packed, unpacked
from ledger_projections.matches.played import Matchup, PlayedGame

_SPREADS = (0.2, 0.45, 1.0, 2.0)
"""The standard deviation of skill among players."""
_CHANGES = ((1 / 20_000, 0), (1 / 2_500, 0), (1 / 600, 0), (1 / 20_000, 0.0015), (1 / 20_000, 0.01))
"""The share of a skill that fades with each day, and with each game."""
_PRIOR, _FADE_A_DAY, _FADE_A_GAME, _USES_MARGIN = np.array(
    [(spread * spread, *change, uses) for spread, change, uses in product(_SPREADS, _CHANGES, (0, 1))]
).T
_SETTINGS = len(_PRIOR)

_HOME, _INEXPERIENCE, _HANDICAP = _TERMS = (0, 1, 2)
_TERM_VARIANCES = (0.1, 0.16, 0.5)
_MEMBER_WEIGHT = 0.5
_GAMES_TO_HALVE_INEXPERIENCE = 8
_MEMORY = 0.999
"""What each game leaves of a setting's past score, so that the weights can follow a league that changes."""
_SLOPE_INFORMATION = 20.0
_SLOPE_LIMITS = (0.3, 3.0)
_MAX_SURPRISE = 3
"""In standard deviations. A rout beyond it says no more."""
_MAX_LEAD = 8
_LOGITS_A_PROBIT = 1.7


def _normal_cdf(values: Floats) -> Floats:
    # Importing scipy for this would take longer than a whole command.
    return np.array([erfc(value) / 2 for value in (values / -sqrt(2)).tolist()])


def _normal_density(values: Floats) -> Floats:
    return np.exp(values * values / -2) / sqrt(2 * pi)


def _inexperience(games: Any) -> Any:
    return -_GAMES_TO_HALVE_INEXPERIENCE / (_GAMES_TO_HALVE_INEXPERIENCE + games)


class Skill(RatingModel):
    RATES_MEMBERS = True

    def __init__(self, rules: LadderParameters) -> None:
        super().__init__(rules)
        self._points = rules.scale / LN_10 * _LOGITS_A_PROBIT
        self._beliefs = Beliefs(_SETTINGS)
        for variance in _TERM_VARIANCES:
            self._beliefs.add(variance)
        self._players: dict[str, tuple[int, int, int]] = {}
        """Each one's row, number of games, and the day of the last."""
        self._log_score: Floats = np.zeros(_SETTINGS)
        self._slope: Floats = np.ones(_SETTINGS)
        """Corrects a setting that is too sure or too timid, as all are where many games are drawn."""
        self._slope_information: Floats = np.full(_SETTINGS, _SLOPE_INFORMATION)
        self._squared_units: Floats = np.zeros(_SETTINGS)
        """Over `_margins`, it is the square of how many points make one unit of lead."""
        self._margins = 0
        self._weigh()

    def _weigh(self) -> None:
        likelihood = np.exp(self._log_score - self._log_score.max())
        self._weights: Floats = likelihood / likelihood.sum()

    def chance(self, matchup: Matchup) -> float:
        return rounded_chance(float(self._weights @ self._chances(deepcopy(self)._lead(matchup))[1]))

    def learn(self, played: PlayedGame) -> float:
        lead = self._lead(played)
        standard_lead, chances = self._chances(lead)
        expected = rounded_chance(float(self._weights @ chances))
        pull, information = self._from_result(lead, standard_lead, played.score)
        # A level score that has a winner was settled by a tie-break, which is all that it tells.
        if played.margin is not None and (played.margin or played.score == 0.5):
            pull = np.where(_USES_MARGIN, self._from_margin(lead, played.margin), pull)
            information = np.where(_USES_MARGIN, 1 / (1 + lead.variance), information)
        self._beliefs.observe(lead, pull, information)
        if played.score != 0.5:
            self._score_settings(standard_lead, chances, played.score)
        return expected

    def _lead(self, matchup: Matchup) -> Sum:
        """Team 1's. It brings the players up to the day of the game, and counts the game for them."""
        day, beliefs = matchup.day.toordinal(), self._beliefs
        rows: list[int] = []
        weights: list[float] = []
        idle_days, inexperience = [], 0.0
        for sign, team, members in zip((1, -1), matchup.teams, matchup.members, strict=True):
            for player in (*team, *members):
                row, games, last_day = self._players.get(player) or (beliefs.add(_PRIOR), 0, day)
                weight = sign / sqrt(len(team)) if player in team else sign * _MEMBER_WEIGHT
                self._players[player] = row, games + 1, max(day, last_day)
                inexperience += weight * _inexperience(games) if player in team else 0
                if row in rows:  # A sheet may list someone on both sides.
                    weights[rows.index(row)] += weight
                    continue
                rows.append(row)
                weights.append(weight)
                idle_days.append([max(0, day - last_day)])
        beliefs.fade(rows, np.exp(np.array(idle_days) * -_FADE_A_DAY - _FADE_A_GAME), _PRIOR)
        if len(rows) > 2 or beliefs.has_links:
            beliefs.link([*rows, *_TERMS])
        terms = matchup.home_sign, inexperience, matchup.handicap / self._points
        return beliefs.sum_of([*rows, *_TERMS], np.array([*weights, *terms]))

    def _chances(self, lead: Sum) -> tuple[Floats, Floats]:
        """The lead in standard deviations, and each setting's chance that team 1 wins."""
        standard_lead = (lead.mean / np.sqrt(1 + lead.variance)).clip(-_MAX_LEAD, _MAX_LEAD)
        return standard_lead, _normal_cdf(self._slope * standard_lead).clip(1 - SUREST, SUREST)

    @staticmethod
    def _from_result(lead: Sum, standard_lead: Floats, score: float) -> tuple[Floats, Floats]:
        """A win is matched by moments to "the lead, with noise, was above 0". A draw is a lead of 0."""
        total = 1 + lead.variance
        if score == 0.5:
            return -lead.mean / total, 1 / total
        sign = 2 * score - 1
        winners = sign * standard_lead
        hazard = _normal_density(winners) / _normal_cdf(winners)
        return sign * hazard / np.sqrt(total), hazard * (hazard + winners) / total

    def _from_margin(self, lead: Sum, margin: float) -> Floats:
        total = 1 + lead.variance
        self._squared_units += margin * margin / (total + lead.mean * lead.mean)
        self._margins += 1
        unit = np.sqrt(self._squared_units / self._margins)
        surprise = (margin / unit if unit.all() else 0) - lead.mean
        limit = _MAX_SURPRISE * np.sqrt(total)
        pull: Floats = surprise.clip(-limit, limit) / total
        return pull

    def _score_settings(self, standard_lead: Floats, chances: Floats, score: float) -> None:
        self._log_score = self._log_score * _MEMORY + np.log(chances if score else 1 - chances)
        self._weigh()
        # One step of Fisher scoring for each slope.
        steepness = _normal_density(self._slope * standard_lead) * standard_lead
        leverage = steepness / (chances * (1 - chances))
        self._slope_information += leverage * steepness
        step = leverage * (score - chances) / self._slope_information
        self._slope = (self._slope + step).clip(*_SLOPE_LIMITS)

    def _on(self, players: Sequence[str], day: date) -> tuple[Floats, Floats]:
        """Each player's mean and variance under each setting, once they have faded until that day."""
        today, beliefs = day.toordinal(), self._beliefs
        rows, games, last_days = np.array([self._players.get(each, (0, 0, 0)) for each in players]).T
        # Of someone new, nothing is kept but the prior.
        kept = np.exp(np.maximum(today - last_days, 0)[:, None] * -_FADE_A_DAY) * (games > 0)[:, None]
        mean = beliefs.mean[rows] * kept + _inexperience(games)[:, None] * beliefs.mean[_INEXPERIENCE]
        return mean * self._slope, _PRIOR + (beliefs.variance[rows] - _PRIOR) * kept * kept

    def ratings(self, players: Sequence[str], day: date) -> list[float]:
        return self._in_points(self._on(players, day)[0] @ self._weights, self.rules.anchor)

    def estimates(self, players: Sequence[str], day: date) -> list[Estimate]:
        if not players:
            return []
        means, variances = self._on(players, day)
        mean = means @ self._weights
        spread = variances * np.square(self._slope) + np.square(means - mean[:, None])
        errors = self._in_points(np.sqrt(spread @ self._weights))
        return list(map(Estimate, self._in_points(mean, self.rules.anchor), errors))

    def _in_points(self, values: Floats, start: float = 0) -> list[float]:
        return [round(start + value * self._points, 4) for value in values.tolist()]

    def start_season(self, carry_over: float) -> None:
        rows = [row for row, _, _ in self._players.values()]
        self._beliefs.fade(rows, np.full((len(rows), _SETTINGS), carry_over), _PRIOR)

    def saved(self) -> Any:
        arrays = self._log_score, self._slope, self._slope_information, self._squared_units
        return [self._beliefs.saved(), self._players, self._margins, packed(np.array(arrays))]

    def restore(self, saved: Any) -> None:
        beliefs, players, self._margins, arrays = saved
        self._beliefs.restore(beliefs)
        self._players = dict(players)
        self._log_score, self._slope, self._slope_information, self._squared_units = unpacked(arrays, 4, -1)
        self._weigh()
