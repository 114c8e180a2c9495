_target_: promptate.llm.replay.ReplayLlm
path: ???
input_price: null # per million tokens; the tokens are estimated
output_price: null
