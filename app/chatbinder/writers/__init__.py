"""One writer per format. `registry` lists them."""
