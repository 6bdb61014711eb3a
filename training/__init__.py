"""Makes the weights of the local reader and judge from the labelled data in `data/`."""
