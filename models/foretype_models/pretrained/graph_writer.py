"""Builds an ONNX graph whose weights go straight to a file beside it, so that they may pass 2 GB."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

CONTRIB = "com.microsoft"  # the domain of onnxruntime's own operators
_ALIGNMENT = 65536  # Windows maps a file only from multiples of this
_INLINE_BYTES = 1024  # shape inference cannot read external data


class GraphWriter:
    """Values are known by their names."""

    def __init__(self, data: BinaryIO) -> None:
        self.graph = onnx.GraphProto(name="model")
        self._data = data

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self.graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str) -> str:
        self.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        return name

    def node(self, kind: str, *inputs: str, outputs: list[str] | None = None, **attributes: Any) -> str:
        outputs = outputs or [f"value_{len(self.graph.node)}"]
        self.graph.node.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs[0]

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self.graph.initializer)}"
        if array.nbytes <= _INLINE_BYTES:
            self.graph.initializer.append(numpy_helper.from_array(array, name))
            return name
        self._data.write(bytes(-self._data.tell() % (_ALIGNMENT if array.nbytes > _ALIGNMENT else 64)))
        tensor = self.graph.initializer.add(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": Path(self._data.name).name, "offset": self._data.tell(), "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._data.write(array.data)
        return name


@contextmanager
def writing_graph(path: Path) -> Iterator[GraphWriter]:
    with path.with_suffix(".bin").open("wb") as data:
        yield (writer := GraphWriter(data))
    versions = [helper.make_opsetid("", 21), helper.make_opsetid(CONTRIB, 1)]
    path.write_bytes(
        helper.make_model(writer.graph, opset_imports=versions, ir_version=10).SerializeToString()
    )
