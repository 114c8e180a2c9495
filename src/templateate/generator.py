"""An encoder-decoder that writes a document's keyphrases as one sequence, separated by semicolons."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig

from atedata.documents import Corpus, Document, term_key
from atedata.keyphrases import Keyphrases
from atedata.stems import StemmedText, stemmed
from atemodels.batching import batches_by_length, padded, padding_mask
from atemodels.hardware import Hardware
from atemodels.hub import load_config, load_pretrained, load_weights
from atemodels.network import Row, Trainable
from atemodels.windows import token_chunks
from templateate.framing import Framing

_IGNORED = -100


class Generator(Trainable):
    def __init__(self, model: str | Path, source_tokens: int) -> None:
        config = load_config(model, dropout=0)
        pretrained = load_weights(AutoModelForSeq2SeqLM, model, config=config, dtype=torch.float32)
        super().__init__(pretrained, load_pretrained(AutoTokenizer, model))
        self._source_tokens = min(source_tokens, getattr(config, "max_position_embeddings", source_tokens))
        self._framings: dict[str, Framing] = {}

    def _framing(self, lang: str) -> Framing:
        if lang not in self._framings:
            self._framings[lang] = Framing.of(self.pretrained, self.tokenizer, lang)
        return self._framings[lang]

    def _sources(self, document: Document) -> list[tuple[list[int], int]]:
        frame = self._framing(document.lang)
        capacity = self._source_tokens - len(frame.before_source) - len(frame.after_source)
        parts = token_chunks(self.tokenizer, document.text, capacity)
        return [([*frame.before_source, *ids, *frame.after_source], end) for ids, end in parts]

    def rows(self, corpus: Corpus) -> Iterator[Row]:
        """A chunk's target is the phrases that it has, in their order there. Absent ones follow in the first chunk."""
        gold = corpus.annotation
        for document in corpus.documents:
            text, frame, start = StemmedText(document.text), self._framing(document.lang), 0
            if isinstance(gold, Keyphrases):
                phrases = gold.phrases(document)
            else:
                phrases = [term_key(document.text[slice(*span)]) for span in gold.mentions_in(document)]
            places = {phrase: [first for first, _ in text.find(stemmed(phrase))] for phrase in phrases}
            for source, end in self._sources(document):
                here = sorted((at, phrase) for phrase, own in places.items() for at in own if start <= at < end)
                absent = [phrase for phrase, own in places.items() if not own and start == 0]
                target = ";".join(dict.fromkeys([*(phrase for _, phrase in here), *absent]))
                ids = self.tokenizer(target, add_special_tokens=False, split_special_tokens=True)["input_ids"]
                room = self._source_tokens - len(frame.before_target) - len(frame.after_target)
                target_ids = [*frame.before_target, *ids[:room], *frame.after_target]
                yield {"size": len(source), "source": source, "target": target_ids}
                start = end

    def _inputs(self, sources: Sequence[Sequence[int]]) -> dict[str, Tensor]:
        return {"input_ids": padded(sources, self.tokenizer.pad_token_id), "attention_mask": padding_mask(sources)}

    def collate(self, rows: list[Row]) -> dict[str, Tensor]:
        return self._inputs([row["source"] for row in rows]) | {
            "decoder_input_ids": padded([row["target"][:-1] for row in rows], self.tokenizer.pad_token_id),
            "labels": padded([row["target"][1:] for row in rows], _IGNORED),
        }

    def loss(self, batch: dict[str, Tensor]) -> tuple[Tensor, int]:
        tokens = int((batch["labels"] != _IGNORED).sum())
        return self.pretrained(**batch, use_cache=False).loss * tokens, tokens

    @torch.inference_mode()
    def write(
        self, documents: Sequence[Document], hardware: Hardware, beams: int, max_tokens: int
    ) -> list[list[list[str]]]:
        """For each document, the phrases of each chunk."""
        own = self.pretrained.generation_config
        # Settings for summaries, such as bart-base's ban on repeated trigrams, would break phrases that share words.
        self.pretrained.generation_config = GenerationConfig(
            eos_token_id=own.eos_token_id,
            pad_token_id=self.tokenizer.pad_token_id,
            decoder_start_token_id=own.decoder_start_token_id,
            num_beams=beams,
            max_new_tokens=max_tokens,
        )
        chunks = [(index, ids) for index, document in enumerate(documents) for ids, _ in self._sources(document)]
        answers: dict[int, list[str]] = {}
        # Decoding is bound by reading the weights, so it takes larger batches than scoring.
        batches = batches_by_length([len(ids) for _, ids in chunks], max(1, 16 * hardware.batch_tokens // beams))
        for batch in tqdm(batches, desc="Generating", unit="batch", leave=False):
            inputs = self._inputs([chunks[index][1] for index in batch])
            starts = [self._framing(documents[chunks[index][0]].lang).before_target for index in batch]
            inputs["decoder_input_ids"] = torch.tensor(starts)
            outputs = self.pretrained.generate(**{name: value.to(hardware.device) for name, value in inputs.items()})
            for index, ids in zip(batch, outputs[:, len(starts[0]) :].tolist(), strict=True):
                phrases = [part.strip() for part in self.tokenizer.decode(ids, skip_special_tokens=True).split(";")]
                # Without the end token, the last phrase may be half of one.
                answers[index] = phrases if self.tokenizer.eos_token_id in ids else phrases[:-1]
        lists: list[list[list[str]]] = [[] for _ in documents]
        for index, (owner, _) in enumerate(chunks):
            lists[owner].append(answers[index])
        return lists
