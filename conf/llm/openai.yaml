_target_: promptate.llm.remote.OpenAiLlm
model: ???
base_url: null # null is OPENAI_BASE_URL, or else OpenAI
api_key_env: OPENAI_API_KEY
temperature: 0 # greedy; null for a model that takes no temperature
max_tokens: null # null is the server's own limit
seed: ${seed}
extra: {}
concurrency: 16
timeout: 120 # seconds for one attempt
deadline: 600 # seconds of retrying for one request
input_price: null # per million tokens, in any currency
output_price: null
budget: null # the most that one command may spend, over all its jobs
