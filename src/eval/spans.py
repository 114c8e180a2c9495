"""Span-level scores: each mention counts, in its place."""

from collections.abc import Sequence

from seqeval.metrics.sequence_labeling import precision_recall_fscore_support

from atedata.documents import Corpus
from atedata.method import Prediction
from atedata.tags import ranges_of, tags_from_ranges


def span_scores(predictions: Sequence[Prediction], corpus: Corpus) -> dict[str, float]:
    """Gold tags hold only the longest of nested terms, so predictions are flattened in the same way."""
    phrases = {prediction.id: prediction.phrases for prediction in predictions}
    gold_tags, predicted_tags = [], []
    for document in corpus.documents:
        words = [word for sentence in document.sentences for word in sentence]
        predicted = [span for phrase in phrases[document.id] if phrase.accepted for span in phrase.spans]
        gold_tags.append(tags_from_ranges(ranges_of(words, corpus.annotation.mentions[document.id]), len(words)))
        predicted_tags.append(tags_from_ranges(ranges_of(words, predicted), len(words)))
    precision, recall, f1, _ = precision_recall_fscore_support(
        gold_tags, predicted_tags, average="micro", zero_division=0
    )
    return {"precision": float(precision), "recall": float(recall), "f1": float(f1)}
