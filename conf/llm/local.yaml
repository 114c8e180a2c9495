_target_: promptate.llm.local.LocalLlm
model: HuggingFaceTB/SmolLM2-360M-Instruct
temperature: 0 # greedy
max_tokens: null # null is enough for any proper answer to the sentence
seed: ${seed}
accelerator: ${trainer.accelerator}
precision: ${trainer.precision}
batch_size: 96
