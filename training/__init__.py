"""Makes the classifier's weights from the labelled clauses in `data/`, and measures them."""
