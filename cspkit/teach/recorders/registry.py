"""The recorders, by the name of the backend that is asked for. To trace another, add it here."""

from collections.abc import Collection

from cspkit.errors import ModelError, Unsupported
from cspkit.model.model import Model
from cspkit.teach.recorders.algorithm_x import CoverRecording
from cspkit.teach.recorders.local_search import LocalRecording
from cspkit.teach.recorders.recording import Recording
from cspkit.teach.recorders.textbook import TextbookRecording

# Each name has those that may serve it, of which the first that takes the model does.
RECORDERS: dict[str, tuple[type[Recording], ...]] = {
    "auto": (CoverRecording, TextbookRecording),
    "textbook": (TextbookRecording,),
    "native": (TextbookRecording,),  # its compiled search cannot be watched
    "dlx": (CoverRecording,),
    "local": (LocalRecording,),
}


def recorder_for(backend: str, model: Model, asked: Collection[str]) -> type[Recording]:
    if backend not in list(RECORDERS):
        raise ModelError(f"the {backend} backend has no trace; choose from {', '.join(RECORDERS)}")
    for recorder in RECORDERS[backend]:
        if (refusal := recorder.refusal(model, asked)) is None:
            return recorder
    raise Unsupported(refusal)
