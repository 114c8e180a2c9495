"""Ranking every 1- to 4-gram: atebench against batched scoring of whole templates with the encoder's output reused."""

import argparse
from pathlib import Path

from atebench.runfolder import RunFolder
from atedata.documents import term_key
from harness import Result, isolated, measured, report, some_sentences

_BATCH_SIZE = 64


def whole_templates(network: Path, count: int, precision: str) -> Result:
    import torch
    import transformers as hf
    from transformers.modeling_outputs import BaseModelOutput

    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    model = hf.AutoModelForSeq2SeqLM.from_pretrained(network, dtype=dtype).eval()
    tokenizer, documents, terms = hf.AutoTokenizer.from_pretrained(network), some_sentences("equi", count), set()
    with measured() as result, torch.inference_mode():
        for document in documents:
            (sentence,) = document.sentences
            words = document.words(sentence)
            encoded = model.get_encoder()(**tokenizer(" " + " ".join(words), return_tensors="pt")).last_hidden_state
            grams = [(first, first + n) for n in range(1, 5) for first in range(len(words) - n + 1)]
            texts = [f" {' '.join(words[a:b])} is {word}a term" for a, b in grams for word in ("", "not ")]
            scores = []
            for start in range(0, len(texts), _BATCH_SIZE):
                batch = tokenizer(text_target=texts[start : start + _BATCH_SIZE], padding=True, return_tensors="pt")
                logits = model(
                    encoder_outputs=BaseModelOutput(encoded.expand(len(batch.input_ids), -1, -1)),
                    decoder_input_ids=model.prepare_decoder_input_ids_from_labels(batch.input_ids),
                    use_cache=False,
                ).logits
                tokens = logits.log_softmax(-1, dtype=torch.float32).gather(2, batch.input_ids[..., None])[..., 0]
                scores += (tokens * batch.attention_mask).sum(1).tolist()
            for (first, stop), positive, negative in zip(grams, scores[0::2], scores[1::2], strict=True):
                if positive >= negative:
                    terms.add(term_key(document.text[sentence[first][0] : sentence[stop - 1][1]]))
    return result | {"precision": precision, "terms": terms}


def packed(network: Path, count: int, precision: str) -> Result:
    from atemodels.hardware import Hardware
    from templateate.ranker import TemplateRanker

    hardware = Hardware.choose({"accelerator": "cpu", "precision": "bf16-mixed" if precision == "bf16" else "32-true"})
    ranker, documents = TemplateRanker.load(network), some_sentences("equi", count)
    ranker.prepare_inference(hardware)
    with measured() as result:
        spans = ranker.score(documents, hardware)
        accepted = spans.places[spans.probabilities[:, 0] >= 0.5]
        terms = {term_key(documents[index].text[start:end]) for index, start, end, _ in accepted}
    return result | {"precision": precision, "terms": terms}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder of a templateate run with a BART model")
    parser.add_argument("--sentences", type=int, default=50)
    parser.add_argument("--precision", choices=["bf16", "fp32"], default="bf16")
    options = parser.parse_args()
    arguments = (RunFolder(options.run).model_dir / "network", options.sentences, options.precision)
    plain, ours = isolated(whole_templates, *arguments), isolated(packed, *arguments)
    ours["differing_terms"] = len(ours["terms"] ^ plain["terms"])
    results = {
        name: own | {"terms": len(own["terms"])} for name, own in {"whole templates": plain, "atebench": ours}.items()
    }
    report(f"template_inference_{options.precision}", f"{options.sentences} random sentences of English equi", results)
