_target_: atedata.splits.split_by_domain
lang: en
gold: ann # ann: terms; nes: terms and named entities
train: null # a list of domains, or another corpus; null is all that are not held out
train_langs: null # a list of languages, or all; null is data.lang
tokenised: false # score against the tokenised gold list
limit: null # score the first N documents only
held_out: null # a share of the test domain's documents to score; without data.train, its others give all the labels
labelled: null # use only this many labelled sentences, validation included
seed: ${seed} # of that choice
