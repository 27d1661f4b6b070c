"""One invented story in the layouts that publishing systems give it. Each must come out whole and alone."""

import pytest

from prism_local.extraction import extract_article

STORY = [
    "The Harlow Bay council voted on Tuesday to close the north ferry pier for repairs that will last nine months.",
    "Engineers found cracks in eleven of the forty piles during an inspection in March, according to their report.",
    "The work will cost about $4.2 million, and the state has agreed to pay a little more than half of that amount.",
    "Passengers will be sent to the south pier, where a shuttle bus will meet each sailing and run to the station.",
    "Shop owners on Dock Street asked the council for lower rents while the pier is closed, and await its decision.",
    "The pier was built in 1931 and was last repaired after a winter storm damaged its deck about twenty years ago.",
]
POINTS = [
    "A new deck of recycled timber for the whole pier",
    "Forty steel piles in place of the wooden ones",
    "A heated waiting room with seats for sixty",
    "Lower fares for pupils and for pensioners",
    "A second ramp for wheelchairs and bicycles",
]
HEADLINE = "<h1>Council closes north ferry pier</h1>"
ADVERT = "<div class='ad-slot'><span>Advertisement</span></div>"
LINKS = [f"<a href='/s/{i}'>Council weighs plan number {i} for the old harbour</a>" for i in range(14)]
SIDEBAR = "<div class='rail'><h2>Most read</h2><ul>" + "".join(f"<li>{link}</li>" for link in LINKS) + "</ul></div>"
CARDS = "".join(
    f"<div><h3>{link}</h3><p>Plan {i} would move the ferry, at a cost that nobody has yet worked out.</p></div>"
    for i, link in enumerate(LINKS)
)
REPLIES = "".join(
    f"<div class='comment'><b>Reader {i}</b><p>I have used that pier for {i} years, and this council has never once "
    "listened to those of us who depend on it to get to work.</p></div>"
    for i in range(20)
)


def each(texts, template="<p>{}</p>"):
    return "".join(map(template.format, texts))


def page(body):
    return (
        "<!doctype html><html><head><title>Council closes north ferry pier | Courier</title></head><body>"
        f"<nav><a href='/'>Home</a> <a href='/local'>Local</a></nav>{body}<footer>© The Courier</footer></body></html>"
    )


def split(first, rest, at=2):
    return first.format(each(STORY[:at])) + rest.format(each(STORY[at:]))


WHOLE = {
    **{
        f"a lead named {name}": split(
            f"<div class='{name}'><section>{{}}</section></div>", "<div class='rest'>{}</div>"
        )
        for name in ("teaser-content", "article-summary", "intro", "paywall-preview", "story-teaser", "excerpt")
    },
    "a paid remainder": split("<div class='free'>{}</div>", "<div class='paywall subscriber-only'>{}</div>"),
    "a lead in the header": split("<header><div>{}</div></header>", "<div class='body'>{}</div>", 1),
    "a lead with a class": each(STORY[:1], "<p class='teaser'>{}</p>") + each(STORY[1:]),
    "parts between adverts": ADVERT.join(f"<div class='part-{i}'>{each(STORY[i : i + 2])}</div>" for i in (0, 2, 4)),
    "a wrapper for each paragraph": each(STORY, "<div class='row'><div class='cell'><p>{}</p></div></div>"),
    "a class for each paragraph": "".join(f"<p class='css-{i}x'>{text}</p>" for i, text in enumerate(STORY)),
    "spans": each(STORY, "<div><span>{}</span></div>"),
    "one break between lines": f"<div>{'<br>&nbsp;<br>'.join(STORY)}</div>",
    "a bare lead": f"<div>{STORY[0]}{each(STORY[1:])}</div>",
    "links to others inside": split("{}" + SIDEBAR, "{}", 3),
    "a linked subject": each(STORY).replace("Harlow Bay council", "<a href='/t'>Harlow Bay council</a>"),
    "many replies": f"<div>{each(STORY)}</div><section id='comments'>{REPLIES}</section>",
    "cards below": f"<div>{each(STORY)}</div><section>{CARDS}</section>",
    "teasers below": f"<div>{each(STORY)}</div><div class='teaser-list'>{CARDS}</div>",
    "a biography": f"<div>{each(STORY)}</div><div class='author-box'><p>Ada Vale covers the port for us.</p></div>",
}


@pytest.mark.parametrize(
    "around", ["<article>{}</article>", "<div id='page'>{}</div>" + SIDEBAR], ids=["article", "div"]
)
@pytest.mark.parametrize("name", WHOLE)
def test_the_story_is_whole_and_alone(name, around):
    assert extract_article(page(around.format(HEADLINE + WHOLE[name]))).text.split("\n\n") == STORY


INTRO = "The council has published what its plan for the pier holds."
LINKED = [f"<li><a href='/p'>{point[:12]}</a>{point[12:]}</li>" for point in POINTS]
SHORT_OR_LISTED = {
    "a list": (f"<p>{INTRO}</p><ul>{each(POINTS, '<li>{}</li>')}</ul>", [INTRO, *POINTS]),
    "a list alone": (f"<ol>{each(POINTS, '<li>{}</li>')}</ol>", POINTS),
    "a list of paragraphs": (f"<p>{INTRO}</p><ol>{each(STORY, '<li><p>{}</p></li>')}</ol>", [INTRO, *STORY]),
    "a list with links": (f"<p>{INTRO}</p><ul>{''.join(LINKED)}</ul>", [INTRO, *POINTS]),
    "a list with headings": (
        f"<p>{INTRO}</p>" + "".join(map("<section><h2>{}</h2><p>{}</p></section>".format, POINTS, STORY)),
        [INTRO, *(text for pair in zip(POINTS, STORY, strict=False) for text in pair)],
    ),
    "a brief": (each(STORY[:3]), STORY[:3]),
    "a brief of one paragraph": (f"<p>{STORY[0]} {STORY[1]}</p>", [f"{STORY[0]} {STORY[1]}"]),
    "a brief of one sentence": (each(STORY[:1]), STORY[:1]),
    "a brief between links": (f"<p>Read more: {LINKS[0]}</p>".join(each([text]) for text in STORY[:3]), STORY[:3]),
}


@pytest.mark.parametrize("beside", ["", SIDEBAR, f"<section>{CARDS}</section>"], ids=["alone", "links", "cards"])
@pytest.mark.parametrize("tag", ["article", "div"])
@pytest.mark.parametrize("name", SHORT_OR_LISTED)
def test_a_brief_or_a_list_is_an_article(name, tag, beside):
    markup, expected = SHORT_OR_LISTED[name]
    assert extract_article(page(f"<{tag}>{HEADLINE}{markup}</{tag}>{beside}")).text.split("\n\n") == expected
