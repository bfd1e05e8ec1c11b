"""A rank that plays its side of a recorded transcript on PMI_FD, and exits 99 at the first difference.

Usage: replay.py TRANSCRIPT ORDER, where ORDER is JSON: each [rank, message, other rank, other message] holds that rank
back before a message until the other has got through its own.
"""
import json
import os
import re
import select
import socket
import sys
import time
from pathlib import Path
from typing import Any

SILENCE = 0.05  # a late reply would still spoil the next comparison
ADDRESSES = re.compile(r"^\d+ *|\(eth0.*\)(?=\);$)")  # those of the recording's hosts, and the length that they affect


def differ(what: str) -> None:
    Path(f"difference-{os.getpid()}").write_text(f"{os.environ['PMI_JOBID']} rank {os.environ['PMI_RANK']}: {what}")
    sys.exit(99)


def receive(server: socket.socket, framed: bool) -> str:
    if framed:
        prefix = server.recv(6, socket.MSG_WAITALL)
        return (prefix + server.recv(int(prefix), socket.MSG_WAITALL)).decode()
    line = b""
    while not line.endswith(b"\n") and (byte := server.recv(1)):
        line += byte
    return line.decode()


def play(server: socket.socket, message: dict[str, Any]) -> None:
    if "send" in message:
        server.sendall(message["send"].encode())
    elif "silence" in message:
        if select.select([server], [], [], SILENCE)[0]:
            differ(f"got {server.recv(200)!r} in place of silence")
    elif "eof" in message:
        if left := server.recv(200):
            differ(f"got {left!r} in place of the end")
    else:
        expected, got = message["recv"], receive(server, not message["recv"].startswith("cmd="))
        if "IP_V4" in expected:
            expected, got = ADDRESSES.sub("", expected), ADDRESSES.sub("", got)
        if got != expected:
            differ(f"got {got!r} in place of {expected!r}")


def main() -> None:
    transcript = json.loads(Path(sys.argv[1]).read_text())
    order = json.loads(sys.argv[2])
    rank, spawned = int(os.environ["PMI_RANK"]), "PMI_SPAWNED" in os.environ
    recorded = transcript.get("spawned", []) if spawned else transcript["per_rank"]
    if not recorded:
        return
    part = recorded[rank]
    for name, value in {**part["env"], "SLURMD_NODENAME": part["node"]}.items():
        if os.environ.get(name) != value:
            differ(f"{name} is {os.environ.get(name)} in place of {value}")

    server = socket.socket(fileno=int(os.environ["PMI_FD"]))
    for index, message in enumerate(part["messages"]):
        for other_rank, other_index in (rule[2:] for rule in order if rule[:2] == [rank, index]):
            while not Path(f"passed-{other_rank}-{other_index}").exists():
                time.sleep(0.005)
            time.sleep(SILENCE)
        play(server, message)
        if order:
            Path(f"passed-{rank}-{index}").touch()
    Path(f"finished-{os.getpid()}").touch()
    if transcript["srun_exit_code"] == 137:
        time.sleep(60)


if __name__ == "__main__":
    main()
