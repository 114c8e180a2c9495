import csv
import json
import shutil

import pytest
from selenium.webdriver.support.select import Select

import atebench
from atebench.cli import main
from atebench.reporting.curves import crossing
from atebench.reporting.published import published_for
from atebench.runfolder import find_runs
from fake_server import FakeServer
from support import mistake, run

HOSTILE = "=a_b|<img src=x>&$x$%"


@pytest.fixture(scope="module")
def runs(tmp_path_factory, tiny_model):
    folder = tmp_path_factory.mktemp("runs")
    common = ["run", "-m", f"runs_dir={folder}", "wandb.mode=disabled"]
    assert main([*common, "method=cvalue", "data.test=volc,bees", "method.term_share=0.02,0.5"]) == 0
    tagger = [f"method.model={tiny_model('roberta')}", "method.recipe.least_steps=0", "method.tuned_on=[sample/volc]"]
    assert main([*common, *tagger, "data.labelled=12,60", "seed=1,2"]) == 0
    with FakeServer() as server:
        assert (
            main([*common, *server.overrides, f"llm.model='{HOSTILE}'", "llm.input_price=1", "llm.output_price=1"]) == 0
        )
        server.shutdown()
    names = ["sample/en/volc", "sample/en/bees", "sample/en/bread"]
    assert (
        main(
            [
                "distance",
                *names,
                "--model",
                "sentence-transformers/all-MiniLM-L6-v2",
                "-o",
                str(folder / "distances.json"),
            ]
        )
        == 0
    )
    return folder


def test_crossing_points():
    points = [(10, 0.2), (100, 0.5), (1000, 0.4), (10000, 0.6)]
    assert crossing(points, 0.35) == pytest.approx(10**1.5)
    assert crossing(points, 0.45) == pytest.approx(10**3.25)
    assert (crossing(points, 0.1), crossing(points, 0.7)) == (0, None)


def test_published_figures_need_the_same_data_and_protocol():
    signature = "corpus:inspec-1|test:test|gold:keyphrases|match:exact-porter|protocol:kang-shin|scorer:1"
    assert {row["method"]: scores for row, scores in published_for(signature)}["PromptRank"]["f1@10"] == pytest.approx(
        0.3788
    )
    assert not [*published_for(signature.replace("kang-shin", "standard"))]
    assert not [*published_for(signature.replace("|match", "|subset:first-9-of-500-documents|match"))]


def test_seeds_and_folds_are_averaged_and_named(runs):
    folds, _, volcanoes = atebench.report(runs).comparisons
    assert "test:en/bees+volc" in folds.signature
    assert [row.method for row in folds.rows] == ["cvalue term_share=0.5", "cvalue term_share=0.02"]
    assert [row.is_worse for row in folds.rows] == [False, True]
    for row in [*folds.rows, *volcanoes.rows]:
        assert row.scores["f1"] == pytest.approx(sum(own.metrics["f1"] for own in row.runs) / len(row.runs))
        assert row.interval[0] <= row.scores["f1"] <= row.interval[1]
    tagger = next(row for row in volcanoes.rows if row.method == "iobate labelled=60")
    assert [own.metrics["labelled_sentences"] for own in tagger.runs] == [60, 60]
    assert tagger.spread is not None
    assert "tuned on en/volc" in " ".join(tagger.notes)


def test_names_stay_text_in_every_format(runs, tmp_path, capsys):
    outputs = [part for suffix in ("md", "tex", "csv") for part in ("-o", str(tmp_path / f"report.{suffix}"))]
    assert main(["report", str(runs), *outputs]) == 0
    assert "labelled sentences of other domains" in capsys.readouterr().out
    assert r"=a_b\|\<img src=x\>\&\$x\$%" in (tmp_path / "report.md").read_text()
    latex = (tmp_path / "report.tex").read_text()
    assert r"=a\_b\textbar{}\textless{}img src=x\textgreater{}\&\$x\$\%" in latex
    assert all(mark in latex for mark in (r"\toprule", r"$^{*}$", r"$\pm$"))
    with (tmp_path / "report.csv").open() as file:
        assert "'" + HOSTILE in {row["model"] for row in csv.DictReader(file)}
    assert "choose from .html" in mistake(capsys, "report", runs, "-o", tmp_path / "report.pdf")


def test_distances(runs):
    squared = json.loads((runs / "distances.json").read_text())["squared_mmd"]
    volcanoes = squared["sample/en/volc"]
    assert volcanoes["sample/en/volc"] == 0 < volcanoes["sample/en/bees"]
    assert volcanoes["sample/en/bees"] == pytest.approx(squared["sample/en/bees"]["sample/en/volc"], abs=1e-5)


def test_the_page_in_a_browser(runs, tmp_path, browser):
    atebench.report(runs, sentence_price=0.1).save(tmp_path / "report.html")
    browser.get((tmp_path / "report.html").as_uri())

    def texts(selector):
        return browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
        )

    assert len(texts(".figures svg")) == 3
    assert {"F1 by test domain", "F1 by length in words"} <= set(texts("caption"))
    assert any("MMD" in caption for caption in texts("caption"))
    assert HOSTILE in texts("td")
    assert not texts("img")

    table = browser.find_elements("css selector", ".sortable")[-1]
    heading = table.find_elements("css selector", "th button")[3]
    for descending in (True, False):
        browser.execute_script("arguments[0].click()", heading)
        column = browser.execute_script(
            "return [...arguments[0].tBodies[0].rows].map(r => +r.cells[3].textContent)", table
        )
        assert column == sorted(column, reverse=descending)

    browser.execute_script("document.getElementById('viewer').scrollIntoView()")
    Select(browser.find_element("id", "set")).select_by_index(1)
    Select(browser.find_element("id", "right")).select_by_visible_text("cvalue term_share=0.02")
    assert texts("#left-text") == texts("#right-text")
    assert "magma" in texts("#left-text mark")
    assert len(texts("#left-text .right")) > len(texts("#right-text .right"))
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.get_log("browser") == []


def test_a_report_needs_neither_the_model_nor_the_corpus(tmp_path):
    folder = run(tmp_path / "runs", "method=cvalue")
    (tmp_path / "kept").mkdir()
    for name in ("metrics.json", "config.yaml"):
        shutil.copy(folder.path / name, tmp_path / "kept")
    (table,) = atebench.report(tmp_path / "kept").comparisons
    assert (table.rows[0].scores["f1"], table.rows[0].interval) == (find_runs([tmp_path])[0].metrics()["f1"], None)
    atebench.report(tmp_path / "kept").save(tmp_path / "report.html")
