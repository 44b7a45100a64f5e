"""The script that PyScript runs. Workers started without PyScript call `worker.boot.start` themselves."""

from polyscript import xworker

from worker.boot import start

xworker.onmessage = lambda event: start(event.data.port, event.data.handlers)
