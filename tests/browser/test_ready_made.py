"""A chat model in the transformers.js layout, named in `Gistlet.configure`."""

import numpy as np
import onnx
import pytest
from onnx.helper import make_node
from visitor import (
    Engine,
    assert_summarizes,
    availability,
    configure,
    diagnostics,
    failure_of,
    file_of,
    run_in_worker_first,
)
from web_host import CORS

from build_scripts.benchmark.stock_model import write_stock_model


def make_demanding(graph_file):
    """Like many exports, it wants position_ids, scores every position, and is skewed by an uncut cache."""
    model = onnx.load(graph_file, load_external_data=False)
    graph = model.graph
    graph.input.remove(next(value for value in graph.input if value.name == "num_logits_to_keep"))
    graph.input.append(onnx.helper.make_tensor_value_info("position_ids", onnx.TensorProto.INT64, [1, "n"]))
    graph.initializer.append(onnx.numpy_helper.from_array(np.array(2**20), "num_logits_to_keep"))
    for node in graph.node:
        node.output[:] = ["unskewed" if name == "logits" else name for name in node.output]
    graph.node.extend(
        [
            make_node("Shape", ["past_key_values.0.key"], ["past_length"], start=2, end=3),
            make_node("ReduceMin", ["position_ids"], ["first_position"]),
            make_node("Sub", ["past_length", "first_position"], ["gap"]),
            make_node("Cast", ["gap"], ["skew"], to=onnx.TensorProto.FLOAT),
            make_node("Add", ["unskewed", "skew"], ["logits"]),
        ]
    )
    graph_file.write_bytes(model.SerializeToString())


@pytest.fixture(scope="module")
def stock_model(tmp_path_factory, tiny_model):
    folder = write_stock_model(str(tiny_model), tmp_path_factory.mktemp("stock"))
    make_demanding(folder / "onnx/model_q4.onnx")
    return folder


@pytest.fixture
def hub(start_host, stock_model):
    return start_host(stock_model, CORS, prefix="/someone/chat/resolve/main")


def test_a_hub_name_is_downloaded_in_place_of_the_bundles_model_and_kept(page, host, hub):
    run_in_worker_first(
        host,
        f"""const real = fetch, hub = "{hub.url}";
        self.fetch = (url, options) => real(url.replace("https://huggingface.co", hub), options);""",
    )
    configure(host.open(page), model="someone/chat")
    assert availability(page) == "downloadable"
    assert hub.requests == []
    assert_summarizes(page)
    assert hub.fetched("model_q4.onnx_data")
    assert host.fetched("weights") == host.fetched("tokenizer") == []
    assert diagnostics(page)["model"] == "someone/chat"

    hub.requests.clear()
    configure(host.open(page), model="someone/chat")
    assert availability(page) == "available"
    assert_summarizes(page)
    assert hub.requests == []


def test_a_rollback_really_cuts_its_cache(page, host, hub):
    engine = Engine(host.open(page), host, model=f"{hub.url}{hub.prefix}/")
    tokens = list(range(100, 112))
    straight = engine.logits(0, tokens, positions=3)
    engine.logits(0, [*tokens[:8], 7, 7, 7, 7, 7, 7])
    assert np.allclose(engine.logits(8, tokens[8:], positions=3), straight, atol=1e-3)
    assert not np.allclose(straight[0], straight[1], atol=0.1)


def test_a_missing_or_damaged_model_is_named_and_not_kept(page, host, hub):
    configure(host.open(page), model=f"{hub.url}/nothing")
    name, message = failure_of(page, "Summarizer.create()")
    assert name == "NetworkError"
    assert "nothing/config.json" in message

    configure(page, model=hub.url + hub.prefix)
    hub.faults["onnx_data"] = lambda handler: handler.reply(file_of(handler)[:1000])
    assert failure_of(page, "Summarizer.create()")[0] == "OperationError"
    hub.faults.clear()
    assert_summarizes(page)
