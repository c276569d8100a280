"""`foretype` with a predictor that is sure of one loop's header, whatever the shipped weights are."""

import runpy

from foretype_server.engine.process_state import ProcessState
from support.fixed_expert import reciting

if __name__ == "__main__":
    predictor = reciting("while (retryDelay < retryLimit) {")
    ProcessState.predictor = lambda *_: predictor
    runpy.run_module("foretype_server", run_name="__main__")
