"""From a document to its topics and sides."""
