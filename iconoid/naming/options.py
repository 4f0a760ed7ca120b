"""The thresholds of naming."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NameOptions:
    # An owner's vote is their best use of a phrase; a title that opens with it is 1.
    aside_vote: float = 0.8  # later in a title, or in a description, it is as often the place as the thing
    tag_vote: float = 0.3  # people tag everything around, and title what they saw
    echo_vote: float = 0.3  # its words, apart or inside a longer phrase
    one_word: float = 0.3  # of the votes count for a lone word, which is mostly a town or a kind of thing
    one_owner: float = 0.7  # and this much for a phrase that nobody else wrote
    fuller: float = 0.5  # of a phrase's score lets a longer one that contains it go first
    shortlist: int = 40  # phrases a landmark that are weighed in full; bounds the time

    min_coverage: float = 0.25  # of a landmark's taggers must use a phrase for it to be the name
    many_owners: int = 4  # or this many, since among hundreds no spelling is that common

    setting: float = 0.6  # of those who title with a phrase give it as their whereabouts: it is the town
    setting_owners: int = 2  # who must do so to rule it out; one may just write "Town, Thing"
    town_radius: float = 1500  # metres; a phrase whose photos spread further around their landmark is a town's
    site_radius: float = 300  # one whose photos stay within this is a site's, however many landmarks it holds
    namesake_distance: float = 50_000  # landmarks further apart are in different towns, and may share a name
    common: float = 0.2  # of all photos; a phrase on more may be the town's, even without positions
    lift: float = 1.5  # unless one landmark's share of its photos is this many times its share of all photos
    mostly: float = 0.7  # the share that "mostly" and "narrower" mean: leaves room for mistagged photos

    sure_owners: int = 3  # a name from fewer is doubtful
    sure_lead: float = 1.5  # and so is one that scores less than this many times an unrelated rival
    alternatives: int = 5
    tags: int = 5
