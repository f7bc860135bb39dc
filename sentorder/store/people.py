"""Without accounts, a name in any letter case is one person."""

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from sentorder.store.checks import checked_name
from sentorder.store.database import Database
from sentorder.store.tables import Annotation, Lease, PastDraft, Spelling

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


def forget_if_unused(session: Session, name: str) -> None:
    if not any(session.scalar(select(t).filter_by(annotator=name).limit(1)) for t in (Annotation, Lease, PastDraft)):
        session.execute(delete(Spelling).filter_by(name=name))
