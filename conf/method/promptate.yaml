# @package _global_
method:
  _target_: promptate.method.PromptAte
  name: promptate-${.format}
  format: list # iob, list or markup
  demonstrations: train # or in_domain
  prompts: null # a folder of templates that replace the shipped ones
  llm: ${llm}
  seed: ${seed}
