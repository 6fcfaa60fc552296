# Checks, within the scenarios that `run` names, of things that Almanac does not offer.
server:
  # These call diagnostic tools that only the suite's reference server has.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  - server-stateless:sep-2575-server-no-log-without-loglevel
  # This lists prompts whether or not the server declares them.
  - caching:sep-2549-prompts-list-caching-hints
