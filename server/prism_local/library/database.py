"""The library's SQLite file: its schema, its transactions, and wiping what was deleted."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database, Migrations

from prism_local.errors import PrismError
from prism_local.userdata.paths import home
from prism_local.userdata.storage import locked

BUSY_TIMEOUT_S = 120
"""How long to wait for another process. Wiping rewrites the whole file."""
INDEX_FILES = "*index*"
"""With the drafts that a killed run left."""

migrations = Migrations("library")


class LibraryError(PrismError):
    """The library cannot be read or written."""


class DamagedLibraryError(LibraryError):
    """SQLite cannot make sense of the file."""


@migrations()
def m001_tables(db: Database) -> None:
    # AUTOINCREMENT never gives a deleted article's id to another, which the vector index and open pages rely on.
    db.executescript("""
        CREATE TABLE articles (
            id INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, address_key TEXT,
            source TEXT NOT NULL, added_at TEXT NOT NULL, read_at TEXT, lean REAL, date TEXT, url TEXT, title TEXT,
            text TEXT NOT NULL
        );
        CREATE INDEX articles_address_key ON articles (address_key);
        CREATE INDEX articles_source ON articles (source);
        CREATE INDEX articles_read_at ON articles (read_at) WHERE read_at IS NOT NULL;
        CREATE TABLE vectors (
            id INTEGER PRIMARY KEY REFERENCES articles ON DELETE CASCADE, embedder TEXT NOT NULL, vector BLOB NOT NULL
        );
        CREATE INDEX vectors_embedder ON vectors (embedder);
        CREATE TABLE stances (
            id INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE, model TEXT NOT NULL, pack TEXT NOT NULL,
            topics TEXT NOT NULL, embedding TEXT NOT NULL, lean REAL, PRIMARY KEY (id, model, pack)
        );
        CREATE TABLE feeds (url TEXT PRIMARY KEY, lean REAL, etag TEXT, modified TEXT, synced_at TEXT);
        CREATE TABLE entries (
            feed TEXT NOT NULL REFERENCES feeds ON DELETE CASCADE, digest TEXT NOT NULL,
            article INTEGER REFERENCES articles ON DELETE SET NULL, stand_in INTEGER NOT NULL,
            PRIMARY KEY (feed, digest)
        );
        CREATE INDEX entries_article ON entries (article);
        CREATE TABLE domains (domain TEXT PRIMARY KEY, lean REAL NOT NULL);
        CREATE TABLE state (generation TEXT NOT NULL, wiped INTEGER NOT NULL);
        INSERT INTO state VALUES (hex(randomblob(8)), 1);
    """)
    db.table("articles").enable_fts(["title", "text", "url"], create_triggers=True, tokenize="porter unicode61")


@migrations()
def m002_outlets_quotations_and_entry_marks(db: Database) -> None:
    # Without its validators, each feed is read whole once more, which gives its entries their marks.
    db.executescript("""
        ALTER TABLE articles ADD COLUMN outlet TEXT;
        ALTER TABLE articles ADD COLUMN quotations TEXT NOT NULL DEFAULT '[]';
        ALTER TABLE entries ADD COLUMN marks TEXT;
        ALTER TABLE feeds ADD COLUMN origin TEXT;
        ALTER TABLE feeds ADD COLUMN gone INTEGER NOT NULL DEFAULT 0;
        UPDATE feeds SET etag = NULL, modified = NULL;
        CREATE TABLE pauses (
            feed TEXT NOT NULL REFERENCES feeds ON DELETE CASCADE, place TEXT NOT NULL, until REAL NOT NULL,
            PRIMARY KEY (feed, place)
        );
    """)


@migrations()
def m003_stories(db: Database) -> None:
    # An article waits in `unplaced` until it has a story, and again whenever what placed it changes.
    # `listed` is the day that it is listed under. The stances are a cache, and those of earlier models are of no use.
    db.executescript("""
        CREATE TABLE stories (id INTEGER PRIMARY KEY AUTOINCREMENT);
        CREATE TABLE placements (
            id INTEGER PRIMARY KEY REFERENCES articles ON DELETE CASCADE, story INTEGER NOT NULL REFERENCES stories,
            listed INTEGER NOT NULL, day INTEGER, seen INTEGER, names TEXT NOT NULL, words BLOB NOT NULL
        );
        CREATE INDEX placements_story ON placements (story, listed);
        CREATE TABLE unplaced (id INTEGER PRIMARY KEY REFERENCES articles ON DELETE CASCADE);
        INSERT INTO unplaced SELECT id FROM articles;
        CREATE TRIGGER article_arrived AFTER INSERT ON articles BEGIN
            INSERT INTO unplaced VALUES (new.id);
        END;
        CREATE TRIGGER article_changed AFTER UPDATE OF title, text, date, url ON articles
        WHEN (new.title, new.text, new.date, new.url) IS NOT (old.title, old.text, old.date, old.url) BEGIN
            DELETE FROM placements WHERE id = new.id;
            INSERT OR IGNORE INTO unplaced VALUES (new.id);
        END;
        CREATE TRIGGER story_emptied AFTER DELETE ON placements BEGIN
            DELETE FROM stories WHERE id = old.story AND NOT EXISTS (SELECT 1 FROM placements WHERE story = old.story);
        END;
        DROP TABLE stances;
        CREATE TABLE stances (
            id INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE, model TEXT NOT NULL, pack TEXT NOT NULL,
            topics TEXT NOT NULL, PRIMARY KEY (id, pack)
        );
    """)


@migrations()
def m004_feeds_last_attempt(db: Database) -> None:
    db.executescript("""
        ALTER TABLE feeds ADD COLUMN tried_at TEXT;
        ALTER TABLE feeds ADD COLUMN problem TEXT;
    """)


def default_folder() -> Path:
    return home() / "library"


@contextmanager
def connect(folder: Path, create: bool) -> Iterator[Database]:
    """Without `create`, a library that does not exist reads as an empty one and no file is made."""
    path = folder / "library.db"
    try:
        if create:
            home().mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
            with suppress(FileExistsError):  # Closing a descriptor of an existing file would drop this process's locks.
                path.touch(0o600, exist_ok=False)
        stored = path.exists()
        with closing(sqlite3.connect(path if stored else ":memory:", BUSY_TIMEOUT_S)) as connection:
            db = Database(connection, execute_plugins=False)
            # A rollback journal, not a write-ahead log: it keeps no text after a commit, and reads need no free space.
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA;")
            _migrate(db, path)
            with suppress(sqlite3.OperationalError):  # A deletion was cut short. If there is still no room, go on.
                wipe(db, folder)
            yield db
    except sqlite3.Error as error:
        raise _explain(error, path) from error


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """One transaction. It takes the write lock first, as SQLite does not wait for it after a read."""
    db.execute("BEGIN IMMEDIATE")
    with db.conn:
        # After another connection's VACUUM, a first statement that reaches the full-text index finds "no such table".
        db.execute("SELECT count(*) FROM sqlite_master").fetchall()
        yield


def outdate_index(db: Database) -> None:
    """Call it in the transaction that removes or changes a vector."""
    db.execute("UPDATE state SET generation = hex(randomblob(8))")


@contextmanager
def deleting(db: Database, folder: Path) -> Iterator[None]:
    """One transaction, after which nothing that it deleted is left in any file."""
    with writing(db):
        before = db.conn.total_changes
        yield
        if db.conn.total_changes > before:
            outdate_index(db)
            db.execute("UPDATE state SET wiped = 0")
    try:
        wipe(db, folder)
    except sqlite3.OperationalError as error:
        advice = "Free as much space as the library takes, twice over; they are wiped the next time it is opened."
        raise LibraryError(f"Deleted, but traces may remain in the file ({error}). {advice}") from error


def wipe(db: Database, folder: Path) -> None:
    """`secure_delete` misses the words in the full-text index, and stale copies in pages that were rebalanced."""
    if db.execute("SELECT wiped FROM state").fetchall() == [(1,)]:
        return
    with locked("library"):
        [(generation, wiped)] = db.execute("SELECT generation, wiped FROM state").fetchall()
        if not wiped:
            for path in folder.glob(INDEX_FILES):
                path.unlink()
            db.table("articles").optimize()
            db.vacuum()
            db.execute("UPDATE state SET wiped = 1 WHERE generation = ?", [generation])
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # A database browser may have given it a write-ahead log.


def _migrate(db: Database, path: Path) -> None:
    if migrations.pending(db):
        with writing(db):
            migrations.apply(db)
    known = len(migrations.pending(Database(memory=True, execute_plugins=False)))
    if len(migrations.applied(db)) > known:
        raise LibraryError(f"{path} was written by a newer prism-local. Upgrade to use it.")


def _explain(error: sqlite3.Error, path: Path) -> LibraryError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY:
            advice = "Close it and try again."
            return LibraryError(f"Another program has kept {path} locked for {BUSY_TIMEOUT_S} seconds. {advice}")
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return DamagedLibraryError(f"{path} is damaged. Restore a copy, or move it away to start a new library.")
    advice = "Check the free space and the permissions, then try again. What was stored before is intact."
    return LibraryError(f"Cannot use {path}: {error}. {advice}")
