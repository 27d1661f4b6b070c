"""The document: its sentences, passages and quotations."""
