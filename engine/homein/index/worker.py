"""A parser process: parses or skims the batches of files that its input gives, until that closes."""

import faulthandler
import gc
import marshal
import os
import signal
import sys
from pathlib import Path
from typing import IO

STALL_SECONDS = 20


def write_frame(stream: IO[bytes], payload: bytes) -> None:
    stream.write(len(payload).to_bytes(8, "little") + payload)
    stream.flush()


def read_frame(stream: IO[bytes]) -> bytes:
    header = stream.read(8)
    size = int.from_bytes(header, "little")
    payload = stream.read(size)
    if len(header) < 8 or len(payload) < size:
        raise EOFError
    return payload


def _parse(use_grammar: bool, files: list[tuple[str, bytes, str]]) -> list[bytes]:
    from homein.index.record import make_record

    records = []
    for path, data, language in files:
        _watch()
        records.append(make_record(path, data, language, use_grammar=use_grammar).to_bytes())
    return records


def _skim(mounts: list[tuple[str, str]], paths: list[str], words: list[bytes], names: int) -> list[bytes]:
    from homein.index.skimming import skim
    from homein.workspace import Joined, Mount

    _watch()
    root = Joined(tuple(Mount(Path(folder), prefix) for folder, prefix in mounts))
    return [skim(root if len(mounts) > 1 else root.mounts[0].folder, paths, words, names)]


def _watch() -> None:
    """This watchdog needs no interpreter lock, so it also ends a parser that is stuck in C."""
    faulthandler.dump_traceback_later(STALL_SECONDS, exit=True)


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy would start a thread for each core, in each process
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)
    while True:
        try:
            job, *arguments = marshal.loads(read_frame(sys.stdin.buffer))
            answer = _skim(*arguments) if job == "skim" else _parse(*arguments)
            faulthandler.cancel_dump_traceback_later()
            write_frame(sys.stdout.buffer, marshal.dumps(answer))
        except (EOFError, BrokenPipeError):
            os._exit(0)


if __name__ == "__main__":
    main()
