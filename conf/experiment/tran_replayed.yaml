# @package _global_
# The prompting rows of Table 1 of Tran et al., from recordings in the folder that `recordings` names.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - override /llm: replay
  - override /method: promptate
  - _self_

recordings: ???
recorded: ???

llm:
  path: ${recordings}/${recorded}.${data.lang}.${data.gold}.${method.format}.jsonl.gz

jobs:
  gpt_iob: method.format=iob recorded=gpt-3.5-turbo
  gpt_list: method.format=list recorded=gpt-3.5-turbo
  gpt_markup: method.format=markup recorded=gpt-3.5-turbo
  llama7_iob: method.format=iob recorded=llama-2-7b-chat
  llama7_list: method.format=list recorded=llama-2-7b-chat
  llama7_markup: method.format=markup recorded=llama-2-7b-chat
  llama13_iob: method.format=iob recorded=llama-2-13b-chat
  llama13_list: method.format=list recorded=llama-2-13b-chat
  llama13_markup: method.format=markup recorded=llama-2-13b-chat

hydra:
  sweeper:
    params:
      data.lang: en,fr
      data.gold: ann,nes
