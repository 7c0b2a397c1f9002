"""Exports a model the way transformers.js users usually get it: 4-bit weights, rounded to nearest."""

import json
import shutil
from functools import partial
from pathlib import Path

import onnx
from gistlet.native.convert.blocks import BlockWeights
from gistlet.native.convert.checkpoint import Checkpoint
from gistlet.native.convert.decoder import GRAPH_FILE, Form, write_decoder
from gistlet.native.convert.graph import DATA_FILE
from gistlet.native.models import prepare_tokenizer, source_folder

STOCK_DATA_FILE = "model_q4.onnx_data"


def write_stock_model(model: str | None, folder: Path) -> Path:
    """Write config.json, the tokenizer's files and onnx/model_q4.onnx with its data file."""
    source, graphs = source_folder(model, weights=True), folder / "onnx"
    graphs.mkdir(parents=True, exist_ok=True)
    write_decoder(Checkpoint(source), graphs, Form(partial(BlockWeights, bits=4), cuts_cache=False))
    (graphs / DATA_FILE).replace(graphs / STOCK_DATA_FILE)
    graph_file = (graphs / GRAPH_FILE).replace(graphs / "model_q4.onnx")
    graph_file.write_bytes(_with_stock_signature(graph_file).SerializeToString())

    prepared = prepare_tokenizer(model)
    shutil.copy(prepared / "tokenizer.json", folder)
    template = json.loads((prepared / "model.json").read_bytes())["chatTemplate"]
    additions = {
        "config.json": {"transformers.js_config": {"use_external_data_format": {"model_q4.onnx": 1}}},
        "tokenizer_config.json": {"chat_template": template},
    }
    for name, added in additions.items():
        (folder / name).write_text(json.dumps(json.loads((source / name).read_bytes()) | added))
    return folder


def _with_stock_signature(graph_file: Path) -> onnx.ModelProto:
    """Without Gistlet's vocabulary input, so that every token is scored."""
    model = onnx.load(graph_file, load_external_data=False)
    graph = model.graph
    graph.input.remove(next(value for value in graph.input if value.name == "vocabulary"))
    choice = next(node for node in graph.node if "vocabulary" in node.input)
    choice.CopyFrom(onnx.helper.make_node("Identity", choice.input[:1], choice.output))
    for entry in (entry for tensor in graph.initializer for entry in tensor.external_data):
        if entry.key == "location":
            entry.value = STOCK_DATA_FILE
    return model
