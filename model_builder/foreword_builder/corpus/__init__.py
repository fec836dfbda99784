"""Reading a corpus: from files to tokenised chunks on disk."""
