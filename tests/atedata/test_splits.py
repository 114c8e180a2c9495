import random

import pytest

from atedata.errors import UserError
from atedata.examples import choose_examples
from atedata.matching import TermMatcher
from atedata.sampling import distinct_sentences, favour_rare_terms
from atedata.splits import split_by_domain


def names(corpora):
    return {corpus.name.partition("/")[2] for corpus in corpora}


def sentences(corpus):
    return [document.words(sentence) for document in corpus.documents for sentence in document.sentences]


def test_domains_are_held_out_in_every_language(acter):
    split = split_by_domain(acter, "fr", "nes", val="wind", test="corp", train_langs=["en", "nl"])
    assert names(split.train) == {"en/equi", "en/htfl", "nl/equi", "nl/htfl"}
    assert names(split.val) == {"en/wind", "nl/wind"}
    assert (split.scored.name, split.scored.gold) == ("acter/fr/corp", "nes")


def test_a_search_never_trains_on_the_usual_test_domain(sample):
    split = split_by_domain(sample, "en", "ann", val="bees", test="none")
    assert names(split.train) == {"en/bread", "en/sail"}
    assert (split.scored.name, split.has_test) == ("sample/en/bees", False)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"val": "volc"}, "both the validation and the test"),
        ({"train": ["bees", "volc"]}, "overlaps.*volc"),
        ({"train": "sail", "test": "none"}, "overlaps.*sail"),
        ({"train": []}, "no domain"),
        ({"test": "moon"}, "choose from bees"),
        ({"lang": "de"}, "choose from en"),
        ({"limit": 0}, "data.limit"),
    ],
)
def test_impossible_splits_are_refused(sample, settings, message):
    with pytest.raises(UserError, match=message):
        split_by_domain(sample, **{"lang": "en", "gold": "ann", "val": "sail", "test": "volc", **settings})


def test_a_subset_has_the_gold_terms_that_occur_in_it(sample):
    scored = split_by_domain(sample, "en", "ann", val="sail", test="volc", limit=1).scored
    assert scored.qualifiers == ("subset:first-1-of-3-documents",)
    assert {"magma", "magma chamber", "lava"} <= scored.annotation.terms.keys()
    assert not {"lahar", "volcano"} & scored.annotation.terms.keys()


@pytest.mark.parametrize("seed", range(3))
def test_demonstrations_are_two_with_terms_and_one_without(sample, seed):
    examples = choose_examples([sample.load("en", "bees", "ann")], seed)
    assert [bool(example.mentions) for example in examples] == [True, True, False]


def test_in_domain_demonstrations_leave_the_scoring(sample):
    whole = split_by_domain(sample, "en", "ann", val="sail", test="volc")
    split = whole.with_in_domain_examples(seed=0)
    shown = [words for corpus in split.train for words in sentences(corpus)]
    assert len(shown) == 3
    assert sorted(sentences(split.scored) + shown) == sorted(sentences(whole.scored))
    assert split.scored.unscored_terms == {term for corpus in split.train for term in corpus.annotation.terms} != set()


def test_thinning_keeps_every_term(acter):
    corpus = distinct_sentences(acter.load("en", "wind", "ann"))
    assert len(sentences(corpus)) == len({tuple(words) for words in sentences(corpus)}) < 3000
    thinned = favour_rare_terms(corpus, 1, set(corpus.annotation.terms), random.Random(0))
    matcher = TermMatcher(corpus.annotation.terms)
    assert matcher.count(thinned.documents).keys() == matcher.count(corpus.documents).keys()
    assert len(sentences(thinned)) < 0.5 * len(sentences(corpus))


def test_labelled_sentences_are_counted_nested_and_hold_all_their_labels(sample):
    small, large = (split_by_domain(sample, "en", "ann", "sail", "volc", labelled=count, seed=1) for count in (12, 40))
    drawn = [
        {tuple(words) for corpus in (*own.train, *own.val) for words in sentences(corpus)} for own in (small, large)
    ]
    assert (len(drawn[0]), len(drawn[1]), drawn[0] < drawn[1]) == (12, 40, True)
    for corpus in (*small.train, *small.val):
        assert TermMatcher(corpus.annotation.terms).count(corpus.documents).keys() == corpus.annotation.terms.keys()


def test_labels_from_the_target_domain_leave_the_same_documents_to_score(sample):
    splits = [
        split_by_domain(sample, "en", "ann", "sail", "volc", held_out=0.3, labelled=8, seed=seed) for seed in (1, 2)
    ]
    outside = split_by_domain(sample, "en", "ann", "sail", "volc", train="bees", held_out=0.3)
    assert splits[0].scored == splits[1].scored == outside.scored
    assert names(outside.train) == {"en/bees"}
    for split in splits:
        assert not {each.id for corpus in (*split.train, *split.val) for each in corpus.documents} & {
            each.id for each in split.scored.documents
        }
        assert split.val_is_target
