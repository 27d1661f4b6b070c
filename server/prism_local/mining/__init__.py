"""Topic mining: embed a corpus, cluster it, keep the contested clusters, and have an LLM describe each."""
