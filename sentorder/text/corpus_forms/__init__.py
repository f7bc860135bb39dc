"""A reader for each form of corpus file. `sentorder.text.corpus` chooses among them."""
