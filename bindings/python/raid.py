"""Plays raid.osl through `thorp play --json`, with a battle screen of its own."""

import json
import subprocess
from pathlib import Path
from typing import Any

Event = dict[str, Any]


def send(thorp: subprocess.Popen[str], command: str, **fields: object) -> list[Event]:
    """Sends one command, and gives the events of its reply."""
    assert thorp.stdin and thorp.stdout
    print(json.dumps({"command": command, **fields}), file=thorp.stdin, flush=True)
    events: list[Event] = []
    for line in thorp.stdout:
        events.append(json.loads(line))
        if events[-1]["event"] == "ready":
            return events
    raise SystemExit("thorp has stopped")


def battle(foes: int) -> bool:
    """Stands for the game's own screen, which may take as long as it likes."""
    return input(f"{foes} foes! Charge or hold? ").strip().lower() == "hold"


def play(thorp: subprocess.Popen[str]) -> None:
    send(thorp, "claim", script="Battle")
    events = send(thorp, "subscribe", name="cattle") + send(thorp, "run", script="raid")
    while events:
        match events.pop(0):
            case {"event": "text", "text": text}:
                print(text)
            case {"event": "changed", "name": name, "value": value}:
                print(f"[{name}: {value}]")
            case {"event": "menu", "responses": responses}:
                for response in responses:
                    print(f"  {response['number']}. {response['label']}")
                events += send(thorp, "answer", value=input("> "))
            case {"event": "host_call", "script": "Battle", "arguments": [foes]}:
                events += send(thorp, "answer", value=battle(foes))
            case {"event": "ready", "ok": False, "waiting": True}:
                # Thorp has said why on standard error. This puts the question again.
                events += send(thorp, "resume")


if __name__ == "__main__":
    arguments = ["thorp", "play", str(Path(__file__).with_name("raid.osl")), "--json"]
    pipe = subprocess.PIPE
    with subprocess.Popen(arguments, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        play(process)
