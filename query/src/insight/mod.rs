//! What history and the graph say about a codebase.
