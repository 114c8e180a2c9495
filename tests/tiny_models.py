import shutil

import torch
import transformers as hf
from huggingface_hub import hf_hub_download

_BART = {
    "d_model": 32,
    "encoder_layers": 1,
    "decoder_layers": 2,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 64,
    "decoder_ffn_dim": 64,
    "init_std": 0.2,
}
_T5 = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 2, "decoder_start_token_id": 0}
_SMALL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
_CHAT = {**_SMALL, "num_key_value_heads": 2, "eos_token_id": 2, "initializer_range": 0.3}
_SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"

_KINDS = {
    "roberta": (hf.AutoModel, hf.RobertaConfig, {**_SMALL, "max_position_embeddings": 514}, "facebook/bart-base"),
    "bart": (hf.AutoModelForSeq2SeqLM, hf.BartConfig, _BART, "facebook/bart-base"),
    "mbart": (hf.AutoModelForSeq2SeqLM, hf.MBartConfig, {**_BART, "d_model": 16, "scale_embedding": True}, None),
    "m2m_100": (hf.AutoModelForSeq2SeqLM, hf.M2M100Config, _BART, "facebook/bart-base"),
    "marian": (
        hf.AutoModelForSeq2SeqLM,
        hf.MarianConfig,
        {**_BART, "pad_token_id": 1, "decoder_start_token_id": 1},
        "facebook/bart-base",
    ),
    "pegasus": (hf.AutoModelForSeq2SeqLM, hf.PegasusConfig, _BART, "google-t5/t5-small"),
    "t5": (hf.AutoModelForSeq2SeqLM, hf.T5Config, _T5, "google-t5/t5-small"),
    "mt5": (hf.AutoModelForSeq2SeqLM, hf.MT5Config, _T5, "google-t5/t5-small"),
    # Not known to the packed scorer.
    "mvp": (hf.AutoModelForSeq2SeqLM, hf.MvpConfig, _BART, "facebook/bart-base"),
    "llama": (hf.AutoModelForCausalLM, hf.LlamaConfig, {**_CHAT, "max_position_embeddings": 512}, _SMOL),
    "qwen3": (hf.AutoModelForCausalLM, hf.Qwen3Config, {**_CHAT, "head_dim": 8}, _SMOL),
    # Its sliding window rules out the shared prefix.
    "mistral": (hf.AutoModelForCausalLM, hf.MistralConfig, {**_CHAT, "sliding_window": 16}, _SMOL),
}


def _mbart50_tokenizer(folder):
    """mBART-50's SentencePiece model is XLM-R's."""
    (folder / "source").mkdir()
    shutil.copy(hf_hub_download("FacebookAI/xlm-roberta-base", "sentencepiece.bpe.model"), folder / "source")
    return hf.MBart50Tokenizer.from_pretrained(folder / "source")


def build(kind, folder):
    auto_class, config_class, settings, tokenizer_name = _KINDS[kind]
    tokenizer = hf.AutoTokenizer.from_pretrained(tokenizer_name) if tokenizer_name else _mbart50_tokenizer(folder)
    torch.manual_seed(0)
    model = auto_class.from_config(config_class(vocab_size=len(tokenizer), **settings))
    if hasattr(model, "final_logits_bias"):
        model.final_logits_bias.normal_()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
