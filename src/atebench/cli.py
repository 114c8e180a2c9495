"""The command line. Each command imports what it needs, so that `--help` and `score` start at once."""

import argparse
import json
import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from atedata.errors import UserError

_INCOMPLETE, _MISTAKE, _INTERRUPTED = 1, 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see {self.prog} --help")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="atebench", description="Term extraction: train a model or prompt one?")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("run", help="fit, predict, score and log; takes Hydra overrides", add_help=False)

    score = commands.add_parser("score", help="score a term list")
    score.add_argument("predictions", type=Path, help="one term per line, a table, or a run's predictions.jsonl")
    gold = score.add_mutually_exclusive_group(required=True)
    gold.add_argument("--corpus", metavar="NAME", help="CORPUS/LANG/DOMAIN/GOLD, such as acter/en/htfl/ann")
    gold.add_argument("--gold", type=Path, metavar="FILE", help="your own gold list")
    score.add_argument("--protocol", choices=["term-list"], default="term-list", help="how to score")
    score.add_argument("--tokenised", action="store_true", help="use the corpus's tokenised gold list")
    score.add_argument("--json", action="store_true", help="print scores as fractions, in JSON")
    score.set_defaults(handler=_score)

    report = commands.add_parser("report", help="compare finished runs")
    report.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    report.set_defaults(handler=_report)

    data = commands.add_parser("data", help="list the corpora, or fetch one and print its statistics")
    data.add_argument("name", nargs="?", metavar="NAME")
    data.set_defaults(handler=_data)
    return parser


def _run(arguments: Sequence[str]) -> int:
    from atebench.sweep import run_sweep

    sweep = run_sweep(arguments)
    for o in sweep.outcomes: print(o.overrides, o.state, o.reason if o.state != "finished" else "")
    for r in sweep.runs: m = r.metrics(); print("measured", r.path.name, {k: round(100 * m[k], 2) for k in ("f1", "f1@5", "f1@10", "f1@15", "f1@M", "present/f1@3", "val/f1") if k in m}, round(m["fit_seconds"]), round(m["extract_seconds"]))
    return 0


def _score(options: argparse.Namespace) -> None:
    from atebench.scoring import score_file

    result = score_file(options.predictions, options.corpus, options.gold, options.tokenised)
    if options.json:
        print(json.dumps(result))
        return
    print("  ".join(f"{name} {100 * result[name]:.1f}" for name in ("precision", "recall", "f1")))
    print("{matches} of {predicted} predicted terms are among the {gold} gold terms\n{signature}".format(**result))


def _report(options: argparse.Namespace) -> None:
    from atebench.runfolder import find_runs
    from atebench.table import print_comparison

    print_comparison(find_runs(options.folders))


def _data(options: argparse.Namespace) -> None:
    from atebench.corpora import print_corpora, print_statistics

    if options.name:
        print_statistics(options.name)
    else:
        print_corpora()


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    logging.basicConfig(format="%(message)s")
    logging.getLogger("atebench").setLevel(logging.INFO)
    try:
        if arguments and arguments[0] == "run":
            return _run(arguments[1:])
        options = _parser().parse_args(arguments)
        options.handler(options)
    except UserError as error:
        print(f"atebench: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return _MISTAKE
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
