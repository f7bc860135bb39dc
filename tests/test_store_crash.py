"""No acknowledged save is lost or doubled."""

import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
from databases import numbered_tasks, rows
from sqlalchemy import func, select

from sentorder.store.tables import Annotation, Task

CLIENTS, SAVES_EACH, IMPORTED = 8, 40, 3000


def test_eight_clients_save_during_an_import_and_the_server_is_killed(store, db, serve, tmp_path):
    store.add_tasks("Trips", numbered_tasks(CLIENTS * SAVES_EACH))
    file = tmp_path / "more.jsonl"
    file.write_text("\n".join(json.dumps({"sentences": task.items}) for task in numbered_tasks(IMPORTED)))
    server = serve(db)
    acknowledged, retries, deadline = [], [], time.monotonic() + 300
    under_way, killed = threading.Event(), threading.Event()

    def post(client, path, body):
        while time.monotonic() < deadline:
            try:
                return client.post(path, json=body).raise_for_status()
            except httpx.TransportError:
                retries.append(path)
                time.sleep(0.2)
        raise TimeoutError(path)

    def annotate(name):
        with server.client() as client:
            for _ in range(SAVES_EACH):
                task_id = post(client, "api/tasks/next", {"annotator": name, "collection": 1}).json()["id"]
                saved = post(client, f"api/tasks/{task_id}/annotations", {"annotator": name, "order": [2, 0, 1]})
                acknowledged.append((saved.json()["id"], task_id, name))
                if len(acknowledged) >= 100:
                    under_way.set()

    def keep_importing():
        """So that one is running whenever the kill comes."""
        imports = 0
        while not killed.is_set():
            command = ["-m", "sentorder", "import", file, "--db", db, "--collection", f"More {imports}"]
            subprocess.run([sys.executable, *command], check=True, capture_output=True)
            imports += 1
        return imports

    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        importing = pool.submit(keep_importing)
        clients = [pool.submit(annotate, f"client {number}") for number in range(CLIENTS)]
        under_way.wait(120)
        server.kill()
        killed.set()
        server.start()
        for client in clients:
            client.result()

    assert retries
    assert sorted(acknowledged) == [(row.id, row.task_id, row.annotator) for row in rows(store, Annotation)]
    assert sorted(task_id for _, task_id, _ in acknowledged) == list(range(1, CLIENTS * SAVES_EACH + 1))
    with store.read() as session:
        assert session.scalar(select(func.count(Task.id))) == len(acknowledged) + importing.result() * IMPORTED
