_target_: promptate.llm.replay.ReplayLlm
path: ???
