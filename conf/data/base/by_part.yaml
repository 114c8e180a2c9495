_target_: atedata.splits.split_by_part
lang: en
test: test # none scores the validation set
train: null # another corpus, or none; null is the corpus's own training set
train_langs: null # has no effect, since these corpora have one language
protocol: standard # or kang-shin, srd, martinez-cruz
k: [3, 5, 10, 15]
limit: null # score the first N documents only
train_limit: null # train on the first N documents only
val_limit: null
