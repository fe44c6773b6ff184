#!/usr/bin/env python3
"""The CPU cost of Tickwire beside other game servers and load generators. README.md has the method."""

import argparse
import json
import os
import resource
import shlex
import signal
import statistics
import sys
from typing import Any

from arena import FLOOR, SWARM, Plan, Subject, faults, run_generator, run_server
from install import HERE, build, install, versions
from programs import CACHE, Figures, RunError

JAR = HERE.parents[1] / "cli/target/tickwire.jar"
TICKWIRE = shlex.quote(str(HERE.parents[1] / "tickwire"))
SERVE = TICKWIRE + " serve --port {port} --trust 127.0.0.0/8"
LOAD = TICKWIRE + " load --url {url} --players {bots} --ramp 2s --warmup 1s --duration {seconds}s --out "
LOAD += shlex.quote(str(CACHE / "load"))
ARTILLERY = "env WORKERS=1 node generators/artillery/node_modules/artillery/bin/run run --quiet"
K6 = "k6/bin/k6 run --no-usage-report --address= --quiet --no-summary --log-format raw"

SERVERS = {
    "floor-tcp": Subject("tcp", 1, FLOOR),
    "floor-ws": Subject("ws", 1, FLOOR),
    "eager-tcp": Subject("tcp", 1, FLOOR + " eager"),
    "eager-ws": Subject("ws", 1, FLOOR + " eager"),
    "colyseus": Subject("colyseus", 5, "node servers/colyseus.mjs {port}"),
    "socketio": Subject("socketio", 5, "node servers/socketio.mjs {port}"),
    "tickwire-tcp": Subject("tcp", 15, SERVE, is_candidate=True),
    "tickwire-ws": Subject("ws", 15, SERVE, is_candidate=True),
}
GENERATORS = {
    "c-tcp": Subject("tcp", 1, SWARM),
    "c-ws": Subject("ws", 1, SWARM),
    "node-ws": Subject("ws", 4, "node generators/ws.mjs {url} {bots} {seconds}"),
    "artillery": Subject("ws", 4, ARTILLERY + " generators/artillery/arena.yml"),
    "k6": Subject("ws", 3, K6 + " generators/k6.js"),
    "tickwire-tcp": Subject("tcp", 12, LOAD, is_candidate=True),
    "tickwire-ws": Subject("ws", 12, LOAD, is_candidate=True),
}
COLUMNS = {
    "cpu_us_min": ".0f",
    "cpu_us": ".0f",
    "cpu_us_max": ".0f",
    "load": ".0%",
    "input_hz": ".2f",
    "delivered": ".3f",
    "p50_ms": ".1f",
    "p99_ms": ".1f",
    "rss_mb": ".0f",
    "partner_load": ".0%",
    "noise": ".0%",
}


def chosen_subjects(args: argparse.Namespace) -> dict[str, Subject]:
    subjects = {}
    for name in args.names or args.known:
        if name not in args.known:
            sys.exit(f"{name} is unknown; choose from {', '.join(args.known)}")
        subject: Subject = args.known[name]
        if subject.is_candidate:
            if not args.cmd and not JAR.exists():
                sys.exit(f"{JAR} is missing; build it with ./tickwire --version")
            subject = subject._replace(command=args.cmd or subject.command, warmup=args.warmup or subject.warmup)
        subjects[name] = subject
    return subjects


def summary_of(runs: list[Figures], problems: list[str]) -> dict[str, Any]:
    summary: dict[str, Any] = {"valid": not problems, "faults": sorted(set(problems)), "each_run": runs}
    if runs:
        summary |= {key: statistics.median(run[key] for run in runs if key in run) for key in runs[0]}
        costs = [run["cpu_us"] for run in runs]
        summary |= {"cpu_us_min": min(costs), "cpu_us_max": max(costs)}
    return summary


def compare(args: argparse.Namespace) -> None:
    if args.count <= 0 or args.count % 16 or args.runs < 1 or args.window < 1 or len(set(args.cores)) < 2:
        sys.exit("the count is a multiple of 16, runs and window are at least 1, and two cores are needed")
    subjects = chosen_subjects(args)
    build()
    most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))

    runs: dict[str, list[Figures]] = {name: [] for name in subjects}
    problems: dict[str, list[str]] = {name: [] for name in subjects}
    for name in list(subjects) * args.runs:  # Interleaved, so that a noisy minute hits everyone.
        try:
            run = args.run(subjects[name], Plan(args.count, args.window, *args.cores))
            runs[name].append({key: round(value, 4) for key, value in run.items()})
            problems[name] += faults(run)
        except RunError as problem:
            problems[name].append(str(problem))

    results = {name: summary_of(runs[name], problems[name]) for name in subjects}
    if args.json:
        setting = {"unit": args.unit, "count": args.count, "runs": args.runs, "window_s": args.window}
        print(json.dumps(setting | {"versions": versions(), "results": results}))
    else:
        print(f"{args.count} {args.unit}s, medians of {args.runs} x {args.window} s; CPU in us per {args.unit}-second")
        print_table(results)


def print_table(results: dict[str, dict[str, Any]]) -> None:
    print(" " * 12, *COLUMNS)
    for name, result in results.items():
        cells = [
            (format(result[key], style) if key in result else "-").rjust(len(key)) for key, style in COLUMNS.items()
        ]
        print(name.ljust(12), *cells, "ok" if result["valid"] else "INVALID: " + ", ".join(result["faults"]))
    print(", ".join(f"{name} {version}" for name, version in versions().items()))


def add_comparison(parser: argparse.ArgumentParser, unit: str, count: int, known: dict[str, Subject]) -> None:
    holes = "{port}" if unit == "player" else "{url}, {bots} and {seconds}"
    parser.add_argument("names", nargs="*", help=f"default: all of {' '.join(known)}")
    parser.add_argument(f"--{unit}s", dest="count", type=int, default=count)
    parser.add_argument("--cmd", help=f"another command line for the tickwire rows, with {holes}")
    parser.add_argument("--warmup", type=int, help=f"their seconds of warm-up (default {known['tickwire-ws'].warmup})")
    parser.add_argument("--window", type=int, default=6, help="seconds measured (default 6)")
    parser.add_argument("--runs", type=int, default=1)
    cores = sorted(os.sched_getaffinity(0))[:2]
    parser.add_argument("--cores", type=int, nargs=2, default=cores, metavar=("SERVER", "GENERATOR"))
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(act=compare, unit=unit, known=known, run=run_server if unit == "player" else run_generator)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    setup = commands.add_parser("setup", help="compile and install the peers in $PEERS_CACHE")
    setup.add_argument("--skip", nargs="*", default=[], choices=["k6", "artillery"])
    setup.set_defaults(act=lambda args: install(args.skip))
    add_comparison(commands.add_parser("servers", help="CPU per player-second"), "player", 320, SERVERS)
    add_comparison(commands.add_parser("generators", help="CPU per bot-second"), "bot", 32, GENERATORS)
    args = parser.parse_args()
    args.act(args)


if __name__ == "__main__":
    main()
