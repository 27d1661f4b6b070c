import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from prism_local.errors import PrismError
from prism_local.userdata.tokens import current_token, rotate_token


def test_the_token_is_kept_and_private(home):
    assert current_token() == current_token()
    assert stat.S_IMODE((home / "token.json").stat().st_mode) == 0o600
    assert stat.S_IMODE(home.stat().st_mode) == 0o700


def test_first_runs_at_once_agree():
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: current_token(), range(8)))) == 1


def test_rotation():
    assert current_token() != rotate_token() == current_token()


@pytest.mark.parametrize("damage", [b"", b"\xff", b"[]", b'{"version": 1, "token": ""}', b'{"version": "x"}'])
def test_a_damaged_token_is_replaced_and_never_empty(home, damage):
    current_token()
    (home / "token.json").write_bytes(damage)
    assert len(current_token()) == 64


def test_a_newer_file_is_left_alone(home):
    current_token()
    (home / "token.json").write_text('{"version": 2}')
    with pytest.raises(PrismError, match="newer"):
        current_token()
