"""From a document to its marks, and to who is heard in it."""
