"""`foretype` that reports a download and a distant model server, neither of which a test may use."""

import runpy

from foretype_server.hosting.status import ModelState, ModelStatus

if __name__ == "__main__":
    reported = ModelStatus(ModelState.FETCHING, "a/b", progress=0.425, leaves_machine=True).to_json()
    ModelStatus.to_json = lambda _: reported
    ModelStatus.is_loading = True
    runpy.run_module("foretype_server", run_name="__main__")
