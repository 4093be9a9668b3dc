"""How long each page takes with 50 runs stored and with 50,000. Run it as `python -m benchmarks.dashboard`.

Two processes hold a database each and take turns, so that a busy machine slows both alike. A time is the
median CPU time of a whole request, through every middleware, on SQLite.
"""

import multiprocessing
import os
import statistics
import tempfile
import time
from multiprocessing.connection import Connection

SIZES = (50, 50_000)
ROUNDS = 15


def answer(size: int, folder: str, pipe: Connection) -> None:
    os.environ.update(LOCALDOST_HOME=folder, DATABASE_URL="", REDIS_URL="")
    from localdost.server.startup import prepare_database

    prepare_database()
    from django.test import Client

    from localdost.accounts.models import Role, User
    from reviews.demo.install import install_demo
    from reviews.tasks import review as review_run
    from tests.support.many_runs import add_runs, pages_of

    watch = install_demo()
    run = watch.runs.get(head_ref="spring-sale")
    review_run(run.pk)
    add_runs(watch, size - watch.runs.count())
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_user("owner", role=Role.OWNER))
    pipe.send(pages_of(run))
    while url := pipe.recv():
        start = time.process_time()
        assert client.get(url).status_code == 200, url
        pipe.send((time.process_time() - start) * 1000)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        pipes, workers = [], []
        for size in SIZES:
            ours, theirs = multiprocessing.Pipe()
            pipes.append(ours)
            workers.append(multiprocessing.Process(target=answer, args=(size, f"{folder}/{size}", theirs)))
            workers[-1].start()
            theirs.close()
        urls, _ = (pipe.recv() for pipe in pipes)

        def timed(pipe: Connection, url: str) -> float:
            pipe.send(url)
            return float(pipe.recv())

        print(f"{'':40}{SIZES[0]:>7,} runs{SIZES[1]:>9,} runs  ratio")
        for url in urls:
            rounds = [[timed(pipe, url) for pipe in pipes] for _ in range(ROUNDS)]
            few, many = map(statistics.median, zip(*rounds, strict=True))
            print(f"{url:40}{few:9.1f} ms{many:11.1f} ms{many / few:7.2f}")
        for pipe, worker in zip(pipes, workers, strict=True):
            pipe.send(None)
            worker.join()


if __name__ == "__main__":
    main()
