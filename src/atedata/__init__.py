"""Documents, corpora, splits, file readers and the method interface."""
