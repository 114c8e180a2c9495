"""Lightning's checkpoints in safetensors, so that resuming unpickles nothing."""

import json
from pathlib import Path
from typing import Any

from pytorch_lightning.plugins.io import CheckpointIO
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor


class SafeCheckpoints(CheckpointIO):
    """The structure is JSON in the file's header, and names the tensors."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        tensors: dict[str, Tensor] = {}

        def described(value: Any) -> Any:
            if isinstance(value, Tensor):
                tensors[name := str(len(tensors))] = value.detach().cpu().contiguous()
                return {"tensor": name}
            if isinstance(value, dict):
                return {"items": [[key, described(item)] for key, item in value.items()]}
            return [described(item) for item in value] if isinstance(value, list | tuple) else value

        structure = json.dumps(described(checkpoint))
        partial = Path(path).with_suffix(".partial")
        save_file(tensors, partial, {"structure": structure})
        partial.replace(path)

    def load_checkpoint(self, path: Any, map_location: Any = None, weights_only: bool | None = None) -> dict[str, Any]:
        with safe_open(path, "pt") as file:

            def restored(value: Any) -> Any:
                if isinstance(value, dict) and "tensor" in value:
                    return file.get_tensor(value["tensor"]).clone()
                if isinstance(value, dict):
                    return {key: restored(item) for key, item in value["items"]}
                return [restored(item) for item in value] if isinstance(value, list) else value

            checkpoint: dict[str, Any] = restored(json.loads(file.metadata()["structure"]))
        return checkpoint

    def remove_checkpoint(self, path: Any) -> None:
        Path(path).unlink(missing_ok=True)
