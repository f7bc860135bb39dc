from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from texts import BAKING, GARDEN

from sentorder.store import NewTask
from sentorder.store.annotations import Answer, save
from sentorder.store.tables import Base


def test_the_migrations_build_the_tables_that_the_code_uses(store):
    with store.read() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []


def test_smoke(store):
    tasks = [NewTask(BAKING), NewTask(GARDEN, "g"), NewTask(BAKING[::-1])]
    assert (store.add_tasks("A", tasks), store.add_tasks("A", tasks)) == (2, 0)
    save(store, 1, "a", Answer([4, 3, 2, 1, 0]))
    assert [c.sentences for c in store.corrections()] == [BAKING[::-1]]
