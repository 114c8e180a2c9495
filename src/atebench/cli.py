"""The command line. Each command imports what it needs, so that `--help` and `score` start at once."""

import argparse
import io
import json
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from atedata.errors import UserError

_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see {self.prog} --help")


def _add_extract(commands: Any) -> None:
    command = commands.add_parser("extract", help="find the terms or keyphrases of your own documents")
    command.add_argument(
        "paths",
        type=Path,
        nargs="+",
        metavar="PATH",
        help="TXT, Markdown, HTML, PDF, DOCX, CSV or JSON Lines files, or folders",
    )
    how = command.add_mutually_exclusive_group()
    how.add_argument("--model", type=Path, metavar="RUN_FOLDER", help="apply a finished run")
    how.add_argument(
        "--method", metavar="NAME", help="a method that needs no training (default: cvalue, or promptate with --llm)"
    )
    command.add_argument("--llm", metavar="MODEL", help="a chat model: on this machine, or at --base-url")
    command.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible endpoint, to which your text is sent")
    command.add_argument(
        "--wikipedia", metavar="CONTACT", help="let MAPEX send phrases to Wikipedia, with this e-mail address"
    )
    command.add_argument("--lang", help="the documents' language, such as fr (default: found from the text)")
    command.add_argument("--domain", help='their subject, such as "wind energy", for prompts')
    command.add_argument("--keyphrases", action="store_true", default=None, help="a list for each document")
    command.add_argument("--top", type=int, metavar="N", help="keep the best N")
    for name, meaning in {
        "known": "leave out the terms in this list",
        "stop": "leave out the words and phrases in this list",
        "reviewed": "an earlier output with decisions, which are kept",
    }.items():
        command.add_argument(f"--{name}", type=Path, action="append", default=[], metavar="FILE", help=meaning)
    command.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=".csv, .xlsx, .jsonl, .tbx or .html; repeat for several",
    )
    command.set_defaults(handler=_extract)


def _add_score(commands: Any) -> None:
    command = commands.add_parser("score", help="score a term list or keyphrases")
    command.add_argument(
        "predictions", type=Path, help="a term list, keyphrases as JSON Lines, or a run's predictions.jsonl"
    )
    gold = command.add_mutually_exclusive_group(required=True)
    gold.add_argument("--corpus", metavar="NAME", help="such as acter/en/htfl/ann, inspec or inspec/val")
    gold.add_argument(
        "--gold", type=Path, metavar="FILE", help="your own gold list, or documents with their keyphrases"
    )
    command.add_argument(
        "--protocol", metavar="NAME", help="for keyphrases: standard (default), kang-shin, srd or martinez-cruz"
    )
    command.add_argument(
        "-k", type=int, action="append", metavar="K", help="a cut-off; repeat for several (default: 3, 5, 10, 15)"
    )
    command.add_argument("--limit", type=int, metavar="N", help="score the first N documents")
    command.add_argument("--tokenised", action="store_true", help="use the corpus's tokenised gold list")
    command.add_argument("--json", action="store_true", help="print scores as fractions, in JSON")
    command.set_defaults(handler=_score)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="atebench", description="Term and keyphrase extraction: train a model or prompt one?")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("run", help="fit, predict, score and log; takes Hydra overrides", add_help=False)
    _add_extract(commands)
    _add_score(commands)

    report = commands.add_parser("report", help="compare finished runs")
    report.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    report.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=".html, .md, .tex or .csv; repeat for several",
    )
    report.add_argument("--sentence-price", type=float, default=0, metavar="PRICE", help="of labelling one sentence")
    report.add_argument("--hour-price", type=float, default=0, metavar="PRICE", help="of an hour's computing")
    report.set_defaults(handler=_report)

    data = commands.add_parser("data", help="list the corpora, or fetch one and print its statistics")
    data.add_argument("name", nargs="?", metavar="NAME")
    data.set_defaults(handler=_data)

    distance = commands.add_parser("distance", help="the MMD between corpora, domains or folders")
    distance.add_argument("names", nargs="+", metavar="NAME", help="such as acter/en/htfl, kp20k/train or a folder")
    distance.add_argument(
        "--model", default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", help="the sentence encoder"
    )
    distance.add_argument("--passages", type=int, default=200, metavar="N", help="how many to sample from each")
    distance.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="a report shows FOLDER/distances.json as a heat map"
    )
    distance.set_defaults(handler=_distance)

    workspace = commands.add_parser("workspace", help="create the W&B workspace that compares runs")
    workspace.add_argument("entity", help="your W&B user or team")
    workspace.add_argument("--project", default="atebench")
    workspace.set_defaults(handler=_workspace)
    return parser


def _run(arguments: Sequence[str]) -> int:
    from atebench.summary import conclude
    from atebench.sweep import run_sweep

    return conclude(run_sweep(arguments))


def _extract(options: argparse.Namespace) -> int:
    from atebench.extraction.extractor import extract
    from atebench.extraction.writers import check_output

    for path in options.output:
        check_output(path, options.paths + options.known + options.stop + options.reviewed)
    settings = {
        name: value for name, value in vars(options).items() if name not in ("command", "handler", "paths", "output")
    }
    glossary = extract(*options.paths, **settings)
    for path in options.output:
        glossary.save(path)
    glossary.print(rows=20 if options.output else None)
    return 1 if glossary.failures else 0


def _score(options: argparse.Namespace) -> None:
    from atebench.scoring import print_scores, score
    from eval.keyphrases import CUT_OFFS

    settings = {"k": options.k or CUT_OFFS, "limit": options.limit, "tokenised": options.tokenised}
    result = score(options.predictions, options.corpus, options.gold, options.protocol, **settings)
    if options.json:
        print(json.dumps(result))
    else:
        print_scores(result)


def _report(options: argparse.Namespace) -> None:
    from atebench.reporting.report import report

    result = report(*options.folders, sentence_price=options.sentence_price, hour_price=options.hour_price)
    for path in options.output:
        result.save(path)
    result.print()


def _data(options: argparse.Namespace) -> None:
    from atebench.corpora import print_corpora, print_statistics

    if options.name:
        print_statistics(options.name)
    else:
        print_corpora()


def _distance(options: argparse.Namespace) -> None:
    from atebench.distance import print_distances

    print_distances(options.names, options.model, options.passages, options.output)


def _workspace(options: argparse.Namespace) -> None:
    from atebench.workspace import create_workspace

    print(create_workspace(options.entity, options.project))


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that lacks a character must not cost the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    if not sys.stderr.isatty():
        # A log keeps every state of a progress bar.
        os.environ.setdefault("TQDM_MININTERVAL", "30")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("atebench").setLevel(logging.INFO)
    try:
        if arguments and arguments[0] == "run":
            return _run(arguments[1:])
        options = _parser().parse_args(arguments)
        return options.handler(options) or 0
    except UserError as error:
        print(f"atebench: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:
        # As in `atebench extract docs | head`; Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return _INTERRUPTED
