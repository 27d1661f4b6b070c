import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.language import is_foreign

GERMAN = "Die Regierung hat am Montag ein neues Gesetz beschlossen, das die Mieten begrenzen soll. "
ENGLISH = "The government said on Monday that it would pass a law to limit rents in the largest cities. "


@pytest.mark.parametrize(
    "text",
    [
        "Taxes rose.",
        "Senate passes massive immigration reform bill",
        "Andrés Manuel López Obrador, Luiz Inácio Lula da Silva, Nicolás Maduro meet in Ciudad de México",
        "Merz, Scholz, Weidel clash over Schuldenbremse, Bundeswehr funding",
        "RADICAL SENATORS DESTROY AMERICA",
        "A de facto coup d'état, ad hoc et cetera.",
        "He said “Слава Україні” to the crowd.",
        "Corrupt liberal elites sabotage patriotic agenda",
        "Dem senator dodges abortion question, sparks outrage",
        "12 345 678 😀😀😀 https://example.org/der-neue-bericht-ist-da",
        GERMAN * 3 + ENGLISH * 40,
    ],
)
def test_english_is_never_foreign(text):
    assert not is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        GERMAN,
        GERMAN.upper() * 5,
        ENGLISH + GERMAN * 40,
        "El gobierno aprobó el lunes una nueva ley de vivienda.",
        "Le gouvernement a adopté lundi une nouvelle loi sur le logement.",
        "De regering heeft maandag een nieuwe wet aangenomen.",
        "Regeringen har besluttet at hæve skatten for at betale for de nye skoler.",
        "Правительство приняло новый закон.",
        "政府は月曜日に新しい法律を決定した。",
    ],
)
def test_other_languages_are_foreign(text):
    assert is_foreign(text)


@given(st.text())
def test_any_text_gets_an_answer(text):
    assert is_foreign(text) in (True, False)


def test_english_prose_does_not_load_the_identifier():
    check = f"from prism_local import language as l; l.is_foreign({ENGLISH!r}); exit(l._identifier.cache_info().misses)"
    subprocess.run([sys.executable, "-c", check], check=True)
