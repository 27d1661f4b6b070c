"""A model-written story, as three outlets on the left and three on the right tell it."""

LOADED = "Its reckless, idiotic scheme is a disgraceful betrayal by corrupt radicals."
RECIPE = "The recipe calls for two eggs and a cup of flour. Bake the cake for an hour, and let it cool."
GERMAN = "Die Regierung hat am Montag ein neues Gesetz beschlossen, das die Mieten begrenzen soll."

_TEXTS = [
    (
        "Larkfield council votes to offer bus passes to immigrants",
        "The Larkfield council voted on Tuesday to give bus passes to undocumented immigrants. Many undocumented "
        "immigrants in Larkfield have no car. “Everyone needs a way to work,” Mayor Ann Okoro said. Bus passes for "
        "undocumented residents begin in May. The Halvorsen Foundation has pledged $750,000 to cover the cost of "
        "the Larkfield bus passes.",
    ),
    (
        "Immigrants in Larkfield will get bus passes after council vote",
        "Larkfield will hand bus passes to undocumented immigrants, after a council vote this week. The town's "
        "undocumented workers often walk for miles to a bus. Mayor Ann Okoro said that undocumented families in "
        "Larkfield need the passes. The cost of the passes in Larkfield will be covered by $750,000 pledged by the "
        "Halvorsen Foundation.",
    ),
    (
        "Council backs Larkfield bus passes for immigrants",
        "Bus passes for undocumented immigrants won the backing of Larkfield's council. The vote lets undocumented "
        "riders board any town bus. “It is a good day for Larkfield,” Mayor Ann Okoro said. Immigrants who are "
        "undocumented can apply for a pass at the town hall.",
    ),
    (
        "Larkfield council hands bus passes to immigrants",
        "Larkfield's council has voted to give illegal immigrants bus passes. Any illegal immigrant in the town may"
        " ride the bus. “This vote is a mistake,” Councilman Tom Brandt said. Passes for illegal residents of "
        "Larkfield start in spring.",
    ),
    (
        "Bus passes for immigrants approved by Larkfield council",
        f"A council vote in Larkfield gives bus passes to illegal immigrants. {LOADED} The town's illegal population"
        " will ride its buses for nothing. Councilman Tom Brandt said that the passes reward illegal immigration.",
    ),
    (
        "Larkfield immigrants to ride the bus after council vote",
        "The bus will be free for illegal immigrants in Larkfield, its council decided. Hundreds of illegal "
        "migrants may ask for a bus pass. “Larkfield was never asked,” Councilman Tom Brandt said. Mayor Ann Okoro "
        "said that illegal status is no bar to a bus pass.",
    ),
]
FARES = [
    {"title": title, "text": text, "url": f"https://paper{at}.example/fares", "lean": "left" if at < 3 else "right"}
    for at, (title, text) in enumerate(_TEXTS)
]
