"""A parser process: reads batches of files from its input and writes one record each, until the input closes."""

import faulthandler
import gc
import marshal
import os
import signal
import sys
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


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy would start a thread for each core, in each process
    from homein.index.record import make_record

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)
    while True:
        try:
            use_grammar, files = marshal.loads(read_frame(sys.stdin.buffer))
            records = []
            for path, data, language in files:
                # This watchdog needs no interpreter lock, so it also ends a parser that is stuck in C.
                faulthandler.dump_traceback_later(STALL_SECONDS, exit=True)
                records.append(make_record(path, data, language, use_grammar=use_grammar).to_bytes())
            faulthandler.cancel_dump_traceback_later()
            write_frame(sys.stdout.buffer, marshal.dumps(records))
        except (EOFError, BrokenPipeError):
            os._exit(0)


if __name__ == "__main__":
    main()
