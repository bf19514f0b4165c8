"""Capturing the student's output. It goes to a real pipe, so every way of printing works."""

import contextlib
import os
import queue
import sys
import threading

_KEPT = 100_000  # Bytes to keep from each end of a very long output.
_SENTINEL = b"\0\1end of output\1\0"


class Screen:
    def __init__(self) -> None:
        self.printed = 0
        self._echo = os.dup(2) if os.environ.get("POKERLAB_DEBUG") else None
        self._reader, self._writer = os.pipe()
        self._outputs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # Replaced streams are kept alive, because freeing one could close the pipe.
        self._streams: list[object] = []
        threading.Thread(target=self._drain, daemon=True).start()

    def reset(self) -> None:
        """Install new stdin, stdout and stderr, in case the student closed or replaced them."""
        self._flush()
        self._streams += [sys.stdin, sys.stdout, sys.stderr]
        empty_input = os.open(os.devnull, os.O_RDONLY)
        streams = [
            ("stdin", empty_input, "r"),
            ("stdout", self._writer, "w"),
            ("stderr", self._writer, "w"),
        ]
        for number, (name, descriptor, mode) in enumerate(streams):
            os.dup2(descriptor, number)
            stream = open(number, mode, encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
            vars(sys).update({name: stream, f"__{name}__": stream})
        if empty_input >= len(streams):  # Otherwise it is now one of the standard streams.
            os.close(empty_input)

    def read(self) -> str:
        """Return what was printed, to stdout or stderr, since the last call."""
        self._flush()
        os.write(self._writer, _SENTINEL)
        return self._outputs.get().decode("utf-8", "replace")

    def _flush(self) -> None:
        for stream in (sys.__stdout__, sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()  # type: ignore[union-attr]

    def _drain(self) -> None:
        output = bytearray()
        while data := os.read(self._reader, 1 << 16):
            self.printed += len(data)
            output += data
            if self._echo:
                os.write(self._echo, data.replace(_SENTINEL, b""))
            if (end := output.find(_SENTINEL, -len(data) - len(_SENTINEL))) >= 0:
                self._outputs.put(bytes(output[:end]))
                del output[: end + len(_SENTINEL)]
            if len(output) > 4 * _KEPT:
                del output[_KEPT:-_KEPT]
