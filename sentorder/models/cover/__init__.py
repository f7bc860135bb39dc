"""CoVer (Jia et al. 2023): the coherence graph, and its nodes from Joint, a language model or an encoder."""
