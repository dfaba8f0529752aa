"""Take from a process's outputs only what a page may show, and no more than it can hold."""

from typing import Any

_KINDS = ("text/plain", "text/latex", "text/markdown", "image/png", "image/jpeg", "image/svg+xml")
_LARGEST = 20 * 2**20
_MOST = 500


class Room:
    """The space for one notebook's outputs. Errors come first, as a verdict may need them."""

    def __init__(self) -> None:
        self._left = _LARGEST

    def admit(self, sent: Any) -> list[dict[str, Any]]:
        """Return one cell's outputs, in a notebook's form."""
        items = sent if isinstance(sent, list) else []
        found, is_cut = [], False
        for output in filter(None, map(_output, [*items[:_MOST], *items[_MOST:][-1:]])):
            size = len(str(output))
            if size <= self._left:
                self._left -= size
                found.append(output)
            elif output["output_type"] == "error" and not is_cut:
                found.append(output | {"traceback": []})
            else:
                is_cut = True
        if is_cut:
            found.append(_stream(f"[Output beyond {_LARGEST >> 20} MB is left out.]"))
        return found


def _output(item: Any) -> dict[str, Any] | None:
    match item:
        case {"text": str(text)}:
            return _stream(text)
        case {"error": [str(name), str(message), str(text)]}:
            said = {"ename": name[:100], "evalue": message[:1000], "traceback": [text]}
            return {"output_type": "error", **said}
        case {"data": dict(bundle)}:
            data = {kind: bundle[kind] for kind in _KINDS if isinstance(bundle.get(kind), str)}
            return {"output_type": "display_data", "data": data, "metadata": {}}
    return None


def _stream(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": text}
