_target_: atedata.custom_split.split_custom
path: ??? # a file or folder of texts, CoNLL files, or documents with keyphrases; subfolders are domains
glossary: null # the term list that labels plain texts
lang: null # null is found from the text
subject: null # in plain words, for prompts; null is the domain's name
test: null # a domain; null is the last, and none scores the validation set
val: null
train: null # a list of domains, or another corpus such as acter
train_langs: null # has no effect
held_out: null # the share of documents to score when splitting by document; null is 0.25 for a single domain
discoveries: true # score only terms that are not labelled in training or validation
protocol: null # for keyphrases; null is standard
k: [3, 5, 10, 15]
limit: null
labelled: null
seed: ${seed}
