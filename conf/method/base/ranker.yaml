# @package _global_
method:
  top: 15 # keyphrases accepted for each document
  term_share: 0.2 # of the candidates, accepted as terms
