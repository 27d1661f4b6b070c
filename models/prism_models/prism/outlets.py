"""Hides who published a text, in training and in serving, so that neither a name nor a footer can sway a side."""

import re

_NAMES = """Fox News Channel|Fox News Network|Fox News|Fox Business|FoxNews|FOX News|Fox|MSNBC|CNN|NPR|PBS|NBC News|\
CBS News|ABC News|CNBC|NBC|CBS|ABC|BBC News|BBC|CBN News|CBN|Reuters|Associated Press|AP|AFP|Bloomberg News|Axios|\
Politico|Vox|Townhall|USA Today|National Review|The Hill|Washington Times|Washington Post|Washington Examiner|\
Washington Free Beacon|New York Times|New York Post|New Yorker|Los Angeles Times|Christian Science Monitor|\
Wall Street Journal|Daily Beast|Daily Kos|Daily Wire|Daily Mail|Daily Caller|Daily Signal|TheBlaze|The Blaze|Slate|\
Mother Jones|Guardian|Salon|Breitbart News|Breitbart|Newsmax|American Spectator|Spectator|HuffPost|Huffington Post|\
The Atlantic|The Nation|The Federalist|The Intercept|New Republic|Jacobin|Epoch Times|OAN|One America News|\
Al Jazeera|Newsweek|BuzzFeed News|Democracy Now|Reason Magazine|Infowars"""
_OUTLET = re.compile(rf"\(?\b(?:[Tt]he |THE )?(?:{_NAMES}|{_NAMES.upper()})(?:\.com|,? LLC)?(?:['’]s)?\b\)?")
_SOURCE_TAG = re.compile(r"^(?:[A-Z][A-Z .,]{2,30})?\([A-Z][\w .]{1,30}\) ?[-–—]+")
_FURNITURE = re.compile(
    r"^\W*(?:©|copyright (?:©|\(c\)|\d{4})|\(c\) \d{4}|click here|subscribe\b|follow (?:us|@)|read more\b|"
    r"related ?:|advertisement\W*$|(?:originally|first) (?:published|appeared)|enlarge this image)|"
    r"^\W*(?:sign up|get|support|donate|join|download|follow|help)\b.{0,80}\b(?:newsletters?|journalism|app|inbox|"
    r"twitter|facebook|updates)\b|"
    r"all rights reserved|contributed (?:to this (?:report|story|article)|reporting)|"
    r"(?:toggle|hide) caption|getty images|"
    r"this (?:article|story|material) (?:was originally|originally appeared|first appeared|may not be)|"
    r"^\W*(?:copyright|by|source)\W*$",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"(?:By|BY|Copyright) [A-Z][\w.'’-]*(?:[ ,|]+(?:[A-Z\d][\w.'’-]*|and|for))*\W*")


def anonymous(sentence: str) -> str:
    """The sentence without outlets' names. Empty if that leaves no word, or it is a byline, a credit or a footer."""
    left = " ".join(_OUTLET.sub(" ", _SOURCE_TAG.sub("", sentence)).split()).lstrip("-–—:|,. ")
    if _FURNITURE.search(left) or len(left) < 100 and _BYLINE.fullmatch(left):
        return ""
    return left if any(map(str.isalpha, left)) else ""
