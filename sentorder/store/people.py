"""Without accounts, a name in any letter case is one person."""

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from sentorder.store.checks import checked_name
from sentorder.store.database import Database
from sentorder.store.tables import Annotation, Lease, PastDraft, Spelling, Task, User
from sentorder.store.tallies import recount

_WORK = (Annotation, Lease, PastDraft)
_USUAL = select(Spelling.name).where(Spelling.folded == bindparam("folded"))


def usual_name(database: Database, given: str) -> str:
    """As it was first spelled."""
    name = checked_name("annotator", given)
    with database.engine.connect() as connection:  # each request asks, so it is spared a session
        if usual := connection.scalar(_USUAL, {"folded": name.casefold()}):
            return usual
    with database.write() as session:
        session.add(known := session.get(Spelling, name.casefold()) or Spelling(folded=name.casefold(), name=name))
        return known.name


def respell(session: Session, name: str) -> None:
    """A new account takes over what was done under its name in another letter case, or its owner would count twice."""
    known = session.get(Spelling, name.casefold())
    if not known:
        session.add(Spelling(folded=name.casefold(), name=name))
    elif not session.get(User, known.name) and not _has_work(session, name):
        for table in _WORK:
            session.connection().execute(update(table).filter_by(annotator=known.name).values(annotator=name))
        known.name = name
        recount(session, Task.id.in_(select(Annotation.task_id).filter_by(annotator=name).correlate(None)))


def forget_if_unused(session: Session, name: str) -> None:
    if not _has_work(session, name):
        session.execute(delete(Spelling).filter_by(name=name))


def _has_work(session: Session, name: str) -> bool:
    return any(session.scalar(select(table).filter_by(annotator=name).limit(1)) for table in _WORK)
